"""Split a list of authors, however a database joined it, keeping each name as it was written."""

from __future__ import annotations

import re

from topsift.formats import values

_INITIALS = re.compile(r"(?:[^\W\d_a-z](?:[a-z]?\.)?[ -]?){1,5}")
_SUFFIX = re.compile(r"(?:Jr|Sr|2nd|3rd|II|III|IV)\.?")
# EndNote's line breaks, once lost, leave "Hu X.Yu S. P.Fraser J. L."
_RUN_TOGETHER = re.compile(r"\.(?<=[ .-][A-Z]\.)(?=[^\W\d_][^\W\d_.]|[A-Z]['’])")
_SCOPUS_ID = re.compile(r" \(\d{6,}\)$")
_NOBODY = {"", "[No author name available]", "et al", "et al.", "others", "..."}


def one_per_line(text: str) -> list[str]:
    """The names under a tag that should hold one, but in some files holds several."""
    return _names(_listed(text) if ";" in text or "\n" in text else [values.prose(text)])


def in_one_cell(text: str) -> list[str]:
    parts = _listed(text)
    return _names(_split(parts[0]) if len(parts) == 1 else parts)


def _listed(text: str) -> list[str]:
    # Not `values.terms`: few names recur, so remembering them would only cost time.
    parts = map(values.prose, values.items(text))
    return [part for part in parts if part and part not in values.MISSING]


def _names(parts: list[str]) -> list[str]:
    names = []
    for part in parts:
        name = part.strip(",; ")
        if ")" in name:
            name = _SCOPUS_ID.sub("", name)
        if name not in _NOBODY:
            names.append(name)
    return names


def _split(text: str) -> list[str]:
    parts = re.split(r",? (?:and|&) ", text) if "&" in text or ", and " in text else None
    parts = parts or text.split(" and ")
    if len(parts) > 1 and "," not in text and any(len(part.split()) > 5 for part in parts):
        return [text]  # an organisation
    if len(parts) == 1 and not _INITIALS.fullmatch(text.partition(".")[0]):
        parts = _RUN_TOGETHER.sub(".\n", text).split("\n")
    if len(parts) > 1 and parts[0].count(",") < 2 and "," in parts[-1]:
        return parts
    if "," not in text:
        return parts
    return [found for part in parts for found in _split_commas(part)]


def _split_commas(text: str) -> list[str]:
    """Tell "Smith, J., Jones, K." from "Smith J, Jones K" and from the one name "Smith, John"."""
    if "," not in text:
        return [text]
    names: list[str] = []
    lacks_forename = False
    pieces = [piece for piece in map(str.strip, text.split(",")) if piece]
    for piece in pieces:
        if names and _SUFFIX.fullmatch(piece) and names[-1].count(",") < 2:
            names[-1] += ", " + piece
        elif lacks_forename and _is_forename(piece, names[-1]):
            names[-1] += ", " + piece
            lacks_forename = False
        else:
            names.append(piece)
            lacks_forename = " " not in piece or not _is_initials(piece.rpartition(" ")[2])
    if len(names) > 1 and "." not in names[0] and _is_initials(names[-1].rpartition(" ")[2]):
        names[-1] = names[-1].removesuffix(".")  # PubMed closes the list with a full stop
    return names


def _is_forename(piece: str, before: str) -> bool:
    is_surname = " " not in before or before[0].islower()  # "Smith", "van der Berg"
    return is_surname or " " not in piece or _is_initials(piece)


def _is_initials(text: str) -> bool:
    return _INITIALS.fullmatch(text) is not None and text[0].isupper()
