import pytest

from topsift import __version__
from topsift.recipes import RECIPES
from topsift.records import Screening
from topsift.reports.methods import MODELS
from topsift.reports.report import methods_text
from topsift.review import Review


def screen(review, verdicts):
    for verdict in verdicts:
        review.decide(review.next().id, verdict)


def says(review, *phrases, never=()):
    text = methods_text(review)
    assert [phrase for phrase in phrases if phrase not in text] == [], text
    assert [phrase for phrase in never if phrase in text] == [], text


@pytest.fixture
def team(review):
    review.team.set_mode("dual")
    return review.acting_as("ana"), review.acting_as("ben")


def test_every_recipe_has_a_description():
    assert set(MODELS) == set(RECIPES)


def test_an_empty_review_claims_nothing(tmp_path):
    with Review.create(tmp_path / "empty.topsift") as review:
        says(review, f"Topsift {__version__}", "No search", never=["screened", "rule"])


def test_an_unfinished_review_says_so(review):
    screen(review, ["include", "exclude", "maybe"])
    says(
        review,
        "One reviewer screened three records on title and abstract.",
        "linear support vector machine",
        "not finished, with nine records unread",
        "passed two records (1 marked as uncertain)",
        never=["stopped", "independently"],
    )


def test_a_stop_against_the_advice_says_so(review):
    screen(review, ["include", "exclude"])
    review.progress.finish()
    says(review, "10 records unread, although", "may have been missed", never=["on the advice"])


def test_reading_everything_needs_no_rule(review):
    screen(review, ["include"] + ["exclude"] * 11)
    says(review, "No record was left unread.", never=["stopping rule", "not finished"])


def test_an_audit_is_reported_whether_or_not_it_passed(review, papers):
    review.add_records(papers(60, 12), name="more.ris")
    review.configure(target=0.8)
    for record in range(1, 21):
        review.decide(record, "include")
    review.audit.start()
    screen(review, ["exclude"])
    says(review, "0 of 1 randomly drawn", "did not confirm the target")
    while not review.audit.result().passed:
        screen(review, ["exclude"])
    review.progress.finish()
    says(review, "on the evidence of an audit", "confirmed the target", never=["missed"])

    review.configure(target=0.99)
    says(review, "as Topsift then advised", "does not advise stopping", "did not confirm")


def test_an_update_is_told_apart_from_the_first_search(review, papers):
    screen(review, ["include", "exclude"])
    review.progress.finish()
    review.add_records(papers(6, 10), name="update.ris")
    says(
        review,
        "two duplicates were removed automatically, leaving 16.",
        "The first round held 12 records. Screening stopped",
        "A later search added four new records",
        "not finished, with four records unread",
    )


def test_imported_decisions_are_not_credited_to_a_reviewer_or_the_model(review, papers):
    screenings = {0: Screening("include"), 1: Screening("exclude")}
    review.add_records(papers(2, 12), name="old.csv", screenings=screenings)
    says(review, "two records were imported", never=["One reviewer", "active learning"])
    review.decide(1, "include")
    says(review, "picked one record by hand", "counting imported", never=["active learning"])


def test_dual_screening_reports_agreement_and_conflicts(team):
    ana, ben = team
    for record, verdicts in enumerate(["ii", "ii", "ee", "ee", "ee", "ee", "ie", "ei"], 1):
        for reviewer, verdict in zip(team, verdicts, strict=True):
            reviewer.decide(record, {"i": "include", "e": "exclude"}[verdict])
    ana.team.resolve(7, "include")
    ben.decide(9, "include")
    says(
        ana,
        "Two reviewers (ana, ben) screened eight records on title and abstract.",
        "Each of these records had at least two reviewers. Reviewers worked independently",
        "6 of 8 paired decisions (75.0%; Cohen's kappa 0.47)",
        "settled one conflict",
        "awaited for one conflict",
        "awaited on one record",
        never=["lifted"],
    )
    ana.team.unblind()
    says(ben, "until blinding was lifted", "may not be independent")


def test_sharing_the_work_is_not_called_independent_screening(review):
    ana, ben = review.acting_as("ana"), review.acting_as("ben")
    ana.decide(1, "exclude")
    ben.decide(2, "exclude")
    says(ana, "Each of these records had one reviewer.", never=["independently", "kappa"])
    ben.decide(1, "exclude")
    says(ana, "two reviewers judged 1 of them", never=["independently"])
