"""Connections and transactions: one writer behind a lock, and as many readers as are needed."""

import logging
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from postghost.domain.errors import StoreLocked, StoreUnavailable, StoreUnusable
from postghost.domain.messages import sentence
from postghost.domain.wordings import Remedy
from postghost.store import retirement, schema, stub
from postghost.store.retirement import Retirement
from postghost.system.paths import Home

log = logging.getLogger(__name__)

Tx = sqlite3.Connection

BUSY_SECONDS = 5.0
_LEAST_FREE_BYTES = 100_000
_FULL = "The disk is full."


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_dev, found.st_ino


def _close_idle(pool: list[Tx]) -> None:
    """Whoever takes a connection out has it alone. Closing one that is in use can crash Python."""
    with suppress(IndexError):
        while True:
            pool.pop().close()


class Database:
    """Safe to share between threads. SQLite's own errors leave it as ours, with their cause.

    While its file is moved away it takes no writes, and when another file takes the name it follows that one.
    Nor does it take any once its plan is retired.
    """

    def __init__(self, home: Home, busy_seconds: float = BUSY_SECONDS, path: Path | None = None) -> None:
        schema.require_recent_sqlite()
        self.path = path or home.database
        self.generation = 0  # counts the files that it has followed: ids of one mean nothing in the next
        self._busy_seconds = busy_seconds
        self._listeners: list[Callable[[], None]] = []
        self._writing = threading.Lock()
        self._watching = threading.Lock()
        self._is_closed = False
        self._turn_seconds: float | None = None  # how long `_turn` is set to wait
        with self._explained(), ExitStack() as on_failure:
            # Before SQLite 3.51.3, a write that meets another connection's checkpoint can corrupt a WAL database
            # (sqlite.org/wal.html#walresetbug). So writers take turns, by locking a second one that stays empty.
            self._turn = sqlite3.connect(home.locks / "write.lock", isolation_level=None, check_same_thread=False)
            on_failure.callback(self._turn.close)
            self._open(lambda: self._exclusive(60))
            on_failure.pop_all()

    @contextmanager
    def read(self) -> Iterator[Tx]:
        """One consistent view."""
        with self._explained():
            self._refuse_if_closed()
            pool = self._readers
            try:
                reader = pool.pop()
            except IndexError:
                reader = self._connect()
                reader.execute("PRAGMA query_only = ON")
            try:
                reader.execute("BEGIN")
                yield reader
            finally:
                reader.rollback()
                pool.append(reader)
                if self._is_closed:
                    _close_idle(pool)

    @contextmanager
    def write(self, *, even_retired: bool = False, foreign_keys: bool = True, quietly: bool = False) -> Iterator[Tx]:
        """Commits durably, or changes nothing. Never call a network or the keyring inside."""
        with self._explained(), self._exclusive(self._busy_seconds):
            self._follow_file()
            before = self._writer.total_changes
            if not foreign_keys:
                self._writer.execute("PRAGMA foreign_keys = OFF")
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                if not even_retired and (retired := retirement.get(self._writer)):
                    raise StoreUnavailable(retired.cause)
                yield self._writer
                self._writer.commit()
            finally:
                self._writer.rollback()
                if not foreign_keys:
                    self._writer.execute("PRAGMA foreign_keys = ON")
            changed = self._writer.total_changes != before
        if changed and not quietly:
            for listener in self._listeners:
                listener()

    def retirement(self) -> Retirement | None:
        with self.read() as tx:
            return retirement.get(tx)

    def on_change(self, listener: Callable[[], None]) -> None:
        """Called on the writing thread after each commit of this process that was not made `quietly`."""
        self._listeners.append(listener)

    def version(self) -> int:
        """Differs whenever anything was committed, by any process."""
        with self._explained():
            if _identity(self.path) != self._file:
                with self._exclusive(self._busy_seconds):
                    self._follow_file()
            with self._watching:
                self._refuse_if_closed()
                return self.generation << 32 | int(self._watcher.execute("PRAGMA data_version").fetchone()[0])

    def write_trouble(self, *, really_write: bool) -> str | None:
        """Why a write would fail now. Without `really_write` the file stays as it is."""
        try:
            with self.write() as tx:
                if really_write:
                    tx.execute("REPLACE INTO memo VALUES ('write_probe', random())")
        except (StoreUnavailable, StoreUnusable) as error:
            return str(error)
        return _FULL if shutil.disk_usage(self.path.parent).free < _LEAST_FREE_BYTES else None

    def damage(self) -> str | None:
        """Reads the whole file, which takes a while."""
        with self.read() as tx:
            verdict = str(tx.execute("PRAGMA quick_check(1)").fetchone()[0])
        return None if verdict == "ok" else verdict

    def copy_to(self, target: Path) -> None:
        with self._explained():
            connection = self._connect()
            try:
                schema.copy(connection, target)
            finally:
                connection.close()

    def replace_with(self, source: Path, prepare: Callable[[Tx, Tx], None]) -> None:
        """Takes over another file's content in one step. `prepare` gets ours and theirs, while no one else writes."""
        with self._explained(), self._exclusive(self._busy_seconds), closing(sqlite3.connect(source)) as theirs:
            self._follow_file()
            theirs.row_factory = sqlite3.Row
            theirs.execute("PRAGMA foreign_keys = ON")
            with theirs:
                prepare(self._writer, theirs)
            self._writer.executescript("BEGIN IMMEDIATE; ROLLBACK")  # The copy would wait on a lock for ever.
            theirs.backup(self._writer)
        for listener in self._listeners:
            listener()

    def close(self) -> None:
        """What other threads have begun ends whole, and what they begin later is refused."""
        self._is_closed = True
        with self._writing, self._watching:
            _close_idle(self._readers)
            for connection in (self._watcher, self._writer, self._turn):
                connection.close()

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise StoreUnavailable("The database has been closed.")

    def _open(self, turn: Callable[[], AbstractContextManager[None]]) -> None:
        if not self.path.exists() or not self.path.stat().st_size:  # SQLite would discard the log beside an empty one.
            with turn():
                self._create()
        with ExitStack() as on_failure:
            file, writer = _identity(self.path), self._connect()
            on_failure.callback(writer.close)
            if schema.version_of(writer, self.path) < len(schema.MIGRATIONS):
                with turn():
                    self._migrate(writer)
            self._admit(writer, turn)
            watcher = self._connect()
            on_failure.pop_all()
        self._readers: list[Tx] = []
        self._writer, self._watcher, self._file = writer, watcher, file
        self._log_file = _identity(self._log)

    def _create(self) -> None:
        if not self.path.exists():  # Another process may have been first.
            schema.remove_log(self.path)
            sqlite3.connect(self.path).close()

    def _follow_file(self) -> None:
        """Only for whoever has the turn to write."""
        if stub.is_waiting(self.path):
            raise StoreUnusable(schema.LINKED)
        if (found := _identity(self.path)) == self._file:
            return
        if found is None:
            self._writer.execute("PRAGMA wal_checkpoint(PASSIVE)")  # So that the file is whole where it is now.
            raise StoreUnavailable(f"The database {self.path} has been moved away. Put it back, or restore a backup.")
        if _identity(self._log) == self._log_file:
            schema.remove_log(self.path)
        with self._watching:
            old = (self._writer, self._watcher)
            self._open(nullcontext)
            self.generation += 1
        for connection in old:
            connection.close()
        log.warning("Another file has taken the place of %s. PostGhost goes on with that one.", self.path)

    @property
    def _log(self) -> Path:
        return self.path.with_name(f"{self.path.name}-wal")

    def _connect(self) -> Tx:
        address = f"{self.path.absolute().as_uri()}?mode=rw"  # which never makes an empty file
        connection = schema.connect(address, uri=True, timeout=self._busy_seconds, check_same_thread=False)
        try:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
        except sqlite3.Error:
            connection.close()  # Or Windows would not let a damaged file be set aside.
            raise
        return connection

    def _migrate(self, writer: Tx) -> None:
        writer.execute("PRAGMA journal_mode = WAL")
        schema.migrate(writer)

    def _admit(self, writer: Tx, turn: Callable[[], AbstractContextManager[None]]) -> None:
        """The last word on a file that has been opened, before anything reads it."""

    @contextmanager
    def _exclusive(self, seconds: float) -> Iterator[None]:
        with ExitStack() as held:
            if not self._writing.acquire(timeout=seconds):
                raise StoreLocked
            held.callback(self._writing.release)
            self._refuse_if_closed()
            if seconds != self._turn_seconds:
                self._turn.executescript(f"PRAGMA busy_timeout = {seconds * 1000:.0f}; PRAGMA journal_mode = OFF")
                self._turn_seconds = seconds
            self._turn.execute("BEGIN IMMEDIATE")
            held.callback(self._turn.rollback)
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
                    raise StoreLocked from error
                case sqlite3.SQLITE_FULL:
                    raise StoreUnavailable(_FULL) from error
                case sqlite3.SQLITE_IOERR:
                    raise StoreUnavailable(self._unwritable(f"{error}; the disk may be full")) from error
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                    raise StoreUnavailable(self._unwritable(str(error))) from error
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise self._damaged(error) from error
            raise

    def _damaged(self, error: sqlite3.Error) -> StoreUnusable:
        said = f"The database {self.path} is damaged ({error}). It was left untouched."
        return StoreUnusable(sentence(said, Remedy.RESTORE_OR_AFRESH))

    def _unwritable(self, cause: str) -> str:
        return f"The database in {self.path.parent} cannot be written: {cause}."
