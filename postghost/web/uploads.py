"""Reading a form with files, which go to the disk as they come.

Starlette's own reader keeps nothing of a form that is cut short, and writes to a folder that can be in memory.
"""

import asyncio
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from anyio import to_thread
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import ClientDisconnect, Request

from postghost.system.files import LargeFile

MAX_UPLOAD = 1_000_000_000  # the files of one form together
MOST_FILES = 50
STALL_SECONDS = 60.0
TOO_LARGE = "That is more than 1 GB, which is the limit for one upload. Shorten the clip, or add fewer files at once."
_MAX_FIELDS = 1_000_000  # bytes, with their headers
_SPARE_DISK = 200_000_000  # for the plan, so that posts go on
_CUT = "The connection was cut before everything had arrived. Add the files that are missing again."


class _Stop(Exception):
    """With the words for the user."""


@dataclass
class Arrived:
    """Only what came whole."""

    fields: dict[str, str] = field(default_factory=dict)
    files: list[tuple[str, Path]] = field(default_factory=list)  # each with its name on the phone
    trouble: str = ""  # why the rest did not


async def receive(request: Request, folder: Path) -> Arrived:
    """A form that is too large is read only as far as its first file, so that the text before it is not lost."""
    reader = _Reader(folder, _no_room(int(request.headers.get("content-length", 0)), folder))
    chunks = request.stream()
    try:
        boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary", b"")
        parser = reader.parser(boundary)
        while chunk := await asyncio.wait_for(anext(chunks), STALL_SECONDS):
            await to_thread.run_sync(parser.write, chunk)
        trouble = "" if reader.is_whole else _CUT
    except _Stop as stop:
        trouble = str(stop)
    except (TimeoutError, ClientDisconnect, ValueError):
        trouble = _CUT
    except OSError as error:
        trouble = f"The file could not be stored: {error.strerror or error}."
    finally:
        reader.close()
    return Arrived(reader.fields, reader.files, trouble)


def _no_room(length: int, folder: Path) -> str:
    if length > MAX_UPLOAD + _MAX_FIELDS:
        return TOO_LARGE
    if length + _SPARE_DISK > shutil.disk_usage(folder).free:
        return "There is not enough room for that on the disk of the machine that PostGhost runs on."
    return ""


class _Reader:
    def __init__(self, folder: Path, no_room: str) -> None:
        self.fields: dict[str, str] = {}
        self.files: list[tuple[str, Path]] = []
        self.is_whole = False
        self._folder, self._no_room = folder, no_room
        self._room_for_fields, self._room_for_files = _MAX_FIELDS, MAX_UPLOAD
        self._held = bytearray()  # a header, or a field's value
        self._about: dict[bytes, bytes] = {}  # the part's name, and its file's
        self._file: LargeFile | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": self._hold,
                "on_header_value": self._hold,
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": self._take,
                "on_part_end": self._end_part,
                "on_end": lambda: setattr(self, "is_whole", True),
            },
        )

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def _hold(self, data: bytes, start: int, end: int) -> None:
        self._room_for_fields -= end - start
        if self._room_for_fields < 0:
            raise _Stop("That text is too long, so it was not taken.")
        self._held += data[start:end]

    def _end_header(self) -> None:
        if self._held.lower().startswith(name := b"content-disposition"):
            self._about = parse_options_header(bytes(self._held[len(name) :]))[1]
        self._held.clear()

    def _begin_part(self) -> None:
        if not self._about:
            raise _Stop(_CUT)
        if self._about.get(b"filename"):
            if self._no_room or len(self.files) == MOST_FILES:
                raise _Stop(self._no_room or f"One upload takes at most {MOST_FILES} files.")
            self._file = LargeFile(self._folder / str(len(self.files)))

    def _take(self, data: bytes, start: int, end: int) -> None:
        if not self._file:
            return self._hold(data, start, end)
        self._room_for_files -= end - start
        if self._room_for_files < 0:
            raise _Stop(TOO_LARGE)
        self._file.write(data[start:end])
        return None

    def _end_part(self) -> None:
        if self._file:
            self.close()
            self.files.append((self._about[b"filename"].decode(errors="replace"), self._folder / str(len(self.files))))
        else:
            self.fields[self._about.get(b"name", b"").decode()] = self._held.decode().replace("\r\n", "\n")
        self._held.clear()
        self._about = {}
