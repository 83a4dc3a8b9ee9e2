"""The labelled reviews, ASReview's runs on them, and the folds for cross-validation."""

import csv
import json
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from benchmarks.peers import data_folder
from topsift.formats import read_labelled

FOLDS = 8
STARTS = 3
# Reviews that share a topic or records always share a fold.
RELATED = {
    "Chou_2004": "Cohen_SkeletalMuscleRelaxants",
    "Nelson_2002": "Cohen_Estrogens",
    "Radjenovic_2013": "Hall_2012",
    "Wahono_2015_no2009": "Hall_2012",
    "MT_Appenzeller-Herzog_2020_DE": "Appenzeller-Herzog_2020",
    "MT_Appenzeller-Herzog_2020_TR": "Appenzeller-Herzog_2020",
    "CLEF2017_CD010386": "CLEF2017_CD010632",
    "CLEF2017_CD010633": "CLEF2017_CD010632",
    "Muthu_2022": "Jeyaraman_2020",
}


@dataclass(frozen=True)
class Labelled:
    name: str
    suite: str
    level: str
    question: str
    fold: int

    def load(self):
        return _load(self.name)

    def peer_runs(self):
        return [run for run in _peer_runs() if run["review"] == self.name]

    def priors(self, start):
        """ASReview's prior rows where it has a run, so that both tools start alike."""
        if runs := self.peer_runs():
            return runs[start]["priors"]
        rng, truth = np.random.default_rng(start), self.load()[1]
        return [int(rng.choice(np.flatnonzero(truth == label))) for label in (True, False)]

    def rng(self):
        return np.random.default_rng(list(self.name.encode()))

    @property
    def family(self):
        return RELATED.get(self.name, self.name)

    @property
    def path(self):
        return _path(self.name)


@cache
def suite(name):
    with (data_folder() / "reviews" / "index.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    families = sorted({RELATED.get(row["name"], row["name"]) for row in rows})
    return [
        Labelled(
            row["name"],
            row["suite"],
            row["label_level"],
            f"{row['question']} {row['criteria']}".strip(),
            families.index(RELATED.get(row["name"], row["name"])) % FOLDS,
        )
        for row in rows
        if row["suite"] == name
    ]


def without_keywords(records, blanked=None):
    """The records with keywords removed from all of them, or from those that `blanked` marks."""
    blanked = np.ones(len(records), bool) if blanked is None else blanked
    return [
        replace(record, keywords=[], publication_types=[]) if blank else record
        for record, blank in zip(records, blanked, strict=True)
    ]


def _path(name):
    return data_folder() / "reviews" / f"{name}.csv.gz"


@cache
def _load(name):
    records, truth = read_labelled(_path(name))
    return records, np.array(truth)


@cache
def _peer_runs():
    return json.loads((data_folder() / "asreview" / "simulations.json").read_text())
