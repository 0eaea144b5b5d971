"""Unlinking this computer: with nothing, with the plan, or with what it has of a server that is gone.

The folder has a plan of its own from the moment that a database takes the stub's place.
"""

import uuid
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from postghost.domain.errors import PostGhostError, Refused, StoreUnusable
from postghost.domain.linking import LinkDown, PlanMoved
from postghost.domain.media import MediaFile
from postghost.domain.messages import Words, joined, sentence, words_of
from postghost.domain.notices import Notice, NoticeKind
from postghost.domain.text import counted
from postghost.domain.wordings import Remedy
from postghost.link.client import SLOW_SECONDS, Client, NotAdmitted, OtherVersion
from postghost.link.linked import Linked
from postghost.link.messages import Handover, Move, Offer, Verdict
from postghost.link.moving import receive, send
from postghost.link.moving.joining import Tell, drop_litter, no_telling, uncancellable
from postghost.link.outbox import Outbox
from postghost.link.reused_ids import ReusedIds
from postghost.link.saved_server import SavedServer, SavedServerFile, Undertaking
from postghost.link.sync import OtherPlan
from postghost.media.library import Library
from postghost.planner.commands.base import LocalRunner
from postghost.planner.commands.devices import RemoveDevice
from postghost.planner.rules.backups import restoring
from postghost.services import Services
from postghost.store import (
    accounts,
    backups,
    disarming,
    notices,
    replica,
    residence,
    retirement,
    schema,
    settings,
    stub,
)
from postghost.store.database import Database
from postghost.store.invitations import Invitations
from postghost.store.window_state import WindowState
from postghost.system import staging
from postghost.system.files import copy_large, flush_folder
from postghost.system.locks import locked
from postghost.system.paths import Home
from postghost.system.vault import Vault

_HERE = "This computer"


def unlink(linked: Linked) -> list[Words]:
    """The plan stays where it is. Returns warnings."""
    home, server = linked.services.home, _server(linked)
    warnings: list[Words] = []
    if server.step in (Undertaking.TAKING_BACK, Undertaking.DECLINING):
        raise Refused(sentence("The plan is half way back to this computer.", Remedy.FINISH_HERE))
    try:
        linked.copy.catch_up()
        warnings += linked.runner.settle()
        linked.runner.run(RemoveDevice(server.device_name))
    except NotAdmitted:
        pass
    except OtherPlan:
        warnings.append(f"{server.name} has another plan. Yours is kept as {linked.copy.keep('unlink')}")
    except PostGhostError:
        warnings.append(
            sentence(f"{server.name} still lists this computer.", Remedy.REMOVE_DEVICE, device=server.device_name)
        )
    if waiting := linked.runner.outbox.drafts():
        warnings.append(f"{counted(len(waiting), 'draft')} never reached it, and will if you connect to it again.")
        warnings += (f"It says: “{draft.words}”" for draft in waiting)
    with staging.new_folder(home) as folder:
        with backups.opened(folder / "file") as tx:
            schema.migrate(tx)
            settings.put_own(tx, server.own_settings)
        _install(home, folder / "file")
    WindowState(home, linked.services.clock).forget_edits()
    for ref in (*server.litter, server.token_ref):
        linked.services.vault.discard(ref, server.secret_store)
    SavedServerFile.current(home).remove()
    ReusedIds(home).clear()
    replica.discard(home)
    return warnings


def take_back(linked: Linked, tell: Tell = no_telling) -> None:
    """The move in reverse. All that is slow or can fail comes first, while the server still posts."""
    server = _server(linked)
    if server.step is Undertaking.DECLINING:  # An earlier try must end first.
        with suppress(Refused):
            finish_taking_back(linked, server)
    if server.step is not Undertaking.TAKING_BACK:
        linked.copy.catch_up()  # which refuses a plan that is not ours
        linked.runner.settle()
        tell("Checking that this computer can reach your accounts", 0, 1)
        offer: Offer = linked.client.call("/return/offer", None, Offer)
        local = replace(linked.services, library=linked.library.local)
        _fetch_media(linked, receive.prove_fit(local, offer, _HERE), tell)
        server = _set_out(linked.services, server, Undertaking.TAKING_BACK, uuid.uuid4().hex)
    finish_taking_back(linked, server, uncancellable(tell))


