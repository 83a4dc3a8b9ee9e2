"""Fit users' text, in any script, into a figure. Call these inside `figures.drawing`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from topsift.errors import TopsiftError

FONT = "DejaVu Sans"  # Ships with Matplotlib, and is wider than the fonts that browsers use.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def wrap(text: str, ems: float) -> list[str]:
    """Break text into lines at most `ems` wide: at spaces if it can, else anywhere."""
    lines = [""]
    for word in printable(text).split(" "):
        if _width(joined := f"{lines[-1]} {word}".lstrip(" ")) <= ems:
            lines[-1] = joined
        else:
            lines += _pieces(word, ems)
    return [_left_to_right(line) for line in lines if line]


def families_for(text: str) -> list[str]:
    """Installed fonts that between them can draw the text into an image."""
    families, missing = [FONT], _missing_from(_font(), set(text))
    for entry in sorted(font_manager.fontManager.ttflist, key=_sans_first) if missing else ():
        if entry.style != "normal" or entry.weight != 400 or "Last Resort" in entry.name:
            continue
        try:
            still_missing = _missing_from(FT2Font(entry.fname), missing)
        except (OSError, RuntimeError):  # Removed since Matplotlib listed it.
            continue
        if still_missing != missing:
            families.append(entry.name)
            if not (missing := still_missing):
                break
    if missing:
        raise TopsiftError(
            f"No font on this computer can draw “{''.join(sorted(missing)[:5])}”."
            " Save the figure as SVG, or install a font for that script."
        )
    return families


def _sans_first(entry: font_manager.FontEntry) -> tuple[bool, str]:
    return "Sans" not in entry.name, entry.name


def _missing_from(font: FT2Font, characters: set[str]) -> set[str]:
    visible = (c for c in characters if not c.isspace() and unicodedata.category(c) != "Cf")
    return {c for c in visible if not font.get_char_index(ord(c))}


def _font() -> FT2Font:
    return font_manager.get_font(font_manager.findfont(FONT))


def _pieces(word: str, ems: float) -> Iterator[str]:
    piece = ""
    for character in word:
        # An accent or vowel sign stays with its letter.
        if _width(piece + character) > ems and unicodedata.category(character)[0] != "M":
            yield piece
            piece = ""
        piece += character
    yield piece


def _width(text: str) -> float:
    return sum(map(_advance, text))


@lru_cache(maxsize=4096)
def _advance(character: str) -> float:
    font = _font()
    if font.get_char_index(ord(character)):
        font.set_size(100, 72)
        return float(font.load_char(ord(character)).linearHoriAdvance / 65536 / 100)
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    return 1.1 if unicodedata.east_asian_width(character) in "WF" else 0.8


def _left_to_right(line: str) -> str:
    """Keep Arabic or Hebrew from pulling a count that follows it to the other side."""
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in line):
        return "\u200e" + line.replace("(n\xa0=", "\u200e(n\xa0=")
    return line
