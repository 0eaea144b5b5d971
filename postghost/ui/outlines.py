"""The shape of each icon, read from its font. No font is installed, so any thread may ask."""

from functools import cache
from pathlib import Path
from threading import current_thread, main_thread

from PySide6.QtCore import qAddPostRoutine
from PySide6.QtGui import QFont, QPainterPath, QRawFont, QTransform

from postghost.system import icon_fonts

_SIZE = 256
_GRID = 24  # Curves become straight lines that are too short to see at this size.


@cache
def outline(name: str) -> QPainterPath:
    """In a square of side 1, which has the font's own margin."""
    file, character = icon_fonts.find(name)
    font = _keep_open(file) if current_thread() is main_thread() else _open(file)
    shape = font.pathForGlyph(font.glyphIndexesForString(character)[0])
    middle = (font.ascent() - font.descent()) / 2
    return QTransform.fromScale(1 / _SIZE, 1 / _SIZE).map(shape.translated(0, _SIZE / 2 + middle))


def _open(file: Path) -> QRawFont:
    return QRawFont(str(file), _SIZE, QFont.HintingPreference.PreferNoHinting)


@cache
def _keep_open(file: Path) -> QRawFont:
    """Opening takes longer than reading ten shapes. A font belongs to its thread, and must not outlive Qt."""
    qAddPostRoutine(_keep_open.cache_clear)
    return _open(file)


def as_svg(name: str, colour: str, side: int) -> str:
    """For the style sheet, which takes pictures only from files."""
    polygons = outline(name).toSubpathPolygons(QTransform.fromScale(_GRID, _GRID))
    corners = (" ".join(f"{at.x():.1f},{at.y():.1f}" for at in polygon.toList()) for polygon in polygons)
    path = "".join(f"M{points}Z" for points in corners)
    frame = f'width="{side}" height="{side}" viewBox="0 0 {_GRID} {_GRID}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}><path fill="{colour}" d="{path}"/></svg>'
