"""Writing files so that a crash leaves the old one or the new one, whole, and none replaces another by accident."""

import io
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, TypeVar

T = TypeVar("T")

_STEP = 4_000_000  # bytes


class LargeFile(io.BufferedWriter):
    """A private file that goes to the disk in steps. A whole clip at once would keep the pump's commits waiting."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        super().__init__(io.FileIO(path, "w"))

    def write(self, data: Any) -> int:
        written = super().write(data)
        if self.tell() % _STEP < written:
            os.fsync(self.fileno())
        return written


def write_large(source: IO[bytes], target: Path) -> None:
    with LargeFile(target) as copy:
        shutil.copyfileobj(source, copy)


def copy_large(source: Path, target: Path) -> None:
    with source.open("rb") as original:
        write_large(original, target)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields an empty file that only this user can read; it becomes `path` if all goes well."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=_scratch_prefix(path), suffix=".part")
    os.close(handle)
    scratch = Path(name)
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        patiently(lambda: scratch.replace(path))
    finally:
        scratch.unlink(missing_ok=True)


def patiently(act: Callable[[], T], seconds: float = 2) -> T:
    """Windows refuses to replace or remove a file that is open, if only for a moment, as a virus scanner has it."""
    deadline = time.monotonic() + seconds
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return act()
        time.sleep(0.01)
    return act()


def remove(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def remove_scratch(path: Path) -> None:
    """What a kill inside `replacing` has left. Only for the one process that may write `path` now."""
    for scratch in path.parent.glob(f"{_scratch_prefix(path)}*.part"):
        scratch.unlink()


def _scratch_prefix(path: Path) -> str:
    return f".{path.name[:20]}-"


def flush_folder(folder: Path) -> None:
    """So that a power cut cannot undo a renaming that another machine is about to be told of."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def read_bytes(path: Path) -> bytes:
    """Of a file that another process may be replacing."""
    return patiently(path.read_bytes)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def link_or_copy(source: Path, target: Path) -> None:
    """On one disk it takes no time and no room. Neither file may be written to afterwards."""
    target.unlink(missing_ok=True)
    try:
        target.hardlink_to(source.resolve())
    except OSError:
        copy_large(source, target)


def unused_name(path: Path) -> Path:
    """The path itself, or else with -2, -3 and so on before its ending."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in chain([path], numbered) if not name.exists())


def remove_untouched(paths: Iterable[Path], since: int) -> None:
    """Files and folders alike."""
    for path in paths:
        if path.stat().st_mtime * 1000 >= since:
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
