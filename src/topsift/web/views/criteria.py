"""What the review is looking for: its question, criteria and papers known in advance."""

from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from topsift.web import inputs
from topsift.web.access import Visit
from topsift.web.navigation import back, go_to
from topsift.web.views.waiting import indexing_page


def show(request: HttpRequest, visit: Visit) -> HttpResponse:
    return render(request, "topsift/criteria.html", {"protocol": visit.review.protocol})


def save(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = request.POST
    visit.review.configure(
        title=inputs.text(form, "title"),
        question=inputs.text(form, "question"),
        criteria=inputs.text(form, "criteria"),
        include_terms=inputs.items(form, "include_terms"),
        exclude_terms=inputs.items(form, "exclude_terms"),
        reasons=inputs.items(form, "reasons", separators="\n"),
    )
    page = inputs.choice(form, "then", ["screen"]) or "setup"
    if page == "setup":
        messages.success(request, "Saved.")
    # Sent by htmx, so that a refusal leaves all that was typed on the page.
    return go_to(request, visit.url(page))


def known(request: HttpRequest, visit: Visit) -> HttpResponse:
    text = inputs.text(request.GET, "q")
    if waiting := indexing_page(request, visit, text):
        return waiting
    context = {
        "q": text,
        "page": visit.review.browse(text, size=10) if text else None,
        "held_back": visit.review.progress.held_back(),
    }
    return render(request, "topsift/known.html", context)


def hold_back(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    visit.review.progress.hold_back(record)
    return back(request, visit.url("known"))


def release(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    visit.review.progress.release(record)
    return back(request, visit.url("known"))
