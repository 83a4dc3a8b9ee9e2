"""Hard cases for the stopping rule, built from the core reviews."""

import numpy as np

from benchmarks.peers import data_folder
from benchmarks.screening.reviews import suite, without_keywords
from benchmarks.screening.runs import features_of, run, run_in_order, stored
from topsift import read

LARGE = 50_000
# Each is padded with a search that holds nothing on its topic.
PADDED = ("Wallace_COPD", "Wallace_ProtonBeam", "CLEF2017_CD009185", "Nagtegaal_2019", "Hall_2012")


def _one_of_each(truth):
    return [truth.argmax(), truth.argmin()]


def _batch(truth):
    """Half a percent of the records, for scenarios in which the exact order matters little."""
    return max(1, len(truth) // 200)


@stored
def thinned(review):
    """All but 10 to 30 of the relevant records are removed, and so are the keywords."""
    records, truth = review.load()
    rng, runs = review.rng(), []
    for kept in (10, 15, 22, 30):
        if truth.sum() >= 1.5 * kept:
            keep = ~truth
            keep[rng.choice(np.flatnonzero(truth), kept, replace=False)] = True
            subset = without_keywords([records[row] for row in np.flatnonzero(keep)])
            features = features_of(review, subset)
            runs.append(run(review, features, truth[keep], _one_of_each(truth[keep])))
    return runs


@stored
def shuffled_labels(review):
    records, truth = review.load()
    features, rng = features_of(review, records), review.rng()
    shuffles = [rng.permutation(truth) for _ in range(3)]
    return [run(review, features, one, _one_of_each(one), batch=_batch(one)) for one in shuffles]


@stored
def random_order(review):
    truth, rng = review.load()[1], review.rng()
    return [run_in_order(review, rng.permutation(len(truth)), truth, truth, 0) for _ in range(20)]


def _with_second_cluster(review, irrelevant_each, name=None):
    """A sixth of the relevant records come from a review on another subject."""
    records, truth = review.load()
    medical = review.family not in ("Hall_2012", "Kitchenham_2010")
    name = name or ("Kitchenham_2010" if medical else "Wallace_COPD")
    others, other_truth = next(one for one in suite("core") if one.name == name).load()
    count = min(-(-truth.sum() // 5), other_truth.sum())
    added = np.append(
        np.flatnonzero(other_truth)[:count], np.flatnonzero(~other_truth)[: count * irrelevant_each]
    )
    features = features_of(review, without_keywords(records + [others[row] for row in added]))
    return [run(review, features, np.append(truth, other_truth[added]), review.priors(0))]


@stored
def second_cluster(review):
    return _with_second_cluster(review, 0)


@stored
def second_cluster_among_its_like(review):
    return _with_second_cluster(review, 5)


@stored
def second_cluster_from_any_subject(review):
    """As the last, but from a review drawn at random."""
    rng = review.rng()
    donors = [
        one
        for one in suite("core")
        if one.fold != review.fold and one.load()[1].sum() >= 40 and "Cohen" not in one.name
    ]
    return _with_second_cluster(review, 5, donors[rng.integers(len(donors))].name)


@stored
def erring_reviewer(review):
    """One decision in twenty is the opposite of the truth."""
    records, truth = review.load()
    verdicts = truth ^ (review.rng().random(len(truth)) < 0.05)
    features = features_of(review, records)
    return [run(review, features, truth, review.priors(0), verdicts, _batch(truth))]


@stored
def imported_labels(review):
    """A random 30% of the records arrive with their labels."""
    records, truth = review.load()
    imported = review.rng().permutation(len(truth))[: int(0.3 * len(truth))]
    return [run(review, features_of(review, records), truth, imported)]


@stored
def late_search(review):
    """A random 30% of the records are added once the rest are screened, and are judged alone."""
    records, truth = review.load()
    earlier = review.rng().permutation(len(truth))[: int(0.7 * len(truth))]
    return [run(review, features_of(review, records), truth, earlier).after_chosen()]


@stored
def half_without_keywords(review):
    records, truth = review.load()
    if not any(record.keywords for record in records):
        return []
    blanked = without_keywords(records, blanked_half(review))
    return [run(review, features_of(review, blanked), truth, review.priors(0))]


def blanked_half(review):
    return review.rng().random(len(review.load()[1])) < 0.5


@stored
def from_nothing(review):
    return _without_priors(review, "")


@stored
def from_the_question(review):
    return _without_priors(review, review.question)


def _without_priors(review, question):
    if not review.question:
        return []
    records, truth = review.load()
    return [run(review, features_of(review, records), truth, [], question=question)]


@stored
def large(review):
    """50,000 records, of which under 0.5% are relevant."""
    if review.name not in PADDED:
        return []
    records, truth = review.load()
    padding = read(data_folder() / "duplicates" / "srsr.csv.gz")[: LARGE - len(records)]
    features = features_of(review, records + padding)
    return [run(review, features, np.pad(truth, (0, len(padding))), review.priors(0), batch=20)]
