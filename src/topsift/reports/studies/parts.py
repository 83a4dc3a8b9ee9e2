"""What a study's report is made of, whatever its design."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Drawing

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    header: Sequence[str]
    rows: Rows
    note: str = ""
    digits: int = 2
    # A paper's values, in the shape of `rows`; None where it has none.
    published: Rows | None = None
    # The (row, column) of each cell that comes from coarser batches than the protocol's.
    coarse: frozenset[tuple[int, int]] = field(default_factory=frozenset)


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    figure: Drawing
    header: Sequence[str]
    rows: Rows
    note: str = ""


@dataclass(frozen=True)
class Text:
    title: str
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Finding:
    claim: str
    # None if these results cannot tell.
    reproduced: bool | None
    evidence: str


Part = Table | Figure | Text


def findings_table(findings: Sequence[Finding]) -> Table:
    rows = [
        [
            f.claim,
            "not tested" if f.reproduced is None else "yes" if f.reproduced else "no",
            f.evidence,
        ]
        for f in findings
    ]
    return Table("findings", "The paper's findings", ["finding", "reproduced", "evidence"], rows)


def rounded(value: Any, digits: int) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        # Adding 0 turns -0.0 into 0.0.
        return "" if math.isnan(value) else round(value, digits) + 0.0
    return "" if value is None else value
