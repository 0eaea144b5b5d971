"""Everything that changes where a data folder's plan lives. Afterwards, the folder must be opened afresh."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from msgspec import Struct

from postghost.domain.errors import Refused
from postghost.domain.linking import PlanMoved
from postghost.domain.messages import Words
from postghost.domain.posts import Query
from postghost.link.code import Code
from postghost.link.linked import Linked
from postghost.link.moving import joining, leaving
from postghost.link.moving.joining import Tell, no_telling
from postghost.link.pairing import invite
from postghost.link.saved_server import SavedServer, SavedServerFile, Undertaking
from postghost.networks import registry
from postghost.services import Services
from postghost.store import accounts, deliveries, notes, posts, settings, stub
from postghost.system.locks import locked
from postghost.system.threads import in_background


class Belongings(Struct, frozen=True):
    """What a move would take."""

    accounts: int
    posts: int
    files: int
    size: int
    notes: int


class _Busy(Refused):
    pass


class Linking:
    """All but `belongings` and `is_outdated` wait on the network or the keyring."""

    def __init__(self, services: Services, linked: Linked | None) -> None:
        self._services, self._linked, self._home = services, linked, services.home

    @property
    def is_outdated(self) -> bool:
        """Whether the folder has been linked or unlinked since it was opened, by any process."""
        return stub.is_stub(self._home.database) != (self._linked is not None)

    def belongings(self) -> Belongings:
        with self._services.db.read() as tx:
            media, number = posts.media_in_use(tx), deliveries.count(tx, Query(heads_only=True))
            size = sum(file.size for file in media)
            return Belongings(len(accounts.every(tx)), number, len(media), size, notes.count(tx))

    def invite(self, address: str | None = None) -> Code:
        self._require_local("Codes are made there.")
        return invite(self._services, address)

    def link(self, code: str, *, move: bool, tell: Tell = no_telling) -> str:
        """Returns the name of the machine that now has the plan."""
        services = self._services
        services.vault.mask.learn(code.strip())
        self._require_local("Disconnect it first.")
        with self._alone():
            if server := self._half_moved():
                return joining.finish_move(services, server, joining.uncancellable(tell)).name
            self._go_on()
            self._tell_former_servers()
            if retired := services.db.retirement():
                raise PlanMoved(retired.cause)
            return (joining.move if move else joining.link)(services, Code.parse(code), tell).name

    def unlink(self) -> list[Words]:
        """Returns warnings."""
        with self._alone():
            return leaving.unlink(self._require_linked())

    def losses_of_taking_back(self) -> list[str]:
        """Warnings, to be asked for while the folder is linked."""
        with self._services.db.read() as tx:
            current, every = settings.load(tx), accounts.every(tx)
        names = ", ".join(one.name for one in every if registry.network(one.network).spec.hosts_media)
        if names and current.public_url and not current.has_bucket:
            return [f"Without the server, pictures and videos for {names} need a bucket, or another server."]
        return []

    def take_back(self, tell: Tell = no_telling) -> None:
        if self._linked or not self.loose_ends():
            with self._alone():
                leaving.take_back(self._require_linked(), tell)
        self._tell_former_servers(wait=True)

    @property
    def name_to_recover_from(self) -> str | None:
        """The linked machine, or the one that a move is half way to."""
        server = self._linked.server if self._linked else self._half_moved()
        return server.name if server else None

    def recover(self) -> None:
        with self._alone():
            if server := self._half_moved():
                leaving.give_up_move(self._services, server)
            else:
                leaving.require_gone(linked := self._require_linked())
                leaving.recover(linked)
        self._tell_former_servers()

    def loose_ends(self) -> list[str]:
        """Warnings of machines that this computer has left, and has not been able to tell."""
        return leaving.owed_to_old_servers(self._home)

    def unsent_drafts(self) -> list[str]:
        """Of drafts that were written offline and could not join the plan, each with where its words are."""
        if self._linked:
            refused = (draft for draft in self._linked.runner.outbox.drafts() if draft.refusal)
            return [f"A draft could not join the plan. {draft.refusal} It says: “{draft.words}”" for draft in refused]
        files = sorted(self._home.unsent_drafts.glob("*.txt"))
        return [f"A draft could not join the plan. Delete {file} once you have used its words." for file in files]

    def is_moving(self) -> bool:
        """Whether a move, in either direction, was begun and has steps left."""
        server = SavedServerFile.current(self._home).load()
        if server is None or server.step is None:
            return False
        return server.step is not Undertaking.MOVING_OUT or self._linked is not None or self._half_moved() is not None

    def resume(self, *, wait: bool = False) -> None:
        """Goes on with a move that a crash or a lost connection cut short.

        Raises PlanMoved while it cannot, and Refused if it has ended with the plan where it was. With `wait`, it also
        waits for a pump that is telling the server that it left.
        """
        if not self.is_outdated and self.is_moving():
            with suppress(_Busy), self._alone():
                self._go_on()
        if not stub.is_stub(self._home.database):
            self._tell_former_servers(wait=wait)
        elif self.loose_ends():  # A linked window must not wait for a machine that is off.
            in_background(self._tell_former_servers, "former-servers")

    def _go_on(self) -> None:
        services, linked, server = self._services, self._linked, SavedServerFile.current(self._home).load()
        if server is None:
            return
        match server.step:
            case Undertaking.MOVING_OUT if linked:
                joining.drop_litter(services, server)
            case Undertaking.MOVING_OUT if self._half_moved():
                joining.finish_move(services, server)
            case Undertaking.GIVING_UP:
                leaving.give_up_move(services, server)
            case Undertaking.TAKING_BACK | Undertaking.DECLINING if linked:
                leaving.finish_taking_back(linked, server)
            case Undertaking.RECOVERING if linked:
                leaving.recover(linked)
            case Undertaking.TAKING_BACK | Undertaking.RECOVERING:
                leaving.settle_in(services, server)

    def _half_moved(self) -> SavedServer | None:
        """Where this computer's own move has retired its plan. Another computer may have done so too."""
        server = SavedServerFile.current(self._home).load()
        retired = None if self._linked else self._services.db.retirement()
        if server and retired and (server.step, server.move_id) == (Undertaking.MOVING_OUT, retired.move_id):
            return server
        return None

    def _tell_former_servers(self, *, wait: bool = False) -> None:
        leaving.tell_old_server(self._home, self._services.vault, wait=wait)

    def _require_local(self, advice: str) -> None:
        if self._linked:
            raise Refused(f"This computer uses the server {self._linked.server.name}. {advice}")

    def _require_linked(self) -> Linked:
        if self._linked is None:
            raise Refused("This computer uses no server.")
        return self._linked

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with ExitStack() as held:
            try:
                held.enter_context(locked(self._home.locks / "linking.lock", 0))
            except TimeoutError:
                raise _Busy("Another PostGhost on this computer is connecting or disconnecting it right now.") from None
            if self.is_outdated:
                raise PlanMoved("This computer has just begun or stopped using a server. Try again.")
            yield
