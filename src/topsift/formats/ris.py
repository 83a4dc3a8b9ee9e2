"""What reading and writing RIS must agree on."""

from __future__ import annotations

# The tag under which Topsift writes each field.
TAGS = {
    "title": "TI", "authors": "AU", "year": "PY", "journal": "T2", "volume": "VL", "issue": "IS",
    "pages": "SP", "doi": "DO", "pmid": "AN", "url": "UR", "language": "LA",
    "publication_types": "M3", "keywords": "KW", "abstract": "AB",
}  # fmt: skip

# The format's other tags. EndNote reads an unknown tag as part of the field before it.
OTHER_TAGS = frozenset(
    """A2 A3 A4 AD AV BT C1 C2 C3 C4 C5 C6 C7 C8 CA CN CY DA DB DP ED ET ID J1 J2 JA JF JO L1 L2 L3
    L4 LB M1 M2 N1 NV OP PB RI RN RP SE SN ST T3 TA TT U1 U2 U3 U4 U5 Y1 Y2""".split()  # noqa: SIM905
)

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
