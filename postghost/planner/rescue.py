"""The two things that must work also when the plan cannot be opened: the doctor, and a restore."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path

from postghost.domain.errors import PostGhostError, Refused, StoreUnusable
from postghost.domain.linking import LinkDown
from postghost.domain.times import Clock, file_stamp
from postghost.planner import Planner
from postghost.planner.commands.backups import Restored
from postghost.planner.commands.doctor import RESTORE, Examine, Finding
from postghost.planner.device.backups import require_readable
from postghost.planner.device.doctor import examine_notifications, examine_tray
from postghost.planner.rules import restoring
from postghost.store import sends
from postghost.store.database import Database
from postghost.store.stub import is_stub
from postghost.system import staging
from postghost.system.files import remove, unused_name
from postghost.system.locks import Role
from postghost.system.paths import Home

OpenPlanner = Callable[[], AbstractContextManager[Planner]]  # It closes the database afterwards.


def examine(open_planner: OpenPlanner) -> Iterator[Finding]:
    try:
        with open_planner() as planner:
            yield from planner.run(Examine())
    except LinkDown as error:
        yield Finding(
            "link", "fault", str(error), "See that it is on and runs PostGhost, and check your network or VPN."
        )
    except PostGhostError as error:
        fix = RESTORE if isinstance(error, StoreUnusable) else "Fix that, or choose another folder with --home."
        yield Finding("database", "fault", str(error), fix)
    yield examine_notifications()
    yield examine_tray()


def restore(open_planner: OpenPlanner, home: Home, source: Path, clock: Clock) -> Restored:
    """A database that cannot be used is set aside first, if `source` is sound."""
    try:
        with open_planner() as planner:
            return planner.device.backups.restore(source)
    except StoreUnusable:
        if is_stub(home.database):  # The plan is another machine's, and must be rescued there.
            raise
        require_readable(source)
        with staging.new_folder(home) as folder:
            restoring.unpack_and_check(source, source.name, folder)
        aside = _set_aside(home, clock())
    with open_planner() as planner:
        restored = planner.device.backups.restore(source)
    remove(Path(restored.kept))  # It is the empty plan of a moment ago.
    return replace(restored, kept=str(aside))


def _set_aside(home: Home, now: int) -> Path:
    """Leaves an empty plan that knows what the damaged one had sent, as far as that can be read."""
    if Role(home.pump_lock).is_filled():
        raise Refused("Quit PostGhost before restoring over a damaged database.")
    aside = unused_name(home.root / f"damaged-{file_stamp(now)}")
    aside.mkdir()
    for file in sorted(home.root.glob(f"{home.database.name}*")):
        file.rename(aside / file.name)
    with closing(Database(home)) as fresh, fresh.write() as tx:
        sends.keep_as_deleted(tx, sends.salvage(aside / home.database.name))
    return aside