def finish_taking_back(linked: Linked, server: SavedServer, tell: Tell = no_telling) -> None:
    """Raises PlanMoved while neither machine may be posting, and Refused once the server does again."""
    try:
        obstacle = _try_to_adopt(linked, server, tell) if server.step is Undertaking.TAKING_BACK else ""
        if obstacle is not None:
            _decline(linked, server)
    except (PostGhostError, OSError) as error:
        said = f"The move back from {server.name} is not finished, and it may have stopped posting."
        raise PlanMoved(joined(said, words_of(error), sentence("", Remedy.RESUME_MOVE))) from error
    if obstacle is not None:
        raise Refused(joined(f"The plan stays on {server.name}, which goes on posting.", obstacle))
    settle_in(linked.services, server)


def require_gone(linked: Linked) -> None:
    """Recovering would stop a server that still posts, and leave the plan without its sign-ins."""
    try:
        linked.copy.catch_up()
    except (NotAdmitted, OtherVersion) as error:
        raise Refused(f"{linked.server.name} is still running. Switch it off before recovering, or: {error}") from None
    except PostGhostError:
        return
    if not linked.replica.retirement():
        said = f"{linked.server.name} answers, and still has the plan, so nothing was changed."
        raise Refused(sentence(said, Remedy.TAKE_BACK))


def recover(linked: Linked) -> None:
    """Makes a plan of the copy as a restore does: paused, and with whatever was due `unknown`."""
    services = linked.services
    with staging.new_folder(services.home) as folder:
        caution = _salvage(linked, database := folder / "file")
        with backups.changing(database) as tx:
            uids = [account.uid for account in accounts.every(tx)]
            settings.put(tx, "public_url", None)
            disarming.disarm(tx, services.clock())
            settings.remember(tx, settings.PAUSE_CAUSE, caution)
        server = _set_out(services, replace(_server(linked), accounts=uids), Undertaking.RECOVERING, uuid.uuid4().hex)
        _install(services.home, database)
    settle_in(services, server)


def _salvage(linked: Linked, database: Path) -> str | None:
    """Writes the copy there, or else its newest snapshot. Returns what the user must then know."""
    with suppress(StoreUnusable):
        if linked.replica.position() is not None or linked.replica.has_plan():
            linked.replica.keep_as(database)
            restoring.check(database)
            return None
    if (snapshot := linked.snapshots.newest()) is None:
        raise Refused(sentence("This computer has no copy of the plan to recover.", Remedy.RESTORE_UNLINKED))
    copy_large(snapshot, database)
    restoring.check(database)
    return (
        f"This computer's copy was lost too, so the plan is its snapshot {snapshot.name}. "
        "Look for posts that you have changed or deleted since that day."
    )


def give_up_move(services: Services, server: SavedServer) -> None:
    """Recovers a plan that was on its way out. The server may have adopted it, and posted from it."""
    server = _set_out(services, server, Undertaking.GIVING_UP, server.move_id)
    with services.db.write(even_retired=True) as tx:
        if retirement.get(tx):
            disarming.disarm(tx, services.clock())
    settle_in(services, server)


def settle_in(services: Services, server: SavedServer) -> None:
    """Once the plan is here: it gets the outbox's drafts, and the server becomes one that has yet to be told."""
    home = services.home
    with closing(Database(home)) as plan:
        own = replace(services, db=plan, library=Library(home), vault=services.vault.in_store(server.secret_store))
        outbox = Outbox(home, server)
        told = outbox.send(plan, LocalRunner(own).run)
        if outbox.drafts():
            told.append(f"The words of drafts that could not join the plan are in {home.unsent_drafts}")
        for words in told:
            with plan.write() as tx:
                notices.add(tx, Notice(NoticeKind.DRAFT_LEFT, "", words), services.clock())
        outbox.hand_out(home.unsent_drafts)
        receive.settle_secrets(own, send.secret_names(own))
    ReusedIds(home).clear()
    replica.discard(home)
    SavedServerFile.former(home, server.move_id).save(server)
    SavedServerFile.current(home).remove()


