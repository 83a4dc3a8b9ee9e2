"""`default` on the splits of mo-2015-reduced, with a word prior that has not seen the data set.

python -m benchmarks.mo_default
"""

import numpy as np

from benchmarks.markdown import table
from benchmarks.screening.fit_prior import fit_prior
from benchmarks.screening.reviews import suite
from topsift import recipes
from topsift.features.default import default_features
from topsift.loop import Learner
from topsift.studies.inputs.study_file import load_study
from topsift.studies.passive.measures import MEASURES, mean_measures
from topsift.studies.passive.study import read_protocol, splits


def tested(review, name, protocol):
    records, truth = review.load()
    features = default_features(records, prior=fit_prior(review.fold))
    for train in splits(name, truth, protocol):
        learner = Learner.from_recipe(recipes.get("default"), features)
        learner.teach(np.flatnonzero(train), truth[train])
        yield truth[~train], learner.predict(np.flatnonzero(~train))


def main():
    study = load_study("mo-2015-reduced")
    protocol = read_protocol(study)
    reviews = {f"{review.name}.csv": review for review in suite("core")}
    measured = {
        source.name: mean_measures(list(tested(reviews[source.file], source.name, protocol)))
        for source in study.sources
    }
    measured["Mean"] = np.mean(list(measured.values()), axis=0)
    rows = [[name, *(f"{value:.3f}" for value in values)] for name, values in measured.items()]
    print(table(["Data set", *MEASURES], rows))


if __name__ == "__main__":
    main()
