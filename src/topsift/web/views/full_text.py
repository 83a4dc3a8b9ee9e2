"""The second stage: reports that are sought and read in full, and the studies they belong to."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from topsift.errors import TopsiftError
from topsift.web import inputs, labels
from topsift.web.access import Visit
from topsift.web.navigation import back, from_script
from topsift.web.views.records import PAGE_SIZE

STATUSES = labels.states("sought", "include", "exclude", "not_retrieved", "conflict")


def browse(request: HttpRequest, visit: Visit) -> HttpResponse:
    status = inputs.choice(request.GET, "status", STATUSES)
    page = visit.review.full_text.browse(status, inputs.page_number(request.GET), PAGE_SIZE)
    context = {"page": page, "reasons": visit.review.protocol.reasons, **_tabs(visit, status)}
    return render(request, "topsift/full_text.html", context)


def _tabs(visit: Visit, shown: str | None) -> dict[str, Any]:
    counts = visit.review.full_text.counts()
    tabs = [
        (status, label, counts.get(status, 0))
        for status, label in STATUSES.items()
        if status != "conflict" or counts.get(status)
    ]
    return {"shown": shown, "tabs": tabs, "total": sum(counts.values())}


def decide(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    reason = inputs.reason(request.POST, verdict)
    visit.review.decide(record, verdict, reason, stage="full_text")
    if not from_script(request):
        return back(request, visit.url("full_text"))
    tabs = _tabs(visit, inputs.choice(request.POST, "status", STATUSES))
    context = {"entry": visit.review.entry(record), **tabs}
    return render(request, "topsift/full_text/decided.html", context)


def link(request: HttpRequest, visit: Visit) -> HttpResponse:
    reports, name = inputs.numbers(request.POST, "reports"), inputs.text(request.POST, "name")
    if len(reports) < (1 if name else 2):
        raise TopsiftError("Tick the reports that describe the same study, then link them.")
    visit.review.full_text.link(reports, name)
    messages.success(request, "Linked. PRISMA counts these reports as one study.")
    return back(request, visit.url("full_text"))


def unlink(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    visit.review.full_text.unlink(record)
    return back(request, visit.url("full_text"))
