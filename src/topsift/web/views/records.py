"""Find any record, read it, and change its decision."""

from __future__ import annotations

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.web import inputs, labels
from topsift.web.access import Visit
from topsift.web.navigation import back, from_script
from topsift.web.views.waiting import indexing_page, ranking_page

PAGE_SIZE = 25
SECOND_LOOK = 50
DECISIONS = labels.states("include", "maybe", "exclude", "unscreened", "conflict")
ORDERS = {
    "rank": "Likeliest first",
    "recent": "Last decided first",
    "year": "By year",
    "title": "By title",
}


def browse(request: HttpRequest, visit: Visit) -> HttpResponse:
    review, query = visit.review, request.GET
    filters: dict[str, Any] = {
        "decision": inputs.choice(query, "decision", DECISIONS),
        "tag": query.get("tag") or None,
        "search": inputs.optional_number(query, "search"),
        "topic": inputs.optional_number(query, "topic") if review.topics.built else None,
        "order": inputs.choice(query, "order", ORDERS),
    }
    if filters["order"] == "rank" and (waiting := ranking_page(request, visit)):
        return waiting
    text = inputs.text(query, "q")
    if waiting := indexing_page(request, visit, text):
        return waiting
    context = {
        "page": review.browse(text, **filters, page=inputs.page_number(query), size=PAGE_SIZE),
        "q": text,
        "filters": filters,
        "decisions": DECISIONS,
        "orders": ORDERS,
        "tags": list(review.tags().items()),
        "searches": review.searches.all(),
        "topics": review.topics.all() if review.topics.built else [],
    }
    return render(request, "topsift/records.html", context)


def detail(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    review = visit.review
    entry, history = review.entry(record), review.history(record)
    undone = {step.undoes for step in history}
    mine = [
        step.id
        for step in history
        if step.action == "decide" and step.reviewer == visit.reviewer and step.id not in undone
    ]
    context = {
        "entry": entry,
        "protocol": review.protocol,
        "heading_id": f"title-{entry.id}",
        # An imported or since reworded reason must stay on offer, or Exclude would erase it.
        "unlisted_reason": entry.reason not in review.protocol.reasons and entry.reason,
        "notes": [note for note in entry.notes.items() if note[0] != visit.reviewer],
        "history": history,
        "undoable": max(mine, default=None),
        "group": review.duplicates.copies(record) if entry.copies > 1 else None,
    }
    return render(request, "topsift/record.html", context)


def why(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    words = visit.review.explain(record)
    context = {
        "raised": [word for word, weight in words if weight > 0],
        "lowered": [word for word, weight in words if weight < 0],
    }
    return render(request, "topsift/parts/why.html", context)


def change(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    reason = inputs.reason(request.POST, verdict)
    entry = visit.review.entry(record)
    # A list has no field for the reason, so confirming an exclusion there must not erase it.
    if "reason" in request.POST or verdict != entry.mine or entry.state == "conflict":
        visit.review.decide(record, verdict, reason)
    if from_script(request):
        return render(request, "topsift/parts/row.html", {"entry": visit.review.entry(record)})
    return back(request, visit.url("records"))


def undo(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    visit.review.undo(inputs.number(request.POST, "decision"))
    return redirect(visit.url("record", record=record))


def annotate(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    form = request.POST
    visit.review.annotate(record, inputs.text(form, "note"), inputs.items(form, "tags"))
    return HttpResponse("Saved") if from_script(request) else back(request, visit.url("records"))


def second_look(request: HttpRequest, visit: Visit) -> HttpResponse:
    if from_script(request):
        context = {
            "entries": visit.review.second_look(SECOND_LOOK),
            "protocol": visit.review.protocol,
        }
        return render(request, "topsift/parts/second_look.html", context)
    return ranking_page(request, visit) or render(request, "topsift/second_look.html")
