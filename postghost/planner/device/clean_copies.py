"""The media of an export: copies without hidden metadata, whose names lead back to their originals.

So a sheet that is imported again gets the very files that its posts have, and changes none of them.
"""

import os
import re
from pathlib import Path

from postghost.domain.media import GIF, JPEG, PNG, Attachment, Kind, PictureRules, VideoRules
from postghost.media.library import Library
from postghost.media.renditions import hash_of
from postghost.system.files import copy_large, replacing
from postghost.system.paths import Home

_PICTURES = PictureRules((JPEG, PNG, GIF))
_VIDEOS = VideoRules(max_side=0)
_HASHES = re.compile(r"-([0-9a-f]{12})-([0-9a-f]{8})\.\w+$")  # of the original, and of the copy


def write(library: Library, item: Attachment, folder: Path) -> Path:
    """Whole and upright, so that a crop still fits it. Raises as `Library.rendition` does."""
    rules = _VIDEOS if item.file.kind is Kind.VIDEO else _PICTURES
    clean = library.rendition(Attachment(item.file, item.name), rules)
    digest, stem = hash_of(clean.path), re.sub(r"[^\w-]+", "-", Path(item.name).stem)[:60]
    copy = folder / f"{stem}-{item.file.sha256[:12]}-{digest[:8]}{clean.extension}"
    if not (copy.exists() and hash_of(copy) == digest):
        folder.mkdir(exist_ok=True)
        with replacing(copy) as scratch:
            copy_large(clean.path, scratch)
    copy.touch()  # Among the renditions, one that is not touched is swept away.
    return copy


def original_of(home: Home, copy: Path) -> Path | None:
    """The library's file, unless the copy has been changed since."""
    if not (named := _HASHES.search(copy.name)):
        return None
    is_ours = copy.parent == home.renditions.resolve()
    if not (is_ours or (os.access(copy, os.R_OK) and copy.is_file() and hash_of(copy).startswith(named[2]))):
        return None
    return next(home.media.glob(f"{named[1]}*"), None)
