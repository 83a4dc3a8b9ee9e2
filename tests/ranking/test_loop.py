import numpy as np
import pytest

from topsift import read_labelled, recipes, simulate
from topsift.arrays import EXCLUDED, INCLUDED, MAYBE, UNSEEN
from topsift.loop import Learner
from topsift.review.demo import labelled_records
from topsift.strategies.scouting import DRY_EXCLUSIONS

RECORDS, TRUTH = labelled_records()
TRUTH = np.array(TRUTH)
RELEVANT, IRRELEVANT = np.flatnonzero(TRUTH), np.flatnonzero(~TRUTH)


@pytest.fixture(scope="module")
def features():
    return recipes.get("default").features(RECORDS)


@pytest.fixture
def learner(features):
    return Learner.from_recipe(recipes.get("default"), features)


def test_the_question_alone_brings_relevant_records_first(learner):
    learner.ask(" ".join(RECORDS[row].title for row in RELEVANT[:3]))
    assert TRUTH[learner.choose(10)].mean() >= 0.5


def test_the_question_still_counts_once_both_classes_are_known(learner):
    learner.teach([RELEVANT[0], IRRELEVANT[0]], [INCLUDED, EXCLUDED])
    last = learner.choose(len(TRUTH))[-20]
    learner.ask(f"{RECORDS[last].title} {RECORDS[last].abstract}")
    assert last in learner.choose(30)


def test_inclusions_alone_bring_their_like(learner):
    learner.teach(RELEVANT[:3], INCLUDED)
    assert TRUTH[learner.choose(10)].mean() >= 0.5


def test_exclusions_alone_lead_away_from_their_like(learner, features):
    learner.teach(IRRELEVANT[:1], EXCLUDED)
    likeness = (features.matrix @ features.matrix[IRRELEVANT[:1]].T).toarray()[:, 0]
    assert likeness[learner.choose(20)].mean() < likeness.mean()


def test_with_nothing_to_go_on_the_sample_spans_the_search(learner):
    assert np.ptp(learner.choose(20)) > len(TRUTH) / 2


def test_a_maybe_teaches_nothing_and_is_not_offered_again(learner):
    learner.teach([RELEVANT[0], IRRELEVANT[0]], [INCLUDED, EXCLUDED])
    before, (best,) = learner.scores(), learner.choose()
    learner.teach([best], MAYBE)
    assert learner.scores() == pytest.approx(before, abs=0.01)
    assert best not in learner.choose(len(TRUTH))
    learner.teach([best], UNSEEN)
    assert best in learner.choose(2)


def test_held_out_scores_expose_a_slip(learner):
    learner.teach(np.arange(len(TRUTH)), TRUTH)
    learner.teach(RELEVANT[:1], EXCLUDED)
    excluded = np.flatnonzero(learner.labels == EXCLUDED)
    assert RELEVANT[0] in excluded[np.argsort(-learner.held_out_scores()[excluded])[:15]]


def test_an_explanation_names_the_records_own_words(learner):
    learner.teach(np.arange(100), TRUTH[:100])
    row = RELEVANT[-1]
    record = RECORDS[row]
    text = " ".join([record.title, record.abstract, *record.keywords, *record.publication_types])
    pulls = learner.explain(row, record)
    assert pulls[0][1] > 0
    assert all(word.split()[0] in text.casefold() for word, _ in pulls)
    shown = {word for row in range(100) for word, _ in learner.explain(row, RECORDS[row])}
    assert not shown & {"to", "with", "were", "a"}


def test_a_dry_ranking_visits_every_neighbourhood(learner, features):
    learner.teach(RELEVANT, INCLUDED)
    learner.teach(learner.choose(DRY_EXCLUSIONS), EXCLUDED)
    untouched = set(features.neighbourhoods) - set(features.neighbourhoods[learner.labels >= 0])
    assert len(untouched) > 3
    assert set(features.neighbourhoods[learner.choose(len(untouched))]) == untouched


def test_scouting_finds_a_second_cluster_that_the_ranking_alone_misses(data, monkeypatch):
    records, truth = read_labelled(data / "reviews" / "Jeyaraman_2020.csv.gz")
    others = zip(*read_labelled(data / "reviews" / "Kitchenham_2010.csv.gz"), strict=True)
    cluster = [record for record, relevant in others if relevant][:20]
    review = (records + cluster, truth + [True] * len(cluster))
    priors = [truth.index(True), truth.index(False)]
    assert simulate(*review, priors=priors).recall_at_stop >= 0.95
    monkeypatch.setattr("topsift.loop.DRY_EXCLUSIONS", len(records))
    assert simulate(*review, priors=priors).recall_at_stop < 0.85
