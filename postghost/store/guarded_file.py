"""A small record of who may come in, kept outside the database so that no restore or move carries it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from postghost.domain.errors import PostGhostError
from postghost.store import codec
from postghost.system.files import read_bytes, write_text
from postghost.system.locks import locked

T = TypeVar("T")


class GuardedFile(Generic[T]):
    """`remedy` completes "Delete it, and …"."""

    def __init__(self, path: Path, lock: Path, kind: type[T], remedy: str) -> None:
        self._path, self._lock, self._kind, self._remedy = path, lock, kind, remedy

    def load(self) -> T:
        try:
            return codec.decode(read_bytes(self._path), self._kind)
        except FileNotFoundError:
            return self._kind()
        except codec.Unreadable as error:
            raise PostGhostError(f"{self._path} is damaged. Delete it, and {self._remedy}.") from error

    @contextmanager
    def changed(self) -> Iterator[T]:
        with locked(self._lock, 10):
            yield (stored := self.load())
            write_text(self._path, codec.encode(stored))


def hashed(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()
