"""Creating the database and bringing it up to date. Migrations are append-only."""

import sqlite3
from importlib.resources import files
from pathlib import Path
from typing import Any

from postghost.domain.errors import PostGhostError, StoreUnusable
from postghost.domain.messages import sentence
from postghost.store.upgrades import format1
from postghost.system.files import replacing

APPLICATION_ID = 0x50474854  # "PGHT"
MIGRATIONS = (
    "001_start",
    "002_hold_start",
    "003_prepared",
    "004_planner",
    "005_sends",
    "006_link",
    "007_library",
    "008_snippets",
    "009_avatars",
    "010_numbers",
    "011_amendments",
    "012_approvals",
    "013_clients",
    "014_one_plan",
    "015_messages",
    "016_developer_apps",
    "017_notes",
    "018_known_words",
    "019_reminders",
    "020_inbox",
    "021_unseen_uploads",
    "022_refused_again",
)
STUB_VERSION = 1_000_000  # Of a linked folder. Earlier releases take it for a newer one's, and leave it alone.
LINKED = "This computer now uses a server, which has the plan."
_FOREIGN = "it is not a PostGhost database"
_NEWER = "was written by a newer version of PostGhost. Update PostGhost to open it"


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """Only reads. Refuses a file that is not ours or that a newer PostGhost wrote."""
    owner, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (tables or version):
        raise StoreUnusable(sentence(f"{path} is not a PostGhost database. It was left untouched.", why=_FOREIGN))
    if version == STUB_VERSION:
        raise StoreUnusable(LINKED)
    if version > len(MIGRATIONS):
        raise StoreUnusable(sentence(f"The database {path} {_NEWER}. It was left untouched.", why=f"it {_NEWER}"))
    return int(version)


def connect(address: Path | str, **options: Any) -> sqlite3.Connection:
    """Its commits survive a power cut, which on macOS takes more than `fsync`."""
    connection: sqlite3.Connection = sqlite3.connect(address, isolation_level=None, **options)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA fullfsync = ON")
    return connection


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < (3, 37):  # for STRICT tables
        raise PostGhostError(f"PostGhost needs SQLite 3.37 or newer, and this Python has {sqlite3.sqlite_version}.")


def last_id(connection: sqlite3.Connection, table: str) -> int:
    """The highest that it has ever given, also to a row that is gone."""
    sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
    return int(connection.execute(sql, (table,)).fetchone()[0])


def remove_log(database: Path) -> None:
    """That of a file that is gone, which SQLite would take for the next one's."""
    for kind in ("wal", "shm"):
        database.with_name(f"{database.name}-{kind}").unlink(missing_ok=True)


def copy(connection: sqlite3.Connection, target: Path) -> None:
    """A consistent copy, also while others write."""
    target.parent.mkdir(exist_ok=True)
    with replacing(target) as scratch:
        connection.execute("VACUUM INTO ?", (str(scratch),))


def migrate(connection: sqlite3.Connection, up_to: int | None = None) -> None:
    """Each step commits together with its record and the new `user_version`."""
    import sqlite_utils

    connection.create_function("casefold", 1, str.casefold, deterministic=True)
    steps = sqlite_utils.Migrations("postghost")
    for number, name in enumerate(MIGRATIONS[:up_to], start=1):

        @steps(name=name)
        def step(db: sqlite_utils.Database, number: int = number, name: str = name) -> None:
            script = files("postghost.store").joinpath("migrations", f"{name}.sql").read_text("utf-8")
            db.executescript(f"{script}PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};")
            if name == "004_planner":
                format1.carry_over(connection)
            elif name == "019_reminders":
                _redefine(connection, "delivery", "'missed', 'unknown'))", "'missed', 'unknown', 'reminded'))")

    had_foreign_keys = connection.execute("PRAGMA foreign_keys").fetchone()[0]
    connection.execute("PRAGMA foreign_keys = OFF")  # Or making a table anew would delete what refers to it.
    try:
        steps.apply(sqlite_utils.Database(connection, execute_plugins=False, recursive_triggers=False))
    finally:
        connection.execute(f"PRAGMA foreign_keys = {had_foreign_keys}")


def _redefine(connection: sqlite3.Connection, table: str, old: str, new: str) -> None:
    """Makes it anew with those words of its definition replaced. Its rows, ids, indexes and triggers stay."""
    sql = "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql IS NOT NULL ORDER BY type != 'table', rowid"
    definition, *the_rest = (row[0] for row in connection.execute(sql, (table,)))
    last_ids = connection.execute("SELECT name, seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchall()
    for statement in (
        f"CREATE TABLE set_aside AS SELECT * FROM {table}",
        f"DROP TABLE {table}",
        definition.replace(old, new),
        f"INSERT INTO {table} SELECT * FROM set_aside",
        "DROP TABLE set_aside",
        f"DELETE FROM sqlite_sequence WHERE name = '{table}'",
        *the_rest,
    ):
        connection.execute(statement)
    connection.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", map(tuple, last_ids))
