import shutil

import pytest

from tests.support.reviews import counts, ids, screen
from topsift import Review
from topsift.review import BlindError, NotFoundError
from topsift.review.log import leases


def test_in_dual_mode_everyone_gets_each_record_once(pair):
    ana, ben = pair
    ahead = [record.id for record in screen(ana, 10)]
    assert (ana.status().waiting, ana.status().advice.screened) == (10, 0)
    assert [record.id for record in screen(ben, 10)] == ahead
    screen(ben)
    screen(ana)
    assert counts(ana) == (6, 24, 0, 0)
    assert [(p.name, p.decided) for p in ana.team.progress()] == [("ana", 30), ("ben", 30)]
    assert ana.methods().served["ranked"] == 30


def test_an_abandoned_record_returns_to_the_queue(review, monkeypatch):
    ana, ben = review.acting_as("ana"), review.acting_as("ben")
    held = ana.next()
    assert held.id not in [record.id for record in screen(ben)]
    monkeypatch.setattr(leases, "LEASE_SECONDS", -1)
    ana.next()
    assert [record.id for record in screen(ben)] == [held.id]
    assert ana.next() is None


def test_a_third_reviewer_is_not_given_a_record_that_two_hold(pair):
    ana, ben = pair
    assert ana.next().id == ben.next().id != ana.acting_as("cy").next().id


def everything_seen(review, folder):
    folder.mkdir()
    review.export(folder / "all.csv")
    review.export_log(folder / "log.csv")
    filters = [{"decision": d} for d in ("include", "exclude", "maybe", "unscreened", "conflict")]
    filters += [{"tag": "include"}, {"order": "rank"}, {"order": "recent"}, {}]
    return [
        [file.read_bytes() for file in sorted(folder.iterdir())],
        [review.browse(**options) for options in filters],
        [(review.explain(n), review.history(n)) for n in range(1, 9)],
        review.status(),
        review.tags(),
        review.second_look(),
        review.progress.curve(),
        review.prisma(),
        review.methods(),
        review.full_text.browse("include"),
        review.full_text.counts(),
        review.full_text.studies(),
        review.team.conflicts(),
        review.team.agreement("full_text"),
        review.rank(folder / "all.csv"),
    ]


def test_nothing_depends_on_what_a_colleague_decided_alone(pair, tmp_path):
    ana, ben = pair
    ana.team.set_mode("dual", "full_text")
    for record_id, verdict in [(1, "include"), (6, "include"), (2, "exclude"), (3, "exclude")]:
        ana.decide(record_id, verdict)
        ben.decide(record_id, verdict)
    ana.snapshot(tmp_path / "start")
    seen = []
    for verdict in ("include", "exclude"):
        with Review.open(shutil.copy(tmp_path / "start", tmp_path / verdict), "ben") as ben:
            for record_id in (4, 5, 11):
                ben.decide(record_id, verdict, verdict, note=verdict, tags=[verdict])
            ben.undo()
            ben.decide(1, verdict, verdict, stage="full_text", note=verdict)
            ben.next()
            ana = ben.acting_as("ana")
            seen.append(everything_seen(ana, tmp_path / f"seen {verdict}"))
            with pytest.raises(BlindError):
                ana.snapshot(tmp_path / "leak")
            with pytest.raises(BlindError):
                ana.team.resolve(4, "include")
    assert seen[0] == seen[1]


def test_unblinding_is_explicit_logged_and_personal(pair, tmp_path):
    ana, ben = pair
    ben.decide(1, "include", note="Clear")
    assert (ana.entry(1).votes, ana.team.hidden()) == ([], 1)
    with pytest.raises(BlindError):
        ana.team.set_mode("single")
    assert ana.team.mode() == "dual"
    ana.team.unblind()
    assert ana.entry(1).votes[0].verdict == "include"
    assert ana.entry(1).notes == {"ben": "Clear"}
    assert ben.team.blind
    ana.snapshot(tmp_path / "copy")
    ana.team.reblind()
    assert ana.entry(1).votes == []
    ana.team.set_mode("single", reveal=True)
    assert [event.reviewer for event in ben.methods().unblindings] == ["ana", "ana"]
    assert counts(ana)[0] == 1


