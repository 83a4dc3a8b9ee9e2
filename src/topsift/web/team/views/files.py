"""Moving a whole review file to the server and back."""

from __future__ import annotations

import tempfile
from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from topsift.errors import FileError, TopsiftError
from topsift.review import SUFFIX, Review, copy_review
from topsift.web.access import Visit, current_site
from topsift.web.team import members
from topsift.web.views.report import send_file


def upload(request: HttpRequest) -> HttpResponse:
    if (file := request.FILES.get("review")) is None:
        raise TopsiftError(f"Choose a review file. Its name ends in {SUFFIX}.")
    shelf = current_site().shelf
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=shelf.folder) as scratch:
        received, checked = Path(scratch, "received"), Path(scratch, f"checked{SUFFIX}")
        with received.open("wb") as out:
            out.writelines(file.chunks())
        try:
            copy_review(received, checked)
            with Review.open(checked, request.user.username) as review:
                review.team.adopt()
        except FileError as error:
            raise FileError(file.name, error.cause) from error
        name = shelf.receive(checked, Path(file.name).stem)
    members.found_team(name, request.user)
    messages.success(request, "The review is on the server. Choose a mode and invite your team.")
    return redirect("team", review=name)


def download(request: HttpRequest, visit: Visit) -> HttpResponse:
    return send_file(f"{visit.name}{SUFFIX}", visit.review.snapshot)