def _set_out(services: Services, server: SavedServer, step: Undertaking, move_id: str) -> SavedServer:
    return SavedServerFile.current(services.home).save(replace(server, step=step, move_id=move_id))


def _server(linked: Linked) -> SavedServer:
    return SavedServerFile.current(linked.services.home).load() or linked.server


def _fetch_media(linked: Linked, files: list[MediaFile], tell: Tell) -> None:
    for done, file in enumerate(files):
        tell(f"Copying {counted(len(files), 'media file')}", done, len(files))
        linked.library.fetch([file])


def _try_to_adopt(linked: Linked, server: SavedServer, tell: Tell) -> Words | None:
    """Returns what kept it from that, such as a full disk on either side. A lost connection is no reason to give up."""
    try:
        _adopt(linked, server, tell)
    except LinkDown:
        raise
    except (PostGhostError, OSError) as error:
        if stub.is_stub(linked.services.home.database):
            return words_of(error)
    return None


def _adopt(linked: Linked, server: SavedServer, tell: Tell) -> None:
    services = linked.services
    tell(f"Waiting for {server.name} to stop", 0, 1)
    handover: Handover = linked.client.call("/return/retire", Move(server.move_id), Handover, patience=SLOW_SECONDS)
    _fetch_media(linked, [file for file in handover.media if not linked.library.holds(file)], tell)
    with staging.new_folder(services.home) as folder:
        linked.client.download(f"/staged/{handover.staged}", database := folder / "file")
        receive.prepare(database, server.move_id, server.own_settings)
        receive.keep_secrets(services, handover.secrets)
        _install(services.home, database)


def _decline(linked: Linked, server: SavedServer) -> None:
    """The refusal is recorded here before the server, which then posts again, is told of it."""
    services = linked.services
    _set_out(services, server, Undertaking.DECLINING, server.move_id)
    receive.settle_secrets(services, in_use=set())
    linked.client.call("/return/keep", Move(server.move_id), patience=SLOW_SECONDS)
    drop_litter(services, _set_out(services, server, Undertaking.MOVING_OUT, ""))  # It is as after the move out again.


def _install(home: Home, database: Path) -> None:
    with backups.opened(database) as tx:
        residence.move_in(tx, home)
        backups.use_wal(tx)
    Invitations(home).end()  # From when the plan was here before. Nobody could end them meanwhile.
    stub.replace_by(database, home.database)
    flush_folder(home.root)


def tell_old_server(home: Home, vault: Vault, *, wait: bool) -> None:
    """What a computer that has its plan again still owes the machine that it left. It tries until that answers.

    A pump may be at it already. Only with `wait` does this return after that one.
    """
    for file in SavedServerFile.every_former(home):
        with suppress(PostGhostError, OSError), locked(home.locks / "farewell.lock", SLOW_SECONDS if wait else 0):
            if server := file.load():
                its_vault = vault.in_store(server.secret_store)
                with suppress(NotAdmitted), closing(Client(server, its_vault)) as client:
                    _tell(client, server)
                its_vault.remove(server.token_ref)
                file.remove()


def owed_to_old_servers(home: Home) -> list[str]:
    """In words for the user."""
    servers = filter(None, (file.load() for file in SavedServerFile.every_former(home)))
    return [
        f"{server.name} has stopped posting, but may still hold the sign-ins. They are deleted when it answers again."
        if server.step is Undertaking.TAKING_BACK
        else f"Keep {server.name} off. If it answers while PostGhost runs here, it is stopped, but it may post first."
        for server in servers
    ]


def _tell(client: Client, server: SavedServer) -> None:
    move = Move(server.move_id, server.accounts)
    if server.step is Undertaking.TAKING_BACK:
        client.call("/return/done", move, patience=SLOW_SECONDS)
    elif server.step is Undertaking.RECOVERING or _has_adopted(client, move):
        client.call("/return/abandon", move, patience=SLOW_SECONDS)


def _has_adopted(client: Client, move: Move) -> bool:
    """If not, it now never will."""
    verdict: Verdict = client.call("/move/refuse", move, Verdict, patience=SLOW_SECONDS)
    return verdict.refusal is None
