"""Logos and icons as files, for the pages. A server has no Qt to draw them."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from postghost.domain.logos import SIGN_SHARE, Logo
from postghost.system import icon_fonts

_SIDE = 96  # enough for a phone with three pixels to the point
_LARGE = 4 * _SIDE  # Pillow's circles have jagged edges, until they are shrunk.


@cache
def icon_png(name: str) -> bytes:
    """Black, for a style sheet to use as a mask."""
    font, character = icon_fonts.find(name)
    icon, file = Image.new("RGBA", (_SIDE, _SIDE)), io.BytesIO()
    face = ImageFont.truetype(font, _SIDE)
    ImageDraw.Draw(icon).text((_SIDE / 2, _SIDE / 2), character, "black", face, "mm")
    icon.save(file, "PNG")
    return file.getvalue()


@cache
def logo_png(logo: Logo) -> bytes:
    font, character = icon_fonts.find(logo.icon)
    sign = Image.new("L", (2 * _LARGE, 2 * _LARGE))
    ImageDraw.Draw(sign).text((_LARGE, _LARGE), character, 255, ImageFont.truetype(font, _LARGE), "mm")
    sign = sign.crop(sign.getbbox())
    sign.thumbnail((_LARGE * SIGN_SHARE, _LARGE * SIGN_SHARE))
    disc = Image.new("RGBA", (_LARGE, _LARGE))
    ImageDraw.Draw(disc).ellipse((0, 0, _LARGE - 1, _LARGE - 1), logo.colour)
    disc.paste("white", ((_LARGE - sign.width) // 2, (_LARGE - sign.height) // 2), sign)
    file = io.BytesIO()
    disc.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS).save(file, "PNG")
    return file.getvalue()
