"""A review file from any release opens whole.

Beside each file is what that release read from it. Neither may ever be made anew.
"""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.support.reviews import papers
from topsift.review import Review, copy_review
from topsift.review.storage import schema

VERSIONS = range(1, len(schema.MIGRATIONS) + 1)


def contents(review):
    """What people put into a review, and what follows from it without a model."""
    found = {
        "protocol": review.protocol,
        "searches": review.searches.all(),
        "entries": review.browse(size=100).entries,
        "matches": [entry.id for entry in review.browse("acupuncture", order="title").entries],
        "merged": [group.records for group in review.duplicates.merged().entries],
        "doubtful": [
            (pair.left.id, pair.right.id) for pair in review.duplicates.doubtful().entries
        ],
        "log": list(review.log()),
        "events": review.team.events(),
        "team": [review.team.members(), review.team.mode(), review.team.mode("full_text")],
        "agreement": review.team.agreement(),
        "held_back": [(one.record.id, one.found_at) for one in review.progress.held_back()],
        "rounds": [(one.publications, one.finished) for one in review.progress.rounds()],
        "audit": [review.audit.active, review.audit.result().read],
        "topics": review.topics.all(),
        "prisma": review.prisma(),
    }
    return json.loads(json.dumps(found, default=asdict))


def as_known_then(now, then):
    """Without the fields that later releases have added."""
    if isinstance(then, dict) and then:
        return {key: as_known_then(now[key], then[key]) for key in then}
    if isinstance(then, list):
        return [as_known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.fixture(params=VERSIONS)
def original(request):
    return Path(__file__).with_name("formats") / f"version-{request.param}.topsift"


def test_everything_reads_as_it_did(original, tmp_path):
    then = json.loads(original.with_suffix(".json").read_text(encoding="utf-8"))
    with Review.open(shutil.copy(original, tmp_path), "ana") as review:
        assert as_known_then(contents(review), then) == then


def test_work_goes_on(original, tmp_path):
    path = shutil.copy(original, tmp_path)
    with Review.open(path, "ana") as review:
        before = review.status()
        review.decide(review.next().id, "exclude")
        review.add_records(papers(3, start=100))
    copy_review(path, tmp_path / "copy.topsift")
    with Review.open(tmp_path / "copy.topsift", "ana") as copy:
        assert (copy.status().mine, copy.status().records) == (before.mine + 1, before.records + 3)