def test_a_conflict_leans_to_inclusion_until_it_is_resolved(pair):
    ana, ben = pair
    for reviewer, verdict in [(ana, "include"), (ben, "exclude")]:
        reviewer.decide(1, verdict)
        reviewer.decide(2, "exclude")
    assert counts(ana) == (0, 1, 1, 28)
    assert ana.next().id in (6, 11, 16, 21, 26)
    assert ids(ana.team.conflicts()) == [1]
    resolution = ben.team.resolve(1, "include")
    assert counts(ana) == (1, 1, 0, 28)
    assert [vote.verdict for vote in ana.entry(1).votes] == ["include", "exclude"]
    assert (ana.team.agreement().conflicts, ana.team.agreement().resolved) == (0, 1)
    with pytest.raises(NotFoundError):
        ana.undo(resolution.id)
    ben.undo()
    assert ana.status().conflicts == 1


def test_different_reasons_at_full_text_are_a_conflict(pair):
    ana, ben = pair
    ana.team.set_mode("dual", "full_text")
    ana.decide(1, "include")
    ben.decide(1, "maybe")
    ana.decide(1, "exclude", "Children", stage="full_text")
    ben.decide(ben.next("full_text").id, "exclude", "No control", stage="full_text")
    assert ana.full_text.counts()["conflict"] == 1
    ana.team.resolve(1, "exclude", "Children", stage="full_text")
    assert ana.prisma().databases.excluded_reasons == {"Children": 1}


def test_kappa_is_cohens_on_the_blind_decisions(pair):
    from sklearn.metrics import cohen_kappa_score

    ana, ben = pair
    first = ["include"] * 8 + ["exclude"] * 12
    second = ["include"] * 5 + ["exclude"] * 14 + ["include"]
    for record_id, (a, b) in enumerate(zip(first, second, strict=True), 1):
        ana.decide(record_id, a)
        ben.decide(record_id, b)
    ben.decide(6, "include")
    ben.undo(ben.history(7)[-1].id)
    ben.decide(7, "include")
    agreement = ana.team.agreement()
    assert (agreement.compared, agreement.percent, agreement.conflicts) == (20, 80, 2)
    assert agreement.kappa == pytest.approx(cohen_kappa_score(first, second))


def test_a_pilot_waits_for_every_member(review):
    team = [review.acting_as(name) for name in ("ana", "ben", "cy")]
    review.team.set_members(["ana", "ben", "cy"])
    review.team.set_mode("pilot", size=6)
    samples = [[record.id for record in screen(member)] for member in team[:2]]
    assert samples[0] == samples[1]
    assert (review.status().waiting, team[0].team.hidden()) == (6, 6)
    assert len(screen(team[2], 5)) == review.status().screened == 5
    review.team.set_members(["ana", "ben"])
    assert review.team.agreement().compared == 5 * 3 + 1
    review.team.set_mode("dual")
    assert len(screen(team[0])) == 24
    assert review.methods().stages["abstract"].pilot == 6


def test_an_uploader_is_not_their_own_second_reviewer(review):
    review.decide(1, "include", note="Mine")
    ana = review.acting_as("ana")
    ana.team.set_members(["ana"])
    ana.team.adopt()
    with Review.open(review.path) as alone:
        assert alone.reviewer == "ana"
    ana.team.set_mode("dual")
    assert (ana.entry(1).mine, ana.entry(1).note, ana.team.members()) == (
        "include",
        "Mine",
        ["ana"],
    )
    assert ana.next().id != 1
    with Review.open(review.path) as nobody:
        assert nobody.entry(1).votes == []
