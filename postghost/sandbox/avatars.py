"""A made-up logo for each profile of a stand-in."""

import colorsys
import io
import random
import re
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

_SIDE = 240


@lru_cache(maxsize=256)
def logo(name: str) -> bytes:
    """A PNG. Names that start with the same five letters get the same one, as a client's profiles would."""
    letters = re.sub(r"[\W_]", "", name.lower()) or "x"
    chance = random.Random(letters[:5])
    hue = chance.random()
    dark, light = _colour(hue, 0.32), _colour(hue + 0.08, 0.86)
    picture = Image.new("RGB", (_SIDE, _SIDE), dark)
    draw = ImageDraw.Draw(picture)
    draw.regular_polygon((_SIDE / 2, _SIDE / 2, _SIDE * 0.39), chance.choice((5, 6, 8, 48)), fill=light)
    draw.text(
        (_SIDE / 2, _SIDE / 2), letters[0].upper(), dark, ImageFont.load_default(_SIDE * 0.48), "mm", stroke_width=3
    )
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _colour(hue: float, lightness: float) -> tuple[int, ...]:
    return tuple(round(255 * share) for share in colorsys.hls_to_rgb(hue % 1, lightness, 0.6))
