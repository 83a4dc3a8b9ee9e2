"""Where the browser goes after a form."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect


def from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """Load a whole page, even if a script sent the form."""
    return HttpResponseClientRedirect(address) if from_script(request) else redirect(address)


def previous_page(request: HttpRequest) -> str | None:
    """The page of this app from which a form was sent."""
    page = request.headers.get("Referer")
    return page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else None


def back(request: HttpRequest, fallback: str) -> HttpResponse:
    return redirect(previous_page(request) or fallback)
