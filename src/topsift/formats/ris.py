"""What reading and writing RIS must agree on."""

from __future__ import annotations

# The tag under which Topsift writes each field.
TAGS = {
    "title": "TI", "authors": "AU", "year": "PY", "journal": "T2", "volume": "VL", "issue": "IS",
    "pages": "SP", "doi": "DO", "pmid": "AN", "url": "UR", "language": "LA",
    "publication_types": "M3", "keywords": "KW", "abstract": "AB",
}  # fmt: skip

_KINDS = (
    ("chapter", "CHAP"), ("book section", "CHAP"), ("conference paper", "CONF"),
    ("proceedings", "CONF"), ("thesis", "THES"), ("dissertation", "THES"),
)  # fmt: skip


def reference_type(publication_types: list[str]) -> str:
    """The TY value that a record's publication types imply."""
    kind = publication_types[0].lower() if publication_types else ""
    if kind in ("book", "report"):
        return "BOOK" if kind == "book" else "RPRT"
    return next((code for word, code in _KINDS if word in kind), "JOUR")
