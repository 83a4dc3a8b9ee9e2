"""The report, and everything that can be downloaded."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from topsift.errors import TopsiftError
from topsift.web import inputs
from topsift.web.access import Visit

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
    from topsift.reports.report import write_report

    return send_file(f"{visit.name}-report.html", lambda path: write_report(visit.review, path))


def flow(request: HttpRequest, visit: Visit) -> HttpResponse:
    from topsift.reports.report import write_report

    suffix = inputs.choice(request.GET, "format", ("svg", "png")) or "svg"
    return send_file(f"{visit.name}-prisma.{suffix}", lambda path: write_report(visit.review, path))


def export(request: HttpRequest, visit: Visit) -> HttpResponse:
    suffix, group = request.GET.get("format", "csv"), request.GET.get("group", "all")
    if suffix not in FORMATS or group not in GROUPS:
        raise TopsiftError("Choose a format and a group of records from the lists.")
    name = f"{visit.name}-{group}.{suffix}"
    return send_file(name, lambda path: visit.review.export(path, group))


def decision_log(request: HttpRequest, visit: Visit) -> HttpResponse:
    return send_file(f"{visit.name}-decisions.csv", visit.review.export_log)


def send_file(name: str, write: Callable[[Path], object]) -> FileResponse:
    # Sent from a nameless copy, which disappears once closed, on every system.
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with tempfile.TemporaryDirectory(prefix="topsift-") as folder:
        path = Path(folder, "download" + Path(name).suffix)
        write(path)
        with path.open("rb") as written:
            shutil.copyfileobj(written, copy)
    copy.seek(0)
    return FileResponse(copy, as_attachment=True, filename=name)
