"""Doubtful pairs side by side, and the merges that have been made."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import Truncator

from topsift.web import inputs, labels
from topsift.web.access import Visit
from topsift.web.navigation import back

if TYPE_CHECKING:
    from topsift.records import Record

WORDS_SHOWN = 50
COMPARED = (
    "title",
    "authors",
    "year",
    "journal",
    "volume",
    "issue",
    "pages",
    "doi",
    "pmid",
    "abstract",
)


def doubtful(request: HttpRequest, visit: Visit) -> HttpResponse:
    page = visit.review.duplicates.doubtful(inputs.page_number(request.GET), size=10)
    pairs = [(pair, _compare(pair.left.record, pair.right.record)) for pair in page.entries]
    return render(request, "topsift/duplicates.html", {"page": page, "pairs": pairs})


def _compare(left: Record, right: Record) -> list[dict[str, Any]]:
    rows = []
    for name in COMPARED:
        values = [getattr(record, name) or "" for record in (left, right)]
        one, other = ("; ".join(value) if name == "authors" else str(value) for value in values)
        if one or other:
            sides = (_runs(one, other), _runs(other, one))
            rows.append({"name": name, "label": labels.field(name), "sides": sides})
    return rows


def _runs(text: str, other: str) -> list[tuple[str, bool]]:
    """The start of the text in runs of words, each with whether the other text lacks them."""
    known = {_bare(word) for word in other.split()}
    words = Truncator(text).words(WORDS_SHOWN, truncate=" …").split()
    runs = groupby(words, lambda word: bool(known and _bare(word) and _bare(word) not in known))
    return [(" ".join(run), differs) for differs, run in runs]


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))


def merged(request: HttpRequest, visit: Visit) -> HttpResponse:
    page = visit.review.duplicates.merged(inputs.page_number(request.GET))
    return render(request, "topsift/merged.html", {"page": page})


def similar(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    context = {
        "this": visit.review.record(record),
        "entries": visit.review.duplicates.similar(record),
    }
    return render(request, "topsift/parts/similar.html", context)


def _pair(request: HttpRequest) -> tuple[int, int]:
    return inputs.number(request.POST, "left"), inputs.number(request.POST, "right")


def merge(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.duplicates.merge(*_pair(request))
    messages.success(request, "Merged into one publication. You can undo this under Searches.")
    return back(request, visit.url("duplicates"))


def keep_apart(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.duplicates.keep_apart(*_pair(request))
    messages.success(request, "Kept as two publications.")
    return back(request, visit.url("duplicates"))


def unmerge(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    visit.review.duplicates.unmerge(record)
    messages.success(request, "That record is a publication of its own again.")
    return back(request, visit.url("merged"))
