"""Icons by name, in the fonts that QtAwesome carries: Phosphor, and as "brand.NAME" Font Awesome's brand marks.

QtAwesome itself is never imported. It would load Qt on a server, and a dozen fonts at each launch.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import json

_BRAND = "brand."


def find(name: str) -> tuple[Path, str]:
    """The font that has it, and its character there."""
    font, codes = _load("fontawesome6-brands" if name.startswith(_BRAND) else "phosphor")
    return font, chr(int(codes[name.removeprefix(_BRAND)], 16))


@cache
def _load(family: str) -> tuple[Path, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package
    folder = Path(*package.submodule_search_locations or (), "fonts")
    files = {file.suffix: file for file in folder.iterdir() if file.name.startswith(family)}
    return files[".ttf"], json.decode(files[".json"].read_bytes(), type=dict[str, str])
