"""How many planted slips the second-look list catches, on the core reviews.

A reviewer screens in Topsift's order until the last relevant record, but excludes 5% of the
relevant ones (at least one). The ranking learns from those slips as it would in a real review.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.screening.reviews import suite
from topsift import recipes
from topsift.arrays import EXCLUDED, INCLUDED
from topsift.cli.terminal import print_table, progress
from topsift.loop import Learner, screen
from topsift.records import Screening
from topsift.review import Review

SLIP_RATE = 0.05
LENGTHS = (10, 20, 50)


def screen_with_slips(labelled, rng):
    """Returns the labels given by row, and the rows of the slips."""
    records, truth = labelled.load()
    priors = labelled.priors(0)
    candidates = np.setdiff1d(np.flatnonzero(truth), priors)
    slips = rng.choice(candidates, max(1, round(SLIP_RATE * truth.sum())), replace=False)
    said = np.where(truth, INCLUDED, EXCLUDED)
    said[slips] = EXCLUDED
    recipe = recipes.get("default")
    learner, left = Learner.from_recipe(recipe, recipe.features(records)), truth.sum()
    for rows in screen(learner, lambda rows: said[rows], np.array(priors)):
        left -= truth[rows].sum()
        if not left:
            break
    return learner.labels, slips


def measure(labelled, rng, folder):
    """Returns (slips, exclusions, slips caught at each length of the list)."""
    records, _ = labelled.load()
    labels, slips = screen_with_slips(labelled, rng)
    verdicts = {INCLUDED: "include", EXCLUDED: "exclude"}
    given = {row: Screening(verdicts[x]) for row, x in enumerate(labels.tolist()) if x in verdicts}
    with Review.create(folder / f"{labelled.name}.topsift") as review:
        review.add_records(records, screenings=given)
        listed = [entry.record.title for entry in review.second_look(max(LENGTHS))]
    caught = [sum(records[row].title in listed[:length] for row in slips) for length in LENGTHS]
    return len(slips), int((labels == EXCLUDED).sum()), caught


def main():
    rng, reviews, results = np.random.default_rng(0), suite("core"), []
    with TemporaryDirectory() as folder, progress("Planting slips") as report:
        for labelled in reviews:
            results.append(measure(labelled, rng, Path(folder)))
            report(len(results), len(reviews))
    slips, exclusions, caught = (np.array(column) for column in zip(*results, strict=True))
    rows = [
        [
            length,
            f"{found.sum()} of {slips.sum()}",
            f"{(found / slips).mean():.0%}",
            f"{np.minimum(length / exclusions, 1).mean():.0%}",
        ]
        for length, found in zip(LENGTHS, caught.T, strict=True)
    ]
    print_table(rows, ["first N listed", "slips caught", "mean by review", "N random exclusions"])


if __name__ == "__main__":
    main()
