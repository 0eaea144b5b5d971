"""The copies of attached files in the data folder, named by their content."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from msgspec.structs import replace

from postghost.domain.errors import BadInput, PostGhostError
from postghost.domain.media import EXTENSIONS, Attachment, Kind, MediaFile, PictureRules, VideoRules
from postghost.domain.messages import about_file
from postghost.domain.text import readable
from postghost.media.probe import probe
from postghost.media.progress import Progress, Watcher
from postghost.media.renditions import Rendition, hash_of, made_once
from postghost.media.thumbnails import LARGEST_SIDE, ThumbnailFolder, ThumbnailRecipe, as_webp, compact
from postghost.system.files import copy_large, patiently, replacing, write_large
from postghost.system.paths import Home

if TYPE_CHECKING:
    from postghost.media.video.recipe import Recipe


class Library:
    def __init__(self, home: Home) -> None:
        self._files, self._renditions = home.media, home.renditions
        self.thumbnails = ThumbnailFolder(home.renditions)

    def add(self, source: Path, name: str | None = None, *, move: bool = False) -> Attachment:
        """Copies or moves the file in, which repairs a damaged copy. Raises BadInput for one that cannot be posted."""
        name = readable(name or source.name)
        try:
            if source.exists() and not source.is_file():
                raise BadInput(about_file(source, "is not a file."))
            file = replace(probe(source, name), sha256=hash_of(source))
        except OSError as error:
            raise BadInput(about_file(source, f"cannot be read: {error.strerror or error}.")) from error
        try:
            self._keep(source, file, name, move=move)
        except OSError as error:
            raise PostGhostError(f"{name} cannot be copied to {self._files}: {error.strerror or error}.") from error
        return Attachment(file, name)

    def add_bytes(self, data: bytes, name: str) -> Attachment:
        return self.add_stream(io.BytesIO(data), name)

    def add_stream(self, stream: BinaryIO, name: str) -> Attachment:
        with self.folder_for_uploads() as folder:
            write_large(stream, source := Path(folder, "file"))
            return self.add(source, name, move=True)

    def folder_for_uploads(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(dir=self._files.parent, prefix=".upload-")

    def receive(self, source: Path, file: MediaFile) -> None:
        """Moves in a file from another machine, if it is the one that its name says."""
        if hash_of(source) != file.sha256:
            raise BadInput("A media file was damaged on its way between the two machines.")
        self._files.mkdir(exist_ok=True)
        with replacing(self.path(file)) as scratch:
            patiently(lambda: source.replace(scratch))

    def path(self, file: MediaFile) -> Path:
        return self._files / f"{file.sha256}{EXTENSIONS[file.mime]}"

    def holds(self, file: MediaFile) -> bool:
        """Whether it is there, with the right size. Quick."""
        try:
            return self.path(file).stat().st_size == file.size
        except OSError:
            return False

    def is_whole(self, file: MediaFile) -> bool:
        """Reads all of it."""
        try:
            return self.holds(file) and hash_of(self.path(file)) == file.sha256
        except OSError:
            return False

    def rendition(
        self,
        item: Attachment,
        rules: PictureRules | VideoRules,
        progress: Progress = lambda share: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> Rendition:
        """A picture or a video converted to the `rules` of its kind; a document without its metadata.

        While a video is being converted, by this caller or another, both functions are called on this thread
        several times a second. Raises Cancelled; BadInput if the file is at fault; or else PostGhostError.
        """
        self._source(item, self.holds)
        watcher = Watcher(progress, cancelled)
        with self._explained(item):
            if item.file.kind is Kind.DOCUMENT:
                return made_once(self._renditions, item.file, "bare", partial(self._make_document, item), watcher)
            if isinstance(rules, VideoRules):
                return self._video(item, rules, watcher)
            make = partial(self._make_picture, item, rules)
            return made_once(self._renditions, item.file, (item.shaping, rules), make, watcher)

    def thumbnail(self, item: Attachment, rules: PictureRules, side: int) -> bytes:
        """A PNG of a picture, a video's poster or a PDF's first page. Raises as `rendition` does."""
        from postghost.media import pictures
        from postghost.media.video import child

        with self._explained(item):
            source = self._source(item, self.is_whole)
            if item.file.kind is Kind.DOCUMENT:
                return child.first_page(source, item.name, side)
            if item.file.kind is Kind.VIDEO:
                poster = child.filmstrip(source, item.name, side, [rules.cover_at])
                return pictures.cut_poster(poster, rules.one_ratio) if rules.one_ratio else poster
            return pictures.thumbnail(source, item, rules, side)

    def filmstrip(self, item: Attachment, side: int, moments: list[int]) -> bytes:
        from postghost.media.video import child

        with self._explained(item):
            return child.filmstrip(self._source(item, self.is_whole), item.name, side, moments)

    def kept_thumbnail(self, recipe: ThumbnailRecipe) -> bytes:
        """As `thumbnail`, but a JPEG where it can be or a WebP for the web, and made only once."""
        if not 0 < recipe.side <= LARGEST_SIDE:
            raise BadInput(f"A thumbnail has at most {LARGEST_SIDE} pixels a side.")
        if (data := self.thumbnails.read(recipe)) is None:
            self.thumbnails.write(recipe, data := self._make_thumbnail(recipe))
        return data

    def sweep(self, in_use: Set[MediaFile], untouched_since: int) -> None:
        """Removes unused files and all renditions, sparing what was touched lately."""
        unused = set(self._files.glob("*")) - set(map(self.path, in_use))
        for path in (*unused, *self._renditions.glob("*")):
            with suppress(OSError):  # Another program has it open: the next sweep will get it.
                if path.is_file() and path.stat().st_mtime * 1000 < untouched_since:
                    path.unlink()

    def touch(self, file: MediaFile) -> None:
        """Starts the file's period of grace afresh, for an undo that may want it back."""
        if self.path(file).exists():
            os.utime(self.path(file))

    def _video(self, item: Attachment, rules: VideoRules, watcher: Watcher) -> Rendition:
        from postghost.media.video.recipe import recipes

        for recipe in recipes(item.file, rules):
            make = partial(self._make_video, item, recipe)
            made = made_once(self._renditions, item.file, (recipe, "bare"), make, watcher)
            if rules.admits(made.size, made.duration):
                return made
        raise BadInput(f"{item.name} cannot be made small enough for this network. Shorten it.")

    def _make_video(self, item: Attachment, recipe: "Recipe", target: Path, watcher: Watcher) -> MediaFile:
        from postghost.media.video import child

        return child.convert(self._source(item, self.is_whole), item.name, target, recipe, watcher)

    def _make_document(self, item: Attachment, target: Path, watcher: Watcher) -> MediaFile:
        from postghost.media.video import child

        return child.bare_pdf(self._source(item, self.is_whole), item.name, target, watcher)

    def _make_thumbnail(self, recipe: ThumbnailRecipe) -> bytes:
        encode = as_webp if recipe.for_web else compact
        return encode(self.thumbnail(recipe.item, recipe.rules, recipe.side))

    def _make_picture(self, item: Attachment, rules: PictureRules, target: Path, _: Watcher) -> MediaFile:
        from postghost.media import pictures

        target.write_bytes(pictures.convert(self._source(item, self.is_whole), item, rules))
        return pictures.facts(target)

    @contextmanager
    def _explained(self, item: Attachment) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PostGhostError(f"Work on {item.name} failed: {error.strerror or error}.") from error

    def _source(self, item: Attachment, is_sound: Callable[[MediaFile], bool]) -> Path:
        path = self.path(item.file)
        if not is_sound(item.file):
            trouble = "has been damaged in" if path.exists() else "is missing from"
            raise BadInput(f"{item.name} {trouble} the media folder. Attach it again.")
        return path

    def _keep(self, source: Path, file: MediaFile, name: str, *, move: bool) -> None:
        if self.is_whole(file):
            self.touch(file)
            return
        self._files.mkdir(exist_ok=True)
        with replacing(self.path(file)) as scratch:
            if move:
                patiently(lambda: source.replace(scratch))
                return
            copy_large(source, scratch)
            if (scratch.stat().st_size, hash_of(scratch)) != (file.size, file.sha256):
                raise BadInput(
                    about_file(name, "changed while it was being attached. Attach it again when it is complete.")
                )
