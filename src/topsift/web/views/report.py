"""The report, and the exports."""

from __future__ import annotations

from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from topsift.errors import TopsiftError
from topsift.web import inputs
from topsift.web.access import Visit
from topsift.web.jobs import Progress
from topsift.web.views.downloads import send_file

FORMATS = {
    "ris": "RIS, for reference managers",
    "csv": "CSV",
    "xlsx": "Excel",
    "bib": "BibTeX",
    "jsonl": "JSON Lines",
}
GROUPS = {
    "all": "All publications",
    "included": "Included",
    "maybe": "Maybe",
    "excluded": "Excluded",
    "unscreened": "Unread",
    "full-text": "Sent to full text",
    "final": "Included after full text",
}


def show(request: HttpRequest, visit: Visit) -> HttpResponse:
    return render(request, "topsift/report.html", {"formats": FORMATS, "groups": GROUPS})


def preview(request: HttpRequest, visit: Visit) -> HttpResponse:
    from topsift.reports.report import flow_svg, methods_text

    with visit.review.reading():
        context = {"flow": mark_safe(flow_svg(visit.review)), "methods": methods_text(visit.review)}
    return render(request, "topsift/parts/report_preview.html", context)


def document(request: HttpRequest, visit: Visit) -> HttpResponse:
    return _send_report(request, visit, "report.html")


def flow(request: HttpRequest, visit: Visit) -> HttpResponse:
    suffix = inputs.choice(request.GET, "format", ("svg", "png")) or "svg"
    return _send_report(request, visit, f"prisma.{suffix}")


def _send_report(request: HttpRequest, visit: Visit, ending: str) -> HttpResponse:
    def write(path: Path, progress: Progress) -> None:
        from topsift.reports.report import write_report

        write_report(visit.review, path)

    return send_file(request, visit, f"{visit.name}-{ending}", write)


def export(request: HttpRequest, visit: Visit) -> HttpResponse:
    suffix, group = request.GET.get("format", "csv"), request.GET.get("group", "all")
    if suffix not in FORMATS or group not in GROUPS:
        raise TopsiftError("Choose a format and a group of records from the lists.")

    def write(path: Path, progress: Progress) -> None:
        visit.review.export(path, group, progress=progress)

    return send_file(request, visit, f"{visit.name}-{group}.{suffix}", write)


def decision_log(request: HttpRequest, visit: Visit) -> HttpResponse:
    name = f"{visit.name}-decisions.csv"
    return send_file(request, visit, name, lambda path, _: visit.review.export_log(path))
