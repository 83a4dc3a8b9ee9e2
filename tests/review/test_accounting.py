"""Whatever reviewers do, the counts add up and no decision is lost."""

import random
from contextlib import suppress

import pytest

from tests.support.reviews import bare_copy, papers
from topsift import TopsiftError
from topsift.records import Screening
from topsift.review import ARMS, STAGES
from topsift.review.log import standings

POOL = papers(14)
POOL += [bare_copy(record) for record in POOL[:7]]


def act(review, rng):
    who = review.acting_as(rng.choice(["ana", "ana", "ben"]))
    known = [r.id for e in who.browse().entries for r in who.duplicates.copies(e.id).records] or [1]
    a, b = rng.choice(known), rng.choice(known)
    verdict = rng.choice(["include", "include", "exclude", "maybe"])
    last = rng.choice(["include", "exclude", "not_retrieved"])
    actions = [
        lambda: who.add_records(
            rng.sample(POOL, 3),
            arm=rng.choice(ARMS),
            screenings={0: Screening(verdict)} if rng.random() < 0.3 else {},
        ),
        *[lambda: who.decide(a, verdict)] * 4,
        *[lambda: who.decide(a, last, rng.choice("xy"), stage="full_text")] * 3,
        who.undo,
        lambda: who.duplicates.merge(a, b),
        lambda: who.duplicates.unmerge(a),
        lambda: who.duplicates.keep_apart(a, b),
        lambda: who.team.resolve(a, verdict),
        lambda: who.full_text.link([a, b]),
        lambda: who.searches.remove(rng.randrange(8)),
        lambda: who.team.set_mode(
            rng.choice(["single", "single", "dual", "pilot"]), rng.choice(STAGES), 2, reveal=True
        ),
        rng.choice([who.progress.finish, who.progress.reopen, who.audit.start]),
    ]
    try:
        rng.choice(actions)()
    except TopsiftError as error:
        assert "damaged" not in str(error)


def check(review):
    status, flow = review.status(), review.prisma()
    arms = flow.databases, flow.other
    for arm in arms:
        assert min(n for n in vars(arm).values() if isinstance(n, int)) >= 0
        assert arm.identified == arm.duplicates + arm.unread + arm.screened
        assert arm.screened == arm.in_progress + arm.excluded + arm.sought
        assert arm.sought == arm.not_retrieved + arm.awaiting + arm.assessed
        assert arm.assessed == sum(arm.excluded_reasons.values()) + arm.included
        assert arm.studies <= flow.reports

    def total(name):
        return sum(getattr(arm, name) for arm in arms)

    # The same numbers, counted one publication at a time.
    entries = review.browse(size=100).entries
    assert total("identified") == status.records == sum(entry.copies for entry in entries)
    assert total("publications") == status.publications == len(entries)
    assert total("duplicates") == sum(search.duplicates for search in flow.searches)
    assert total("unread") == sum(entry.state == "unscreened" for entry in entries)
    assert total("in_progress") == status.waiting + status.conflicts
    assert total("excluded") == status.excluded == sum(e.verdict == "exclude" for e in entries)
    assert total("sought") == sum(entry.full_text is not None for entry in entries)
    assert flow.reports == sum(e.full_text.verdict == "include" for e in entries if e.full_text)
    assert flow.studies == len(review.full_text.studies()) <= flow.reports
    assert status.included + status.excluded + status.maybe + status.unscreened == len(entries)


@pytest.mark.parametrize("seed", range(12))
def test_the_numbers_add_up_after_any_sequence(empty, seed):
    rng = random.Random(seed)
    empty.add_records(rng.sample(POOL, 6))
    for _ in range(50):
        act(empty, rng)
        check(empty)
    empty.methods()

    # What was kept up step by step is what the log gives when it is read from the start.
    before = empty.browse(size=100)
    with empty._handle.writing() as view:
        view.run("DELETE FROM standings")
        view.run("DELETE FROM votes")
        standings.refresh(view, view.column("SELECT id FROM publications"))
    assert empty.browse(size=100) == before


@pytest.mark.parametrize("seed", range(5))
def test_merging_and_unmerging_lose_no_decision(review, seed):
    rng = random.Random(seed)
    made = {n: rng.choice(["include", "exclude", "maybe"]) for n in rng.sample(range(1, 13), 8)}
    for record_id, verdict in made.items():
        review.decide(record_id, verdict)
    for _ in range(15):
        change = rng.choice([review.duplicates.merge] * 3 + [review.duplicates.keep_apart])
        with suppress(TopsiftError):
            change(rng.randint(1, 12), rng.randint(1, 12))
    for record_id in range(1, 13):
        review.duplicates.unmerge(record_id)
    assert {e.id: e.verdict for e in review.browse().entries if e.verdict} == made
    assert review.status().publications == 30
