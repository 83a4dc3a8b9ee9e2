"""What the boxes of the PRISMA 2020 flow diagram say (Page et al. 2021, BMJ 372:n71)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from topsift.review import Arm, Flow

# A longer list would not fit a printed page. The report's tables are complete.
MOST_ITEMS = 12
LONGEST_LABEL = 100

SOURCES = {
    "databases": "Databases",
    "registers": "Registers",
    "citations": "Citation searching",
    "other": "Other sources",
}
_UNREAD_NOTE = (
    "* Topsift ranked the records, and screening stopped before these came up."
    " No reviewer screened or excluded them."
)
_CREDIT = "Adapted from the PRISMA 2020 flow diagram: Page MJ, et al. BMJ 2021;372:n71. CC BY 4.0."


class Line(NamedTuple):
    label: str
    n: int | None = None
    depth: int = 0


Box = tuple[Line, ...]


class Step(NamedTuple):
    """What reached a step, and what left the review there."""

    reached: Box
    left: Box


class Column(NamedTuple):
    heading: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Chart:
    columns: tuple[Column, ...]
    included: Box
    notes: tuple[str, ...]

    @property
    def description(self) -> str:
        """The whole diagram in words, for screen readers."""
        parts = ["PRISMA 2020 flow diagram."]
        for column in self.columns:
            parts.append(f"{column.heading}.")
            parts += [_spoken(box) for step in column.steps for box in step]
        return " ".join([*parts, _spoken(self.included)])


def chart(flow: Flow) -> Chart:
    arms = [("databases and registers", flow.databases, ("databases", "registers"))]
    if flow.other.identified:
        arms.append(("other methods", flow.other, ("citations", "other")))
    columns = tuple(
        Column(f"Identification of studies via {name}", _steps(flow, arm, kinds))
        for name, arm, kinds in arms
    )
    included = (
        Line("Studies included in review", flow.studies),
        Line("Reports of included studies", flow.reports),
    )
    notes = []
    if flow.finished and (flow.databases.unread or flow.other.unread):
        notes.append(_UNREAD_NOTE)
    if not is_complete(flow):
        notes.append("Selection is not complete, so these counts will change.")
    return Chart(columns, included, (*notes, _CREDIT))


def is_complete(flow: Flow) -> bool:
    """Whether nothing is left to do at either stage."""
    return bool(flow.searches) and not any(
        arm.in_progress or arm.awaiting or (arm.unread and not flow.finished)
        for arm in (flow.databases, flow.other)
    )


def _steps(flow: Flow, arm: Arm, kinds: tuple[str, ...]) -> tuple[Step, ...]:
    unread = "Records left unread*" if flow.finished else "Records not yet screened"
    removed = (
        Line("Records removed before screening:"),
        Line("Duplicate records removed", arm.duplicates, 1),
        *_if_any(unread, arm.unread, 1),
    )
    excluded = (
        Line("Records excluded by reviewers", arm.excluded),
        *_if_any("Records awaiting a second decision or a resolution", arm.in_progress),
    )
    missing = (
        Line("Reports not retrieved", arm.not_retrieved),
        *_if_any("Reports awaiting assessment", arm.awaiting),
    )
    reasons = _items(arm.excluded_reasons, "reasons", 1)
    rejected = (Line("Reports excluded:"), *reasons) if reasons else (Line("Reports excluded", 0),)
    return (
        Step(_identified(flow, kinds), removed),
        Step((Line("Records screened", arm.screened),), excluded),
        Step((Line("Reports sought for retrieval", arm.sought),), missing),
        Step((Line("Reports assessed for eligibility", arm.assessed),), rejected),
    )


def _identified(flow: Flow, kinds: tuple[str, ...]) -> Box:
    lines = [Line("Records identified from:")]
    for kind in kinds:
        named: Counter[str] = Counter()
        searches = [search for search in flow.searches if search.arm == kind]
        for search in searches:
            named[search.database or search.name] += search.records
        if searches or kind in ("databases", "registers"):
            lines.append(Line(SOURCES[kind], named.total(), 1))
        # File names alone would say nothing to the review's readers.
        if any(search.database for search in searches):
            lines += _items(named, "sources", 2)
    return tuple(lines)


def _items(counts: Mapping[str, int], plural: str, depth: int) -> Box:
    ranked = Counter(counts).most_common()
    if len(ranked) > MOST_ITEMS:
        rest = ranked[MOST_ITEMS - 1 :]
        ranked[MOST_ITEMS - 1 :] = [(f"{len(rest):,} other {plural}", sum(n for _, n in rest))]
    return tuple(Line(_shortened(label), count, depth) for label, count in ranked)


def _shortened(label: str) -> str:
    label = " ".join(label.split()) or "No reason given"
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"


def _if_any(label: str, count: int, depth: int = 0) -> Box:
    return (Line(label, count, depth),) if count else ()


def _spoken(box: Box) -> str:
    return " ".join(line.label if line.n is None else f"{line.label}: {line.n:,}." for line in box)
