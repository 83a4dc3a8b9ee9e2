"""A review's searches, each described for PRISMA."""

from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.web import inputs
from topsift.web.access import Visit

ARMS = {
    "databases": "Database",
    "registers": "Register",
    "citations": "Citation searching",
    "other": "Other method",
}


def show(request: HttpRequest, visit: Visit) -> HttpResponse:
    context = {"searches": visit.review.searches.all(), "arms": ARMS}
    return render(request, "topsift/searches.html", context)


def save(request: HttpRequest, visit: Visit, search: int) -> HttpResponse:
    fields = ("name", "database", "date", "query", "arm")
    details = {name: inputs.text(request.POST, name) for name in fields if name in request.POST}
    visit.review.searches.update(search, **details)
    messages.success(request, "Saved.")
    return redirect(visit.url("searches"))


def remove(request: HttpRequest, visit: Visit, search: int) -> HttpResponse:
    visit.review.searches.remove(search)
    messages.success(request, "The search and its records were removed.")
    return redirect(visit.url("searches"))
