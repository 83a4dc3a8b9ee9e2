"""The list of reviews, and removing or restoring one."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.errors import TopsiftError
from topsift.web.access import enter
from topsift.web.failures import without_folders
from topsift.web.shelf import REMOVED
from topsift.web.site import Role, current_site


def home(request: HttpRequest) -> HttpResponse:
    site = current_site()
    roles = {name: site.role(request, name) for name in site.shelf.names()}
    context = {
        "reviews": [_summary(request, name, role) for name, role in roles.items() if role],
        "removed": [
            name for name in site.shelf.removed() if site.role(request, name) is Role.OWNER
        ],
        "folder": None if site.team else site.shelf.folder.resolve(),
        "removed_folder": REMOVED,
    }
    return render(request, "topsift/home.html", context)


def _summary(request: HttpRequest, name: str, role: Role) -> dict[str, Any]:
    summary = {"name": name, "removable": role is Role.OWNER and name != current_site().practice}
    try:
        visit = enter(request, name)
        return summary | {"title": visit.title, "status": visit.review.status()}
    except TopsiftError as error:
        return summary | {"title": name, "error": without_folders(error)}


def remove(request: HttpRequest, review: str) -> HttpResponse:
    site = current_site()
    if review == site.practice:
        raise TopsiftError("The demo goes by itself when Topsift stops.")
    site.shelf.remove(review)
    messages.success(
        request, "The review was removed. You can restore it at the foot of this page."
    )
    return redirect("home")


def restore(request: HttpRequest, review: str) -> HttpResponse:
    site = current_site()
    site.shelved(request, site.shelf.restore(review))
    messages.success(request, "The review is back, with all its decisions.")
    return redirect("home")
