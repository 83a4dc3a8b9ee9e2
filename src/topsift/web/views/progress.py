"""Stopping: the advice, the audit, and finishing or reopening the screening."""

from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.stopping import TARGETS
from topsift.web import inputs
from topsift.web.access import Visit

PERCENTS = [round(100 * target) for target in TARGETS]


def show(request: HttpRequest, visit: Visit) -> HttpResponse:
    review = visit.review
    status, audit = review.status(), review.audit.result()
    held_back = review.progress.held_back()
    context = {
        "status": status,
        "supported": status.can_stop or not status.unscreened or (audit and audit.passed),
        "target": round(100 * review.protocol.target),
        "targets": PERCENTS,
        "rounds": review.progress.rounds(),
        "diagnostics": review.progress.diagnostics(),
        "held_back": held_back,
        "not_reached": sum(paper.found_at is None for paper in held_back),
        "audit": audit,
        "auditing": review.audit.active,
        "audit_size": review.audit.size(),
    }
    return render(request, "topsift/progress.html", context)


def advice(request: HttpRequest, visit: Visit) -> HttpResponse:
    return render(request, "topsift/parts/advice.html", {"status": visit.review.status()})


def curve(request: HttpRequest, visit: Visit) -> HttpResponse:
    from topsift.reports.report import recall_curve

    return HttpResponse(recall_curve(visit.review).svg())


def set_target(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.configure(target=inputs.number(request.POST, "target") / 100)
    return redirect(visit.url("progress"))


def finish(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.progress.finish()
    return redirect(visit.url("progress"))


def reopen(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.progress.reopen(everything=bool(request.POST.get("everything")))
    messages.success(request, "Screening is open again.")
    return redirect(visit.url("progress"))


def start_audit(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.audit.start()
    return redirect(visit.url("screen"))


def stop_audit(request: HttpRequest, visit: Visit) -> HttpResponse:
    visit.review.audit.stop()
    return redirect(visit.url("progress"))
