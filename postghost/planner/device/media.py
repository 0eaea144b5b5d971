"""Attaching files and showing them. All of it is slow: keep it off a GUI thread."""

import re
from pathlib import Path
from typing import BinaryIO

from postghost.domain.media import Attachment, Kind, PictureRules, Shown, VideoRules
from postghost.domain.reminders import Part, Reminder
from postghost.media.library import Library
from postghost.media.thumbnails import Pixels, ThumbnailRecipe, decoded
from postghost.system.files import copy_large, replacing
from postghost.system.paths import Home


class Media:
    def __init__(self, library: Library, home: Home) -> None:
        self._library, self._home = library, home
        self.folder_for_uploads = library.folder_for_uploads

    def attach(self, path: Path) -> Attachment:
        return self._library.add(path)

    def attach_upload(self, path: Path, name: str) -> Attachment:
        """It is moved out of its `folder_for_uploads`."""
        return self._library.add(path, name, move=True)

    def attach_bytes(self, data: bytes, name: str) -> Attachment:
        return self._library.add_bytes(data, name)

    def attach_stream(self, stream: BinaryIO, name: str) -> Attachment:
        return self._library.add_stream(stream, name)

    def thumbnail(self, item: Attachment, side: int, rules: PictureRules | None = None) -> bytes:
        """A PNG: of a picture as a network with these rules will get it, a video's poster, or a PDF's first page."""
        return self._library.thumbnail(item, rules or PictureRules(), side)

    def filmstrip(self, item: Attachment, side: int, moments: list[int]) -> bytes:
        """A PNG of a video's frames at those milliseconds, side by side."""
        return self._library.filmstrip(item, side, moments)

    def pixels(self, recipe: ThumbnailRecipe) -> Pixels:
        """A thumbnail, ready to paint. It is made once, and kept on disk."""
        return decoded(self._library.kept_thumbnail(recipe))

    def stored_pixels(self, recipe: ThumbnailRecipe) -> Pixels | None:
        """Only if it has been made, so this waits for nothing but the disk."""
        data = self._library.thumbnails.read(recipe)
        return decoded(data) if data else None

    def web_picture(self, shown: Shown, side: int) -> bytes:
        """A WebP, without the original's metadata."""
        return self._library.kept_thumbnail(ThumbnailRecipe(shown.item, shown.rules, side, for_web=True))

    def to_post_by_hand(self, part: Part, position: int) -> tuple[Path, str]:
        """That file at its full size, cropped as chosen and without its metadata; and a name that keeps its place."""
        shown = part.files[position]
        made = self._library.rendition(
            shown.item, part.video_rules if shown.item.file.kind is Kind.VIDEO else shown.rules
        )
        stem = re.sub(r"[^\w-]+", "-", Path(shown.item.name).stem)[:60]
        return made.path, f"{part.delivery.id}-{position + 1:02}-{stem}{made.extension}"

    def save_to_post_by_hand(self, reminder: Reminder, folder: Path) -> list[Path]:
        """The files of all its parts."""
        saved = []
        for part in reminder.parts:
            for position in range(len(part.files)):
                source, name = self.to_post_by_hand(part, position)
                self._home.require_outside(folder / name)
                saved.append(folder / name)
                with replacing(saved[-1]) as scratch:
                    copy_large(source, scratch)
        return saved

    def converted_video(self, item: Attachment, rules: VideoRules) -> Path:
        """The MP4 that a network with these rules gets."""
        return self._library.rendition(item, rules).path
