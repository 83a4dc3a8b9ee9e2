"""The map of a search's themes, and how far each has been screened."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from topsift.web.access import Visit
from topsift.web.views.waiting import wait_page

if TYPE_CHECKING:
    from topsift.review import Topic

SIDE = 600  # of the map, in its own units
LETTER, LINE = 0.56, 1.2  # the room that text needs, as shares of its size


def topics(request: HttpRequest, visit: Visit) -> HttpResponse:
    review = visit.review
    if not review.topics.built:
        job = visit.jobs.ensure("Finding the topics of this search", review.topics.build)
        if waiting := wait_page(request, job):
            return waiting
    found = sorted(review.topics.all(), key=_screened_share)
    context = {"bubbles": [_bubble(topic) for topic in found], "side": SIDE}
    return render(request, "topsift/topics.html", context)


def _screened_share(topic: Topic) -> float:
    return topic.screened / max(topic.publications, 1)


def _bubble(topic: Topic) -> dict[str, Any]:
    """A circle whose rim fills up as its topic is screened, with as much of its name as fits."""
    x, y, radius = topic.x * SIDE, topic.y * SIDE, max(topic.radius * SIDE - 3, 4)
    size = round(min(max(radius / 4, 12), 18))
    width, rows = max(int(1.7 * radius / (LETTER * size)), 4), max(int(radius / size), 1)
    lines: list[str] = []
    for term in topic.label.split(", "):
        words = [word if len(word) <= width else word[: width - 1] + "…" for word in term.split()]
        wrapped = textwrap.wrap(" ".join(words), width)
        if not lines or len(lines) + len(wrapped) <= min(rows, 3):
            lines += wrapped[:rows]
    top = y - LINE * size * (len(lines) - 1) / 2
    return {
        "topic": topic,
        "x": round(x),
        "y": round(y),
        "radius": round(radius),
        "size": size,
        "lines": [(round(top + LINE * size * row), line) for row, line in enumerate(lines)],
        "screened": round(100 * _screened_share(topic), 1),
        "included": round(100 * topic.included / max(topic.publications, 1), 1),
    }
