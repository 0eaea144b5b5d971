"""Files that a network may fetch from this machine, for those who have a web address and no bucket.

A file's name in its address is a secret with its expiry in front. On disk and in the database it goes by the hash of
that name, so the expiry cannot be altered, and neither place gives the address away.
"""

import hashlib
import re
import secrets
from pathlib import Path

from postghost.domain.faults import Fault, FaultKind
from postghost.domain.times import DAY
from postghost.system import files
from postghost.system.paths import Home

KEY_PREFIX = "lent/"
_LIFE = DAY
_NAME = re.compile(r"([0-9]{1,16})-[\w-]+\.[a-z0-9]+", re.A)


def new_name(extension: str, now: int) -> str:
    return f"{now + _LIFE}-{secrets.token_urlsafe(24)}{extension}"


def key_of(name: str) -> str:
    return KEY_PREFIX + hashlib.sha256(name.encode()).hexdigest()


class PublicFiles:
    def __init__(self, home: Home) -> None:
        self._folder = home.root / KEY_PREFIX

    def put(self, key: str, source: Path) -> None:
        try:
            self._folder.mkdir(exist_ok=True)
            files.copy_large(source, self._path(key))
        except OSError as error:
            raise Fault(FaultKind.TEMPORARY, f"The file could not be lent: {error.strerror or error}.") from error

    def find(self, name: str, now: int) -> Path | None:
        spelled = _NAME.fullmatch(name)
        if spelled and now < int(spelled[1]) and (path := self._path(key_of(name))).is_file():
            return path
        return None

    def remove(self, key: str) -> None:
        try:
            files.remove(self._path(key))
        except OSError as error:
            raise Fault(FaultKind.TEMPORARY, f"A lent file could not be removed: {error.strerror or error}.") from error

    def _path(self, key: str) -> Path:
        return self._folder / Path(key).name
