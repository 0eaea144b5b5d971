"""Rotating logs in the data folder, with secrets masked."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from postghost.system.locks import locked
from postghost.system.masking import Masker

_PATIENCE_SECONDS = 0.5


class _Masked(logging.Formatter):
    def __init__(self, mask: Masker, layout: str, *, tracebacks: bool) -> None:
        super().__init__(layout, "%Y-%m-%d %H:%M:%S")
        self._mask, self._tracebacks = mask, tracebacks

    def format(self, record: logging.LogRecord) -> str:
        if not self._tracebacks:
            record = logging.makeLogRecord(vars(record) | {"exc_info": None, "exc_text": None})
        return self._mask(super().format(record))


class _SharedFile(RotatingFileHandler):
    """Several processes write it. So each record takes a lock, and keeps the file open no longer than that."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            with locked(Path(self.baseFilename).with_suffix(".lock"), _PATIENCE_SECONDS):
                self._append(record)
        except OSError:  # A process that is frozen with the lock must not silence the others.
            self._append(record)

    def _append(self, record: logging.LogRecord) -> None:
        super().emit(record)
        self._close_file()

    def doRollover(self) -> None:
        """Windows moves no file that an editor has open. That must be known before the older logs make way."""
        self._close_file()
        with suppress(PermissionError):
            Path(self.baseFilename).replace(self.baseFilename)
            super().doRollover()

    def _close_file(self) -> None:
        stream, self.stream = self.stream, None
        if stream:
            with suppress(OSError):  # The disk is full.
                stream.close()


def start_logging(file: Path, mask: Masker, *, console: bool) -> None:
    """Tracebacks go to the file only. Libraries stay quiet, since some log the addresses they call."""
    logging.raiseExceptions = False  # A full disk must not fill the terminal too.
    file.parent.mkdir(exist_ok=True)
    to_file = _SharedFile(file, maxBytes=1_000_000, backupCount=3, encoding="utf-8", delay=True)
    to_file.setFormatter(_Masked(mask, "%(asctime)s %(levelname)s %(name)s: %(message)s", tracebacks=True))
    ours = logging.getLogger("postghost")
    ours.setLevel(logging.INFO)
    ours.handlers = [to_file]
    if console:
        to_console = logging.StreamHandler()
        to_console.setFormatter(_Masked(mask, "%(asctime)s %(message)s", tracebacks=False))
        ours.addHandler(to_console)
