"""The page that stands in for another while long work is done."""

from __future__ import annotations

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from topsift.web.access import Visit
from topsift.web.jobs import PREPARING, Job

BRIEF = 0.1  # seconds: work that ends sooner needs no progress bar


def wait_page(request: HttpRequest, job: Job) -> HttpResponse | None:
    """The job's progress, which reloads the page when it ends; None if it has succeeded."""
    if job.finished.wait(BRIEF) and not job.error:
        return None
    return render(request, "topsift/waiting.html", {"job": job})


def ranking_page(request: HttpRequest, visit: Visit) -> HttpResponse | None:
    """Progress towards the first ranking; None once there is one."""
    return None if visit.review.ready else wait_page(request, prepare(visit))


def indexing_page(request: HttpRequest, visit: Visit, text: str) -> HttpResponse | None:
    """Progress towards the search index; None if there is no need, or no whole page."""
    if request.htmx or not text or visit.review.searchable:
        return None
    return wait_page(request, prepare(visit))


def prepare(visit: Visit) -> Job:
    return visit.jobs.ensure(PREPARING, visit.review.prepare)


def find_job(visit: Visit, job_id: str) -> Job:
    job = visit.jobs.get(job_id)
    if job is None:
        raise Http404
    return job


def poll(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    found = visit.jobs.get(job)
    # Waiting here lets the page move on the moment that the work ends.
    if found is None or (found.finished.wait(BRIEF) and not found.error):
        return HttpResponseClientRefresh()
    return render(request, "topsift/parts/job.html", {"job": found})
