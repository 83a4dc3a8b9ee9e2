"""The errors and result types that all parts of a review share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from topsift.errors import TopsiftError
from topsift.records import Record

T = TypeVar("T")
K = TypeVar("K")

# Called as report(done, total, task); the total is None if it is not known.
Report = Callable[..., None]


def ignore(*_: object) -> None:
    """The `Report` for callers who want none."""


class NotFoundError(TopsiftError):
    """The review has no such record, search or decision."""


class BlindError(TopsiftError):
    """This would show decisions that are still hidden."""


class AlreadyDecidedError(TopsiftError):
    """The reviewer has meanwhile decided this record otherwise."""


@dataclass(frozen=True)
class Vote:
    reviewer: str
    verdict: str
    reason: str
    record_id: int


@dataclass(kw_only=True)
class Standing:
    """Where a publication stands in one stage, as far as one reviewer may know.

    `verdict` is the outcome ("maybe" in a conflict), or the reviewer's own while it is waiting.
    """

    state: str = "unscreened"
    verdict: str | None = None
    reason: str = ""
    mine: str | None = None
    votes: list[Vote] = field(default_factory=list)


@dataclass(kw_only=True)
class Entry(Standing):
    """A publication with its standing on title and abstract, and all else said about it."""

    id: int
    record: Record
    note: str = ""
    notes: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    my_tags: list[str] = field(default_factory=list)
    searches: list[str] = field(default_factory=list)
    copies: int = 1
    held_back: bool = False
    score: float | None = None
    full_text: Standing | None = None
    study: str = ""


@dataclass(frozen=True)
class Page(Generic[T]):
    entries: list[T]
    total: int
    page: int
    pages: int


def paged(
    keys: Sequence[K], page: int, size: int, load: Callable[[Sequence[K]], list[T]]
) -> Page[T]:
    """One page of `keys`, loaded. A page past either end gives the nearest one."""
    size = max(size, 1)
    pages = max(1, -(-len(keys) // size))
    page = min(max(page, 1), pages)
    return Page(load(keys[(page - 1) * size : page * size]), len(keys), page, pages)
