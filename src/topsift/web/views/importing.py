"""Adding search exports from the page, and the questions that a file may raise."""

from __future__ import annotations

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.errors import TopsiftError
from topsift.web import inputs
from topsift.web.access import Visit
from topsift.web.jobs import IMPORTING, Jobs, Progress
from topsift.web.navigation import go_to
from topsift.web.site import current_site
from topsift.web.uploads import SentFile, Upload
from topsift.web.views.waiting import prepare, wait_page


def upload(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.name == current_site().practice:
        raise TopsiftError("The demo is not kept. Start a review of your own for these files.")
    if not (files := request.FILES.getlist("files")):
        raise TopsiftError("Choose at least one file.")
    sent = Upload(files)
    return _start(request, visit, sent, sent.files)


def _start(request: HttpRequest, visit: Visit, sent: Upload, files: list[SentFile]) -> HttpResponse:
    def work(progress: Progress) -> Upload:
        sent.add_to(visit.review, files, progress)
        if sent.imported:
            prepare(visit)  # while the summary is being read
        return sent

    return go_to(request, visit.url("importing", job=visit.jobs.start(IMPORTING, work).id))


def show(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    found = visit.jobs.get(job)
    if found is None or found.title != IMPORTING:  # from before a restart
        return redirect(visit.url("searches"))
    if waiting := wait_page(request, found):
        return waiting
    context = {
        "upload": found.result,
        "answer_address": visit.url("answer_import", job=job),
        "possible": visit.review.duplicates.doubtful(size=1).total,
        "protocol": visit.review.protocol,
    }
    return render(request, "topsift/imported.html", context)


def answer(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    sent, file = take_answer(request, visit.jobs, job)
    if file is None:
        return redirect(visit.url("importing", job=job))
    return _start(request, visit, sent, [file])


def take_answer(request: HttpRequest, jobs: Jobs, job: str) -> tuple[Upload, SentFile | None]:
    """A job's upload, and the file to import again now that its columns or decisions are known.

    There is no file if the question has been answered already.
    """
    form, found = request.POST, jobs.get(job)
    sent = found.result if found else None
    if not isinstance(sent, Upload):
        raise Http404
    if (position := inputs.number(form, "file")) >= len(sent.files):
        raise Http404
    file = sent.files[position]
    if decisions := inputs.choice(form, "decisions", file.decision_columns):
        file.decisions, file.header = decisions, []
    elif file.header:
        mapped = {name: form[name] for name in sent.fields if form.get(name)}
        file.columns = (file.columns or {}) | mapped if file.summary else mapped
    else:
        return sent, None
    return sent, file
