"""What Instagram asks of a container and of the file in it."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from PIL import Image

from postghost.domain.media import JPEG, MediaFile
from postghost.domain.text import utf16_units
from postghost.domain.times import MINUTE, SECOND
from postghost.sandbox.instagram.refusals import refuse
from postghost.sandbox.meta.files import is_coded_well
from postghost.sandbox.meta.refusals import invalid
from postghost.sandbox.standin import Media
from postghost.sandbox.videos import video_facts

_VIDEO = {"video_url", "upload_type"}
_PARAMETERS = {  # by media_type, and whether it is a carousel's item
    ("", False): {"image_url", "caption", "alt_text"},
    ("", True): {"image_url", "alt_text"},
    ("VIDEO", True): _VIDEO,
    ("REELS", False): {*_VIDEO, "caption", "share_to_feed", "thumb_offset"},
    ("STORIES", False): {*_VIDEO, "image_url"},
    ("CAROUSEL", False): {"children", "caption"},
}


@dataclass
class Container:
    id: str
    profile: str
    values: Mapping[str, str]
    created_at: int
    busy_polls: int  # reads that will still say IN_PROGRESS
    media: list[Media] = field(default_factory=list)
    received: bytes = b""  # of an upload so far
    error: int = 0  # a subcode
    published_as: str = ""

    @property
    def media_type(self) -> str:
        return self.values.get("media_type", "")

    @property
    def is_item(self) -> bool:
        return self.values.get("is_carousel_item") == "true"

    def check_values(self) -> None:
        allowed = _PARAMETERS.get((self.media_type, self.is_item))
        if allowed is None:
            raise refuse("media-type")
        if extra := self.values.keys() - allowed - {"media_type", "is_carousel_item", "access_token"}:
            raise invalid(f"The parameter {min(extra)} is not supported here")
        caption = self.values.get("caption", "")
        if utf16_units(caption) > 2200:
            raise refuse("rejected")
        if len(re.findall(r"#\w", caption)) > 30 or len(re.findall(r"(?<!\w)@\w", caption)) > 20:
            raise refuse("too-many-tags")
        if len(self.values.get("alt_text", "")) > 1000:
            raise invalid("alt_text is too long")

    def take_picture(self, data: bytes) -> None:
        try:
            picture = Image.open(io.BytesIO(data))
        except OSError:
            raise refuse("unfetchable") from None
        if picture.format != "JPEG":
            raise refuse("image-format")
        if len(data) > 8 * 1024 * 1024:
            raise refuse("too-big")
        if self.media_type != "STORIES" and not 0.75 <= picture.width / picture.height <= 1.91:
            raise refuse("ratio")
        self.media = [Media(JPEG, data, self.values.get("alt_text", ""))]

    def take_video(self, data: bytes) -> None:
        """A bad video is accepted, and shows only in the container's status."""
        file = video_facts(data)
        if file is None or not is_coded_well(file, data):
            self.error = 2207026
        elif not self._is_within_limits(file):
            self.error = 2207076
        elif int(self.values.get("thumb_offset", 0)) >= file.duration:
            self.error = 2207057
        else:
            self.media = [Media(file.mime, data)]

    def _is_within_limits(self, video: MediaFile) -> bool:
        is_story = self.media_type == "STORIES"
        return (
            3 * SECOND <= video.duration <= (MINUTE if is_story else 15 * MINUTE)
            and video.size <= (100_000_000 if is_story else 300_000_000)
            and (0.1 if is_story else 0.01) <= video.ratio <= 10
            and video.width <= 1920
            and 23 <= video.frame_rate <= 60
            and video.size * 8 * SECOND / video.duration <= 25_000_000
        )
