"""Rotating logs in the data folder, with secrets masked and no control characters."""

import logging
import sys
import threading
from contextlib import nullcontext, suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, quote_plus

from postghost.domain.text import CONTROLS
from postghost.system.locks import locked, locked_if_possible

_SHORTEST = 6  # Masking anything shorter would garble ordinary words.
_FULL_BYTES = 1_000_000
_KEPT = 3


class Masker:
    """Keeps secrets out of logs and messages, even when a server echoes one back."""

    def __init__(self) -> None:
        self._secrets: tuple[str, ...] = ()
        self._lock = threading.Lock()

    def learn(self, *secrets: str) -> None:
        spellings = {form for s in secrets if len(s) >= _SHORTEST for form in (s, quote(s, ""), quote_plus(s))}
        with self._lock:
            self._secrets = tuple(sorted(spellings.union(self._secrets), key=len, reverse=True))

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "•••")
        return text


class _Masked(logging.Formatter):
    def __init__(self, mask: Masker, layout: str, *, tracebacks: bool) -> None:
        super().__init__(layout, "%Y-%m-%d %H:%M:%S")
        self._mask, self._tracebacks = mask, tracebacks

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and not self._tracebacks:
            record = logging.makeLogRecord(vars(record) | {"exc_info": None, "exc_text": None})
        return CONTROLS.sub(" ", self._mask(super().format(record)))


class _SharedFile(logging.Handler):
    """Several processes write it, so none keeps it open. RotatingFileHandler loses lines there."""

    def __init__(self, file: Path) -> None:
        super().__init__()
        self._file, self._lock = file, file.with_suffix(".lock")

    def emit(self, record: logging.LogRecord) -> None:
        try:
            # Only Windows needs the lock to append, since it first seeks and then writes.
            with (
                locked_if_possible(self._lock) if sys.platform == "win32" else nullcontext(),
                self._file.open("ab", buffering=0) as file,
            ):
                file.write(f"{self.format(record)}\n".encode(errors="replace"))
                is_full = file.tell() >= _FULL_BYTES
            if is_full:
                with locked(self._lock, 0):
                    self._rotate()
        except Exception:  # Such as a full disk. A rotation that fails is tried again with the next record.
            self.handleError(record)

    def _rotate(self) -> None:
        """Windows moves no file that an editor has open, so the older logs make way only once this one has moved."""
        if self._file.stat().st_size < _FULL_BYTES:  # Another process has been first.
            return
        names = [Path(f"{self._file}.{age}") for age in range(_KEPT + 1)]
        self._file.replace(names[0])
        for newer, older in reversed(list(pairwise(names))):
            with suppress(FileNotFoundError):
                newer.replace(older)


def start_logging(file: Path, mask: Masker, *, console: bool) -> None:
    """Tracebacks go to the file only. Libraries stay quiet, since some log the addresses they call."""
    logging.raiseExceptions = False  # A full disk must not fill the terminal too.
    file.parent.mkdir(exist_ok=True)
    to_file = _SharedFile(file)
    to_file.setFormatter(_Masked(mask, "%(asctime)s %(levelname)s %(name)s: %(message)s", tracebacks=True))
    ours = logging.getLogger("postghost")
    ours.setLevel(logging.INFO)
    ours.handlers = [to_file]
    if console:
        to_console = logging.StreamHandler()
        to_console.setFormatter(_Masked(mask, "%(asctime)s %(message)s", tracebacks=False))
        ours.addHandler(to_console)
