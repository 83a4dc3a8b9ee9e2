"""The screening page: one record at a time, the likeliest first."""

from __future__ import annotations

import secrets
from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.review import AlreadyDecidedError
from topsift.web import inputs
from topsift.web.access import Visit
from topsift.web.navigation import from_script, go_to
from topsift.web.views.waiting import ranking_page

RECENT = 4


def screen(request: HttpRequest, visit: Visit) -> HttpResponse:
    if not visit.can_screen:
        return redirect(visit.url("progress"))
    if not visit.review.status(quick=True).records:
        return redirect(visit.url("searches"))
    return ranking_page(request, visit) or render(request, "topsift/screen.html", _context(visit))


def decide(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = request.POST
    reason = inputs.text(form, "reason")
    verdict = "exclude" if reason else form.get("verdict", "")
    # A page sends its note only when it was edited, so an old tab cannot blank a newer note.
    edited = bool(form.get("edited"))
    try:
        visit.review.decide(
            inputs.number(form, "record"),
            verdict,
            reason,
            note=inputs.text(form, "note") if edited else None,
            tags=inputs.items(form, "tags") if edited else None,
            key=_attempt(request, verdict, reason),
            first=True,
        )
    except AlreadyDecidedError:
        return _next_record(request, visit, already_decided=True)
    return _next_record(request, visit)


def undo(request: HttpRequest, visit: Visit) -> HttpResponse:
    # The page names the decision, so that an old tab never undoes one that it does not show.
    form = request.POST
    decision = inputs.optional_number(form, "decision") or inputs.number(form, "last")
    undone = visit.review.undo(decision, key=_attempt(request, "undo", decision))
    return _next_record(request, visit, undone=undone)


def _attempt(request: HttpRequest, *action: object) -> str | None:
    """Names one action from one showing of the page, so that a retry is logged only once."""
    key = request.POST.get("key")
    return sha256(repr((key, action)).encode()).hexdigest()[:32] if key else None


def _next_record(request: HttpRequest, visit: Visit, **outcome: object) -> HttpResponse:
    if not from_script(request) or not visit.review.ready:
        return go_to(request, visit.url("screen"))
    return render(request, "topsift/screen/next.html", _context(visit) | outcome)


def _context(visit: Visit) -> dict[str, Any]:
    review = visit.review
    record = review.next()
    return {
        "entry": review.entry(record.id) if record and record.id is not None else None,
        "protocol": review.protocol,
        "status": review.status(quick=True),
        "recent": review.recent(RECENT),
        "audit": review.audit.result() if review.audit.active else None,
        "key": secrets.token_hex(12),
    }
