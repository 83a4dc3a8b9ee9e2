"""One look for every figure, drawn once and written as inline SVG or as an image file."""

from __future__ import annotations

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from topsift.errors import FileError, StrPath
from topsift.formats.output import atomic_write
from topsift.reports.lettering import families_for, printable

INK, MUTED, FAINT = "#1c2430", "#5b6472", "#dde1e6"
# These have a contrast of at least 3:1 on white and on near-black.
ACCENT, WARNING = "#178a80", "#c9651b"
PALETTE = (ACCENT, WARNING, "#4a7fd6", "#b45cb0", "#7d8f1f", "#d6525f", "#8a7a66", "#2b9bbf")
SUFFIXES = (".svg", ".png", ".pdf")

# On a page the greys become shades of its text colour, so one drawing suits every theme.
_OPACITY = {INK: 1.0, MUTED: 0.75, FAINT: 0.16}
_SVG, _XLINK = "http://www.w3.org/2000/svg", "{http://www.w3.org/1999/xlink}"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "topsift",
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # A dollar sign in a label is a dollar sign.
    "text.usetex": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.facecolor": "none",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}
# Matplotlib's settings and font objects are shared by all threads.
_lock = threading.RLock()


@contextmanager
def _styled() -> Iterator[None]:
    with _lock, matplotlib.rc_context(_STYLE):
        yield


@contextmanager
def drawing(width: float = 6.4, height: float = 3.4) -> Iterator[Figure]:
    """A new figure, sized in inches. Draw on it inside the block."""
    with _styled():
        yield Figure(figsize=(width, height))


def to_svg(figure: Figure, description: str, name: str = "figure") -> str:
    """An `<svg>` element for a page that forbids inline styles. `name` keeps its ids apart."""
    root = _svg_tree(figure, description, name, transparent=True)
    for element in root.iter():
        for paint in ("fill", "stroke"):
            if opacity := _OPACITY.get(element.get(paint, "")):
                opacity *= float(element.get(f"{paint}-opacity", 1))
                element.attrib |= {paint: "currentColor", f"{paint}-opacity": f"{opacity:g}"}
    return ElementTree.tostring(root, encoding="unicode")


def to_image(figure: Figure, kind: str, description: str = "") -> bytes:
    """The figure on white, as the content of an "svg", "png" or "pdf" file."""
    if kind == "svg":
        root = _svg_tree(figure, description, "figure", transparent=False)
        return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
    image = io.BytesIO()
    with _styled():
        texts = figure.findobj(Text)
        families = families_for("".join(text.get_text() for text in texts))
        for text in texts:
            text.set_fontfamily(families)
        figure.savefig(image, format=kind, dpi=200, facecolor="white")
    return image.getvalue()


def check_suffix(path: StrPath) -> str:
    """The kind of image that a path asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise FileError(path, f"a plot's name must end in one of {', '.join(SUFFIXES)}")
    return suffix[1:]


def save(figure: Figure, path: StrPath, description: str = "") -> None:
    image = to_image(figure, check_suffix(path), description)
    with atomic_write(path, binary=True) as file:
        file.write(image)


def _svg_tree(
    figure: Figure, description: str, name: str, *, transparent: bool
) -> ElementTree.Element:
    markup = io.StringIO()
    with _styled(), warnings.catch_warnings():
        # The browser draws the text, with fonts that Matplotlib does not know.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(markup, format="svg", facecolor="none" if transparent else "white")
    root = ElementTree.fromstring(printable(markup.getvalue()))
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if not child.tag.endswith(("}style", "}metadata"))]
    for element in root.iter():
        _simplify(element, name)
    root.attrib |= {
        "xmlns": _SVG,
        "role": "img",
        "aria-label": printable(description),
        "font-family": "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
        "stroke-linejoin": "round",
    }
    return root


def _simplify(element: ElementTree.Element, name: str) -> None:
    """Turn styles into attributes, drop namespaces, and put `name` before every id."""
    element.tag = element.tag.rpartition("}")[2]
    element.tail = None
    attributes = element.attrib
    for rule in filter(str.strip, attributes.pop("style", "").split(";")):
        key, _, value = (part.strip() for part in rule.partition(":"))
        if key == "font":  # Matplotlib 3.9 writes this shorthand, which has no attribute.
            weight, size = re.findall(r"(\d00 )?([\d.]+px)", value)[0]
            attributes |= {"font-size": size, "font-weight": weight.strip() or "400"}
        elif key not in ("font-family", "white-space"):
            attributes[key] = value
    if "id" in attributes:
        attributes["id"] = f"{name}-{attributes['id']}"
    if link := attributes.pop(f"{_XLINK}href", None):
        attributes["href"] = re.sub("^#", f"#{name}-", link)
    if "clip-path" in attributes:
        attributes["clip-path"] = attributes["clip-path"].replace("#", f"#{name}-")
