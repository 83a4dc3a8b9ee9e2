"""The queue of records on which reviewers disagree."""

from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.errors import TopsiftError
from topsift.review import Entry, Standing
from topsift.web import inputs
from topsift.web.access import Visit
from topsift.web.team.members import STAGES

OUTCOMES = {
    "abstract": {"include": "Include", "exclude": "Exclude"},
    "full_text": {"include": "Include", "exclude": "Exclude", "not_retrieved": "Not retrieved"},
}


def conflicts(request: HttpRequest, visit: Visit) -> HttpResponse:
    """One conflict a page, so that a meeting can work through them in turn."""
    stage = inputs.choice(request.GET, "stage", STAGES) or "abstract"
    team = visit.review.team
    with visit.review.reading():
        counts = {key: team.agreement(key).conflicts for key in STAGES}
        number = min(inputs.page_number(request.GET), max(counts[stage], 1))
        page = team.conflicts(stage, page=number, size=1)
    context = {
        "stage": stage,
        "stages": [(key, name, counts[key]) for key, name in STAGES.items()],
        "page": page,
        "outcomes": OUTCOMES[stage],
        "protocol": visit.review.protocol,
    }
    for entry in page.entries:
        votes = _standing(entry, stage).votes
        views = [(vote, entry.notes.get(vote.reviewer, "")) for vote in votes]
        context |= {"entry": entry, "views": views}
    return render(request, "team/conflicts.html", context)


def resolve(request: HttpRequest, visit: Visit, record: int) -> HttpResponse:
    stage = inputs.required_choice(request.POST, "stage", STAGES)
    verdict = inputs.required_choice(request.POST, "verdict", OUTCOMES[stage])
    entry = visit.review.entry(record)
    if _standing(entry, stage).state != "conflict":
        raise TopsiftError("That record is not in conflict any more, so nothing was changed.")
    # The resolver may have been one of its reviewers, with a note of their own to keep.
    how = inputs.text(request.POST, "note")
    visit.review.team.resolve(
        record,
        verdict,
        inputs.reason(request.POST, verdict),
        stage=stage,
        note=f"{entry.note}\n\nResolution: {how}".strip() if how else None,
    )
    messages.success(request, f"Resolved as “{OUTCOMES[stage][verdict]}”: {entry.record.title}")
    number = inputs.page_number(request.POST)
    return redirect(f"{visit.url('conflicts')}?stage={stage}&page={number}")


def _standing(entry: Entry, stage: str) -> Standing:
    return entry if stage == "abstract" else entry.full_text or Standing()
