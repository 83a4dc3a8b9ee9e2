"""A review's report and its parts. Each shows only what the review's reviewer may see."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from topsift.errors import FileError, StrPath
from topsift.formats.output import atomic_write
from topsift.reports import diagram
from topsift.reports.document import CSP, document
from topsift.reports.flow import chart
from topsift.reports.methods import paragraph
from topsift.reports.recall import RecallCurve

if TYPE_CHECKING:
    from topsift.review import Review

__all__ = [
    "CSP",
    "flow_image",
    "flow_svg",
    "methods_text",
    "recall_curve",
    "report_html",
    "write_report",
]


def report_html(review: Review) -> str:
    """The whole report. To show it from a server, send `CSP` as its content security policy."""
    with review.reading():
        facts, flow, curve = review.methods(), review.prisma(), recall_curve(review)
    return document(facts.protocol.title or review.path.stem, facts, flow, curve)


def methods_text(review: Review) -> str:
    with review.reading():
        return paragraph(review.methods(), review.prisma())


def flow_svg(review: Review) -> str:
    """The PRISMA flow diagram, to put inside a page."""
    return diagram.svg(chart(review.prisma()))


def flow_image(review: Review, kind: str) -> bytes:
    """The PRISMA flow diagram as an "svg", "png" or "pdf" file."""
    return diagram.image(chart(review.prisma()), kind)


def recall_curve(review: Review) -> RecallCurve:
    with review.reading():
        curve, advice = review.progress.curve(), review.progress.advice()
    # After a late search the advice speaks for the new records only, and the curve for them all.
    whole = advice.screened + advice.unread == curve.total
    left = advice.left if whole and (advice.estimated or advice.can_stop) else None
    return RecallCurve(curve.found_at, curve.screened, curve.total, left=left)


def write_report(review: Review, path: StrPath) -> None:
    """Write the report (.html) or its flow diagram alone (.svg, .png)."""
    suffix = Path(path).suffix.lower()
    if suffix in (".html", ".htm"):
        content = report_html(review).encode()
    elif suffix in (".svg", ".png"):
        content = flow_image(review, suffix[1:])
    else:
        raise FileError(
            path,
            "the name must end in .html for the report (print that for a PDF),"
            " or in .svg or .png for its flow diagram",
        )
    review.check_output(path)
    with atomic_write(path, binary=True) as file:
        file.write(content)
