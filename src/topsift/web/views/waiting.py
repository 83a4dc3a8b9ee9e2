"""The page that stands in for another while long work is done."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from topsift.web.access import Visit, own_jobs
from topsift.web.jobs import PREPARING, Job
from topsift.web.navigation import from_script, go_to


def wait_page(request: HttpRequest, job: Job) -> HttpResponse | None:
    """The job's progress, which reloads the page when it ends; None if it has succeeded."""
    if job.succeeds_shortly():
        return None
    if from_script(request):  # which asked for a part of the page
        return go_to(request, request.get_full_path())
    return render(request, "topsift/waiting.html", {"job": job})


def ranking_page(request: HttpRequest, visit: Visit) -> HttpResponse | None:
    """Progress towards the first ranking; None once there is one."""
    return None if visit.review.ready else wait_page(request, prepare(visit))


def indexing_page(request: HttpRequest, visit: Visit, text: str) -> HttpResponse | None:
    """Progress towards the search index; None if there is no need."""
    if not text or visit.review.searchable:
        return None
    return wait_page(request, prepare(visit))


def prepare(visit: Visit) -> Job:
    return visit.jobs.ensure(PREPARING, visit.review.prepare)


def poll(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    return _state(request, visit.jobs.get(job))


def poll_own(request: HttpRequest, job: str) -> HttpResponse:
    return _state(request, own_jobs(request).get(job))


def _state(request: HttpRequest, job: Job | None) -> HttpResponse:
    # Waiting here lets the page move on the moment that the work ends.
    if job is None or job.succeeds_shortly():
        return HttpResponseClientRefresh()
    return render(request, "topsift/parts/job.html", {"job": job})
