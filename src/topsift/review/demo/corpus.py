"""The demo's publications, their invented truth, and the two searches that found them."""

from __future__ import annotations

import tomllib
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import count
from random import Random
from typing import Any

from topsift.records import Record
from topsift.review.demo.invent import Phrases, invent

SEED = 1
# The first search finds the publications before FIRST_ENDS; the second, those from SECOND_STARTS.
SECOND_STARTS, FIRST_ENDS = 284, 330


@dataclass(frozen=True)
class DemoSearch:
    name: str
    database: str
    date: str
    query: str
    records: list[Record]


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def labelled_records() -> tuple[list[Record], list[bool]]:
    """The publications, without duplicates, and whether each meets the demo's criteria."""
    return [deepcopy(record) for record, _ in _publications()], [t for _, t in _publications()]


def is_relevant(record: Record) -> bool:
    """The invented truth of any record of the demo, whichever search it came from."""
    return _key(record) in _relevant_keys()


def searches() -> list[DemoSearch]:
    """Two overlapping searches. One record of the second only may be a duplicate."""
    records, _ = labelled_records()
    first, second = records[:FIRST_ENDS], records[SECOND_STARTS:]
    second = [_in_other_style(record) for record in second]
    original = next(r for r in first[:SECOND_STARTS] if r.abstract and not is_relevant(r))
    second.append(_doubtful_twin(original))
    Random(SEED).shuffle(second)
    details = table("themes")["searches"]
    return [DemoSearch(**details[0], records=first), DemoSearch(**details[1], records=second)]


@cache
def _publications() -> list[tuple[Record, bool]]:
    random, numbers = Random(SEED), count(1)
    by_title: dict[str, tuple[Record, bool]] = {}
    for theme in table("themes")["themes"]:
        phrases: Phrases = {}
        for name in ("common", *theme["tables"]):
            phrases |= table("phrases")[name]
        wanted = len(by_title) + theme["count"]
        while len(by_title) < wanted:
            record = invent(phrases, next(numbers), random)
            by_title.setdefault(_key(record), (record, theme.get("relevant", False)))
    publications = list(by_title.values())
    random.shuffle(publications)
    return publications


@cache
def _relevant_keys() -> frozenset[str]:
    return frozenset(_key(record) for record, relevant in _publications() if relevant)


def _key(record: Record) -> str:
    return record.title.casefold().rstrip(".")


def _in_other_style(record: Record) -> Record:
    """The second database ends titles with a stop, drops commas from names and some DOIs."""
    return replace(
        record,
        title=record.title if record.title.endswith("?") else f"{record.title}.",
        authors=[author.replace(",", "").rstrip(".") for author in record.authors],
        doi=record.doi if int(record.issue) % 3 else "",
    )


def _doubtful_twin(record: Record) -> Record:
    """The same title and authors a year earlier, perhaps as a conference abstract."""
    return Record(
        title=record.title,
        abstract=record.abstract,
        authors=list(record.authors),
        year=record.year and record.year - 1,
        journal="Imaginary Congress Abstracts",
        extra=deepcopy(record.extra),
    )
