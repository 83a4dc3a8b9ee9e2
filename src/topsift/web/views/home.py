"""The list of reviews, and making a new one."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.errors import TopsiftError
from topsift.web import inputs
from topsift.web.access import current_site, enter
from topsift.web.views.searches import upload


def home(request: HttpRequest) -> HttpResponse:
    site = current_site()
    context = {
        "reviews": [_summary(request, name) for name in site.reviews(request)],
        "may_create": site.may_create(request),
        "folder": None if site.team else site.shelf.folder.resolve(),
    }
    return render(request, "topsift/home.html", context)


def _summary(request: HttpRequest, name: str) -> dict[str, Any]:
    try:
        visit = enter(request, name)
        return {"name": name, "title": visit.title, "status": visit.review.status()}
    except TopsiftError as error:
        return {"name": name, "title": name, "error": error}


def create(request: HttpRequest) -> HttpResponse:
    site, files = current_site(), request.FILES.getlist("files")
    fallback = PurePath(files[0].name).stem if files else "Untitled review"
    name = site.shelf.create(inputs.text(request.POST, "title") or fallback)
    site.created(request, name)
    visit = enter(request, name)
    return upload(request, visit) if files else redirect(visit.url("searches"))
