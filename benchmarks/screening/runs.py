"""Screening runs of the default recipe, out of fold, kept on disk so that work can resume."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

import topsift
from benchmarks.screening.fit_prior import fit_prior
from benchmarks.screening.reviews import STARTS, suite, without_keywords
from topsift import recipes
from topsift.features.default import default_features
from topsift.loop import Learner, screen
from topsift.stopping import History, Served

FOLDER = Path(__file__).parent.parent / ".results" / "screening"


@dataclass(frozen=True)
class Run:
    review: str
    fold: int
    level: str
    total: int
    # 1-based positions: of the truly relevant records, and of those that the reviewer included.
    found_at: list[int] = field(hash=False)
    included_at: list[int] = field(hash=False)
    chosen: int  # the first so many records were priors or imported
    # The relevant records' rows, in the order of `found_at`.
    found_rows: list[int] = field(hash=False, default_factory=list)

    def history(self, served=Served.RANKED):
        labels, how = np.zeros(self.total, np.int8), np.full(self.total, served, np.int8)
        labels[np.array(self.included_at, int) - 1] = 1
        how[: self.chosen] = Served.CHOSEN
        return History(self.total, labels, how)

    def after_chosen(self):
        """The run as if the chosen records were not part of it."""
        found, included = (
            [place - self.chosen for place in places if place > self.chosen]
            for places in (self.found_at, self.included_at)
        )
        total = self.total - self.chosen
        return replace(self, total=total, found_at=found, included_at=included, chosen=0)


def features_of(review, records):
    return default_features(records, prior=fit_prior(review.fold))


def run(review, features, truth, priors, verdicts=None, batch=1, question=""):
    """Screen until nothing relevant is left. `verdicts` are the reviewer's, if they err."""
    verdicts = truth if verdicts is None else verdicts
    learner = Learner.from_recipe(recipes.get("default"), features)
    learner.ask(question)
    order, wanted = [], truth | verdicts
    left = wanted.sum()
    for rows in screen(learner, lambda rows: verdicts[rows], np.array(priors, np.intp), batch):
        order.extend(rows)
        if not (left := left - wanted[rows].sum()):
            break
    return run_in_order(review, order, truth, verdicts, len(priors))


def run_in_order(review, order, truth, verdicts, chosen):
    found, included = ((np.flatnonzero(each[order]) + 1).tolist() for each in (truth, verdicts))
    rows = [int(order[place - 1]) for place in found]
    return Run(review.name, review.fold, review.level, len(truth), found, included, chosen, rows)


def stored(scenario):
    """Turn `scenario(review) -> runs` into a function of reviews that keeps each result."""

    def runs(reviews=None):
        for review in suite("core") if reviews is None else reviews:
            path = FOLDER / _ranker_digest() / scenario.__name__ / f"{review.name}.json"
            if not path.exists():
                text = json.dumps([asdict(one) for one in scenario(review)])
                path.parent.mkdir(parents=True, exist_ok=True)
                path.with_suffix(".part").write_text(text)
                path.with_suffix(".part").replace(path)
            yield from (Run(**fields) for fields in json.loads(path.read_text()))

    return lambda reviews=None: list(runs(reviews))


@cache
def _ranker_digest():
    source = Path(topsift.__file__).parent
    parts = (
        "features/default/*.py",
        "classifiers/warm_svm.py",
        "classifiers/dual_descent.py",
        "strategies/scouting.py",
        "loop.py",
    )
    files = [file for part in parts for file in sorted(source.glob(part))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _every_start(review, records):
    features, truth = features_of(review, records), review.load()[1]
    return [run(review, features, truth, review.priors(start)) for start in range(STARTS)]


@stored
def as_exported(review):
    return _every_start(review, review.load()[0])


@stored
def keywords_blanked(review):
    records = review.load()[0]
    if not any(record.keywords for record in records):
        return as_exported([review])
    return _every_start(review, without_keywords(records))


def of_peer(reviews=None):
    """ASReview's runs, from the same priors."""
    return [
        Run(review.name, review.fold, review.level, one["records"], *[one["found_at"]] * 2, 2)
        for review in reviews or suite("core")
        for one in review.peer_runs()
    ]
