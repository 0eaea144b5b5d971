"""A backup as a file: a zip of the database and its media. A snapshot, which is the database alone, is read too."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from postghost.domain.errors import BadInput, PostGhostError
from postghost.system.files import LargeFile, copy_large, write_large

DATABASE = "postghost.db"
_MEDIA = re.compile(r"media/([0-9a-f]{64})\.[a-z0-9]{3,4}")
_MAX_MEMBER = 2_000_000_000


def pack(database: Path, media: Iterable[Path], target: Path) -> None:
    with LargeFile(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.write(database, DATABASE, zipfile.ZIP_DEFLATED)
        for path in sorted(media):
            archive.write(path, f"media/{path.name}")


def unpack(source: Path, name: str, folder: Path) -> None:
    """Leaves DATABASE and the media in `folder`. Only names that we write are accepted, and none is used as a path."""
    with source.open("rb") as file:
        is_snapshot = file.read(15) == b"SQLite format 3"
    if is_snapshot:
        copy_large(source, folder / DATABASE)
        return
    try:
        with zipfile.ZipFile(source) as archive:
            _require_plausible(archive.infolist(), source.stat().st_size, shutil.disk_usage(folder).free)
            for member in archive.infolist():
                with archive.open(member) as packed:
                    write_large(packed, folder / member.filename.removeprefix("media/"))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise BadInput(f"{name} is not a whole PostGhost backup, and nothing was changed: {error}.") from error


def _require_plausible(members: list[zipfile.ZipInfo], packed: int, room: int) -> None:
    names, unpacked = [member.filename for member in members], sum(member.file_size for member in members)
    if stray := [name for name in names if name != DATABASE and not _MEDIA.fullmatch(name)]:
        raise ValueError(f"it holds “{stray[0][:80]}”")
    if DATABASE not in names:
        raise ValueError("it holds no database")
    if unpacked > 50_000_000 + 100 * packed or max(member.file_size for member in members) > _MAX_MEMBER:
        raise ValueError("it unpacks to far more than a backup can")
    if unpacked > room:
        raise PostGhostError("The disk has too little room to restore this backup.")
