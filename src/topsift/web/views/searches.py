"""Add search exports to a review, and describe each search for PRISMA."""

from __future__ import annotations

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.errors import TopsiftError
from topsift.web import inputs
from topsift.web.access import Visit, current_site
from topsift.web.jobs import Progress
from topsift.web.uploads import SentFile, Upload
from topsift.web.views.waiting import find_job, prepare, wait_page

ARMS = {
    "databases": "Database",
    "registers": "Register",
    "citations": "Citation searching",
    "other": "Other method",
}


def show(request: HttpRequest, visit: Visit) -> HttpResponse:
    context = {"searches": visit.review.searches.all(), "arms": ARMS}
    return render(request, "topsift/searches.html", context)


def upload(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.name == current_site().practice:
        raise TopsiftError("The demo is not kept. Start a review of your own for these files.")
    if not request.FILES.getlist("files"):
        raise TopsiftError("Choose at least one file.")
    sent = Upload(request.FILES.getlist("files"))
    return _start(visit, sent, sent.files)


def _start(visit: Visit, sent: Upload, files: list[SentFile]) -> HttpResponse:
    def work(progress: Progress) -> Upload:
        sent.add_to(visit.review, files, progress)
        if sent.imported:
            prepare(visit)  # while the summary is being read
        return sent

    job = visit.jobs.start("Importing", work)
    return redirect(visit.url("importing", job=job.id))


def importing(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    from topsift.formats import MAPPABLE

    found = visit.jobs.get(job)
    if found is None:  # from before a restart
        return redirect(visit.url("searches"))
    if waiting := wait_page(request, found):
        return waiting
    context = {
        "job": found,
        "upload": found.result,
        "possible": visit.review.duplicates.doubtful(size=1).total,
        "fields": {name: _field_label(name) for name in MAPPABLE},
        "protocol": visit.review.protocol,
    }
    return render(request, "topsift/imported.html", context)


def _field_label(name: str) -> str:
    return {"doi": "DOI", "pmid": "PubMed ID", "url": "URL"}.get(
        name, name.replace("_", " ").capitalize()
    )


def answer(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    """Import one file again, with its columns mapped or its decisions confirmed."""
    from topsift.formats import MAPPABLE

    form, sent = request.POST, find_job(visit, job).result
    position = inputs.number(form, "file")
    if not isinstance(sent, Upload) or position >= len(sent.files):
        raise Http404
    file = sent.files[position]
    if decisions := inputs.choice(form, "decisions", file.decision_columns):
        file.decisions, file.header = decisions, []
    elif file.header:
        mapped = {name: form[name] for name in MAPPABLE if form.get(name)}
        file.columns = (file.columns or {}) | mapped if file.summary else mapped
    else:  # answered already
        return redirect(visit.url("importing", job=job))
    return _start(visit, sent, [file])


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
