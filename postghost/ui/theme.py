"""Light and dark colours. Text on its background meets WCAG AA in both."""

import atexit
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict
from PySide6.QtCore import Qt, QTemporaryDir
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from postghost.ui.outlines import as_svg

RESOURCES = Path(str(files("postghost.resources")))

_TEXT_SIZE = 10

Tone = Literal["muted", "info", "good", "warning", "danger"]


class Colours(Struct, frozen=True):
    page: str
    side: str
    hover: str
    line: str
    edge: str
    text: str
    muted: str
    faint: str  # the edge of a field, and the words of what is switched off
    accent: str
    accent_hover: str
    accent_soft: str
    link: str
    good: str
    good_soft: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str


LIGHT = Colours(
    page="#ffffff",
    side="#f5f5f9",
    hover="#ededf4",
    line="#e3e3eb",
    edge="#d0d0dc",
    text="#1a1a22",
    muted="#5a5d6e",
    faint="#8a8c9c",
    accent="#5a4be0",
    accent_hover="#4c3ecc",
    accent_soft="#e7e4fa",
    link="#5243d6",
    good="#187544",
    good_soft="#e4f3ea",
    warning="#875100",
    warning_soft="#f8f0e1",
    danger="#bb2634",
    danger_soft="#fbedef",
)
DARK = Colours(
    page="#17171d",
    side="#1f1f27",
    hover="#2a2a35",
    line="#30303b",
    edge="#444453",
    text="#ececf2",
    muted="#adafbe",
    faint="#747687",
    accent="#6354e8",
    accent_hover="#5748d8",
    accent_soft="#2e2a55",
    link="#b1a9ff",
    good="#62d192",
    good_soft="#1b3327",
    warning="#f0b866",
    warning_soft="#382d1a",
    danger="#ff949c",
    danger_soft="#3b2126",
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def toned(tone: Tone) -> tuple[str, str]:
    """The colour of its words, and of their ground."""
    now = colours()
    return {
        "muted": (now.muted, now.hover),
        "info": (now.link, now.accent_soft),
        "good": (now.good, now.good_soft),
        "warning": (now.warning, now.warning_soft),
        "danger": (now.danger, now.danger_soft),
    }[tone]


def tint(colour: str, over: str, share: float) -> QColor:
    top, base = QColor(colour), QColor(over)
    mixed = (a * share + b * (1 - share) for a, b in zip(top.getRgbF()[:3], base.getRgbF()[:3], strict=True))  # type: ignore[index]
    return QColor.fromRgbF(*mixed)


def contrast(one: str, other: str) -> float:
    """As WCAG measures it: AA asks for 4.5 of text, and for 3 of a control's edge."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@cache
def ink_on(colour: str) -> str:
    """For letters on a colour that the user chose."""
    return "white" if contrast("white", colour) >= 4.5 else "black"


def _luminance(colour: str) -> float:
    shade = QColor(colour)
    parts = (shade.redF(), shade.greenF(), shade.blueF())
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def font(size: float, *, bold: bool = False) -> QFont:
    """`size` is in points beside a text of 10. It grows with the system's font."""
    sized = QApplication.font()
    sized.setPointSizeF(size * sized.pointSizeF() / _TEXT_SIZE)
    sized.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return sized


def apply(app: QApplication, appearance: str | None = None) -> None:
    """`appearance` is "light", "dark", or None to follow the system."""
    if app.property("starts_dark") is None:  # Some desktops name no scheme, and only hand us a palette.
        app.setProperty("starts_dark", colours() is DARK)
        base = QFont("Inter") if QFontDatabase.hasFamily("Inter") else app.font()
        base.setPointSizeF(_TEXT_SIZE if app.font().pointSizeF() < 11 else app.font().pointSizeF())
        app.setFont(base)
    scheme = app.styleHints().colorScheme()
    system_dark = app.property("starts_dark") if scheme is Qt.ColorScheme.Unknown else scheme is Qt.ColorScheme.Dark
    chosen = DARK if appearance == "dark" or (appearance != "light" and system_dark) else LIGHT
    role, palette = QPalette.ColorRole, QPalette(QColor(chosen.side), QColor(chosen.page))
    for colour, roles in {
        chosen.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        chosen.page: (role.Window, role.Base),
        chosen.side: (role.AlternateBase, role.ToolTipBase),
        chosen.muted: (role.PlaceholderText,),
        chosen.accent: (role.Highlight,),
        chosen.link: (role.Link,),
    }.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Text, QColor(chosen.faint))
    palette.setColor(role.HighlightedText, QColor("white"))
    app.setPalette(palette)
    scale, written = app.font().pointSizeF() / _TEXT_SIZE, (RESOURCES / "style.qss").read_text("utf-8")
    sheet = Template(re.sub(r"(?<=font-size: )[\d.]+(?=pt)", lambda size: f"{float(size[0]) * scale:g}", written))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=_sheet_icons().path()))


@cache
def _sheet_icons() -> QTemporaryDir:
    """A folder with the icons that the style sheet names, in a grey that suits light and dark."""
    folder = QTemporaryDir()
    for name in ("caret-down", "caret-up", "caret-left", "caret-right", "check"):
        drawing = as_svg(f"{name}-bold", "white" if name == "check" else "#808294", 12)
        Path(folder.filePath(f"{name}.svg")).write_text(drawing, "utf-8")
    atexit.register(folder.remove)
    return folder
