"""A plan knows the folder that it lives in, so that a copy of it, or an older state, does not post everything again.

The plan holds the file number of a marker in the folder. Moving the folder within a disk keeps that number, and so does
mounting it elsewhere. Copying it does not.
"""

import os
import uuid
from contextlib import suppress

from postghost.domain.errors import PlanLost
from postghost.domain.notices import Notice, NoticeKind
from postghost.store import disarming, notices, retirement, schema, settings
from postghost.store.database import Tx
from postghost.system.paths import Home

PLAN = "plan"  # a random name that stays with a plan, also through a move or a restore
_RESIDENCE = "residence"
_COPIED = (
    "This data folder is a copy, and each post would go out twice if the original still posts. "
    "Is the original off for good? Then resume."
)
_SET_BACK = (
    "An older database has taken the place of this folder's, and does not know of all that was sent. "
    "Look through the coming posts, then resume."
)


def require_never_used(home: Home) -> None:
    """Before a new plan is made in a folder whose database is missing or empty."""
    snapshots = sorted(home.backups.glob("*.db"), key=lambda path: path.stat().st_mtime)
    if snapshots or any(home.media.glob("*")) or any(p.exists() for p in (home.marker, home.secrets, home.replica)):
        raise PlanLost.of(home.database, snapshots[-1] if snapshots else None)


def is_settled(tx: Tx, home: Home) -> bool:
    return settings.recall(tx, _RESIDENCE) == _number(home) and _last_claim(home) <= _last_attempt(tx)


def settle(tx: Tx, home: Home, now: int) -> None:
    """Makes the folder its home. A plan that may be posting elsewhere, or may have sent more, is paused first."""
    known, is_empty = settings.recall(tx, _RESIDENCE), not tx.execute("SELECT 1 FROM account").fetchone()
    is_copy = known not in (None, _number(home))
    if is_empty and is_copy:
        settings.remember(tx, PLAN, None)
    elif not is_empty and (is_copy or _last_claim(home) > _last_attempt(tx)):
        cause, retired = _COPIED if is_copy else _SET_BACK, retirement.get(tx)
        disarming.disarm(tx, now, "Another copy of this plan may have sent it. Say whether it is live.")
        retirement.put(tx, retired)
        tx.execute("DELETE FROM hosted")  # The original may still need those files.
        settings.remember(tx, settings.PAUSE_CAUSE, cause)
        notices.add(tx, Notice(NoticeKind.PAUSED, "", cause), now)
    move_in(tx, home)


def move_in(tx: Tx, home: Home) -> None:
    """For a database that is about to become this folder's, on purpose."""
    home.marker.touch(mode=0o600)
    settings.remember(tx, _RESIDENCE, _number(home))
    settings.remember(tx, PLAN, settings.recall(tx, PLAN) or uuid.uuid4().hex)
    if (last := _last_claim(home)) > _last_attempt(tx):
        tx.execute("DELETE FROM sqlite_sequence WHERE name = 'attempt'")
        tx.execute("INSERT INTO sqlite_sequence VALUES ('attempt', ?)", (last,))


def note_claim(home: Home, attempt_id: int) -> None:
    """After its commit, and without waiting for the disk: a number that is too low only misses a rollback."""
    with suppress(OSError):
        file = os.open(home.last_claim, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(file, b"%020d" % attempt_id)
        finally:
            os.close(file)


def _number(home: Home) -> str:
    return str(home.marker.stat().st_ino) if home.marker.exists() else "none"


def _last_claim(home: Home) -> int:
    with suppress(OSError, ValueError):
        return int(home.last_claim.read_bytes())
    return 0


def _last_attempt(tx: Tx) -> int:
    return schema.last_id(tx, "attempt")
