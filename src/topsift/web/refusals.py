"""How the app says no: a page for people, one line for the page's scripts."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from topsift.web.failures import OWN_ERROR
from topsift.web.navigation import from_script


def refuse(request: HttpRequest, status: int, heading: str, cause: str) -> HttpResponse:
    if from_script(request):
        return HttpResponse(cause, status=status, content_type="text/plain; charset=utf-8")
    context = {"heading": heading, "cause": cause}
    return render(request, "topsift/refusal.html", context, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = "This page is out of date or came from another site. Reload it and try again."
    return refuse(request, 403, "Nothing was changed", cause)


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    cause = "Topsift could not understand this request, or does not answer at this address."
    return HttpResponse(cause, status=400, content_type="text/plain; charset=utf-8")


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(request, 403, "Not allowed", "Your role does not allow this.")


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(request, 404, "Not found", "There is nothing at this address.")


def failure(request: HttpRequest) -> HttpResponse:
    return refuse(request, 500, "Something went wrong", OWN_ERROR)
