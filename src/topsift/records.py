"""A bibliographic record, and what reviewers have said about one."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["include", "exclude", "maybe"]


@dataclass(slots=True)
class Record:
    """One search result. Missing text is an empty string, never None."""

    title: str = ""
    abstract: str = ""
    authors: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    year: int | None = None
    doi: str = ""
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    pmid: str = ""
    url: str = ""
    language: str = ""
    publication_types: list[str] = field(default_factory=list)
    # Fields that Topsift does not use, under their tag or column name, kept for export.
    extra: dict[str, list[str]] = field(default_factory=dict)
    # Set only on records that come out of a review.
    id: int | None = field(default=None, compare=False)


@dataclass(slots=True)
class Screening:
    """The state of one record's screening, as it travels in imports and exports."""

    verdict: Verdict | None = None
    reason: str = ""
    note: str = ""
    tags: list[str] = field(default_factory=list)
    rank: int | None = None
    score: float | None = None
    full_text: str = ""
    full_text_reason: str = ""
