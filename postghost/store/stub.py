"""The file that stands where a linked computer's database was. It alone says that the folder is linked.

Windows replaces no file that is open. So a stub is first written beside the database, where it counts already, and
takes the database's place as soon as every process has let go of that.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from postghost.domain.errors import StoreUnavailable
from postghost.store import schema
from postghost.system.files import patiently, replacing

LET_GO_SECONDS = 10  # A window that has followed its folder closes the old database after five.
_BYTES = 512  # One page, of a size that no plan's database has.


def is_stub(database: Path) -> bool:
    return is_waiting(database) or _has_stub_header(database)


def is_waiting(database: Path) -> bool:
    return _beside(database).exists()


def write(database: Path) -> None:
    with replacing(_beside(database)) as scratch, closing(sqlite3.connect(scratch)) as stub:
        stub.execute(f"PRAGMA page_size = {_BYTES}")
        stub.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        stub.execute(f"PRAGMA user_version = {schema.STUB_VERSION}")
    with suppress(PermissionError):
        put_in_place(database)


def put_in_place(database: Path) -> None:
    """Does nothing if no stub is waiting. Raises PermissionError while the database is open."""
    with suppress(FileNotFoundError):
        _beside(database).replace(database)
        schema.remove_log(database)


def replace_by(plan: Path, database: Path) -> None:
    """The one step that gives a linked folder a plan of its own."""
    try:
        patiently(lambda: put_in_place(database), LET_GO_SECONDS)
    except PermissionError as error:
        raise StoreUnavailable(
            "Another program, such as an assistant, still has the old database open. Close it, and try again."
        ) from error
    schema.remove_log(database)
    with replacing(database) as scratch:
        patiently(lambda: plan.replace(scratch))


def _beside(database: Path) -> Path:
    return database.with_suffix(".stub")


def _has_stub_header(database: Path) -> bool:
    """Without SQLite, since opening a database beside another's log would play that log into it."""
    try:
        if database.stat().st_size != _BYTES:  # Closing a plan's file would drop this process's SQLite locks on it.
            return False
        with database.open("rb") as file:
            header = file.read(72)
    except OSError:
        return False
    return header[60:64] == schema.STUB_VERSION.to_bytes(4) and header[68:72] == schema.APPLICATION_ID.to_bytes(4)
