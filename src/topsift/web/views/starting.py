"""Starting a review. One that begins with files exists only once one of them has been read."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePath

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from topsift.review import Review
from topsift.web import inputs
from topsift.web.access import enter, own_jobs
from topsift.web.jobs import IMPORTING, Progress
from topsift.web.navigation import go_to
from topsift.web.site import current_site
from topsift.web.uploads import SentFile, Upload
from topsift.web.views.importing import take_answer
from topsift.web.views.waiting import prepare, wait_page

TITLE_LENGTH = 200


def create(request: HttpRequest) -> HttpResponse:
    title = inputs.text(request.POST, "title")
    if files := request.FILES.getlist("files"):
        sent = Upload(files, title)
        return _start(request, sent, sent.files)
    name = _make(request, title or "Untitled review", fill=lambda review: True)
    return go_to(request, reverse("searches", args=[name]))


def _make(request: HttpRequest, title: str, fill: Callable[[Review], bool]) -> str:
    """Returns the new review's name, or nothing if `fill` says that it is not worth keeping."""
    site = current_site()
    with site.shelf.draft() as draft:
        with Review.create(draft, site.reviewer(request)) as review:
            review.configure(title=title)
            site.set_up(review)
            if not fill(review):
                return ""
        name = site.shelf.receive(draft, title)
    site.shelved(request, name)
    return name


def _start(request: HttpRequest, sent: Upload, files: list[SentFile]) -> HttpResponse:
    def work(progress: Progress) -> Upload:
        def fill(review: Review) -> bool:
            sent.add_to(review, files, progress)
            return bool(sent.imported)

        title = sent.title or PurePath(files[0].name).stem[:TITLE_LENGTH]
        sent.started = _make(request, title, fill)
        return sent

    return go_to(request, reverse("starting", args=[own_jobs(request).start(IMPORTING, work).id]))


def show(request: HttpRequest, job: str) -> HttpResponse:
    found = own_jobs(request).get(job)
    if found is None:  # from before a restart
        return redirect("home")
    if waiting := wait_page(request, found):
        return waiting
    sent: Upload = found.result
    if not sent.started:
        context = {"upload": sent, "answer_address": reverse("answer_start", args=[job])}
        return render(request, "topsift/not_started.html", context)
    visit = enter(request, sent.started)
    visit.jobs.keep(found)
    prepare(visit)
    return redirect(visit.url("importing", job=job))


def answer(request: HttpRequest, job: str) -> HttpResponse:
    sent, file = take_answer(request, own_jobs(request), job)
    if file is None or sent.started:
        return redirect("starting", job=job)
    return _start(request, sent, [file])
