"""Moving a whole review file to the server and back."""

from __future__ import annotations

from pathlib import PurePath

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from topsift.errors import FileError, TopsiftError
from topsift.review import SUFFIX, Review, copy_review
from topsift.web.access import Visit
from topsift.web.navigation import go_to
from topsift.web.site import current_site
from topsift.web.views.downloads import send_file


def upload(request: HttpRequest) -> HttpResponse:
    if (file := request.FILES.get("review")) is None:
        raise TopsiftError(f"Choose a review file. Its name ends in {SUFFIX}.")
    site = current_site()
    with site.shelf.draft() as checked:
        received = checked.with_name("received")
        with received.open("wb") as out:
            out.writelines(file.chunks())
        try:
            copy_review(received, checked)
            with Review.open(checked, request.user.username) as review:
                review.team.adopt()
        except FileError as error:
            raise FileError(file.name, error.cause) from error
        name = site.shelf.receive(checked, PurePath(file.name).stem)
    site.shelved(request, name)
    messages.success(request, "The review is on the server. Choose a mode and invite your team.")
    return go_to(request, reverse("team", args=[name]))


def download(request: HttpRequest, visit: Visit) -> HttpResponse:
    name = f"{visit.name}{SUFFIX}"
    return send_file(request, visit, name, lambda path, _: visit.review.snapshot(path))
