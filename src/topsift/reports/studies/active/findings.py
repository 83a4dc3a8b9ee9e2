"""The findings of Cichosz (2024), sections 3.4 to 3.8, each put to a test on a study's results.

The paper's words are read as numbers: "similar" is within 0.02, as in its section 3.8; "most" is
more than half; "nearly all" is at least four in five.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from topsift.arrays import Mask, Scores
from topsift.reports.studies.parts import Finding
from topsift.stopping.convergence import THRESHOLDS
from topsift.studies.active import contrasts
from topsift.studies.active.measures import Results
from topsift.studies.active.protocol import STAGES, Setup

SIMILAR = 0.02
NEARLY_ALL = 0.8
# A rank correlation nearer to 0 than this counts as none.
WEAK = 0.1
SVM_BOW, SVM_FT, RF_BOW, RF_FT = RECIPES = ("svm-bow", "svm-fasttext", "rf-bow", "rf-fasttext")
STARTS = ("random", "cluster")
GOOD_QUERIES = ("uncertainty", "minority", "threshold")
QUERIES = (*GOOD_QUERIES, "random", "diversity")
FEATURED = (SVM_FT, RF_BOW)


def findings(results: Results) -> list[Finding]:
    """Empty unless the study has all of the paper's set-ups, and data sets enough to compare."""
    protocol = results.protocol
    complete = (
        {Setup(r, s, q) for r in RECIPES for s in STARTS for q in QUERIES} <= set(protocol.grid)
        and protocol.main(RF_BOW) == Setup(RF_BOW, "random", "uncertainty")
        and set(FEATURED) <= set(protocol.featured)
        and set(STAGES) <= set(protocol.stages)
        and all(set(at) <= set(protocol.thresholds[name]) for name, at in THRESHOLDS.items())
        and len(results.outcomes) >= 3
    )
    if not complete:
        return []
    groups = (_models, _queries, _data_sets, _stopping, _workload)
    return [finding for group in groups for finding in group(results)]


def _mean(
    results: Results,
    recipes: Sequence[str] = RECIPES,
    queries: Sequence[str] = QUERIES,
    stages: Sequence[int] = STAGES,
    starts: Sequence[str] = STARTS,
) -> float:
    setups = [Setup(r, s, q) for r in recipes for s in starts for q in queries]
    return float(np.mean([results.pr_auc(setup, at) for setup in setups for at in stages]))


def _listed(values: dict[str, float], form: str = ".3f") -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in values.items())


def _count(holds: Mask) -> str:
    return f"{holds.sum()} of {holds.size}"


def _contest(lead: Scores) -> tuple[int, int, str]:
    wins, losses = int((lead > SIMILAR).sum()), int((lead < -SIMILAR).sum())
    return wins, losses, f"{wins} ahead, {losses} behind, {len(lead) - wins - losses} similar"


def _models(results: Results) -> Iterator[Finding]:
    means = {recipe: _mean(results, [recipe]) for recipe in RECIPES}
    yield Finding(
        "RF-BOW is the best model overall.",
        means[RF_BOW] == max(means.values()),
        f"Mean of Tables 3 and 4: {_listed(means)}",
    )
    three = [means[recipe] for recipe in RECIPES[1:]]
    yield Finding(
        "SVM-FT and RF-FT are alike, and close to RF-BOW.",
        np.ptp(three) <= SIMILAR,
        f"The three means span {np.ptp(three):.3f}",
    )
    early, passive = (
        _mean(results, [SVM_FT], stages=at) - _mean(results, [SVM_BOW], stages=at)
        for at in ([5, 10, 25], [100])
    )
    yield Finding(
        "SVM is clearly worse with BOW than with FastText, most of all early on.",
        early > passive > SIMILAR,
        f"It trails by {early:.3f} up to 25% labelled, and by {passive:.3f} with all labels",
    )
    first, later = (
        _mean(results, stages=at, starts=["cluster"]) - _mean(results, stages=at, starts=["random"])
        for at in ([5], STAGES[1:-1])
    )
    yield Finding(
        "The start matters little, except at the very beginning.",
        abs(later) <= SIMILAR,
        f"Cluster less random: {first:+.3f} at 5%, {later:+.3f} from 10% to 75%",
    )


def _queries(results: Results) -> Iterator[Finding]:
    best, middle = RECIPES[1:], STAGES[1:-1]
    means = {query: _mean(results, best, [query], middle) for query in GOOD_QUERIES}
    yield Finding(
        "Uncertainty, minority and threshold sampling are alike.",
        np.ptp(list(means.values())) <= SIMILAR,
        f"From 10% to 75%, without SVM-BOW: {_listed(means)}",
    )
    short = {
        r: _mean(results, [r], GOOD_QUERIES, [100]) - _mean(results, [r], GOOD_QUERIES, [50])
        for r in best
    }
    yield Finding(
        "With them, half of the labels come close to passive learning.",
        max(short.values()) <= SIMILAR,
        f"Short of it by: {_listed(short)}",
    )
    lead = {
        r: _mean(results, [r], GOOD_QUERIES, middle) - _mean(results, [r], ["random"], middle)
        for r in RECIPES
    }
    yield Finding(
        "They beat random sampling, except with SVM-BOW.",
        min(lead[recipe] for recipe in best) > max(0, lead[SVM_BOW]) and lead[SVM_BOW] <= SIMILAR,
        f"Lead from 10% to 75%: {_listed(lead, '+.3f')}",
    )
    worse = np.array(
        [
            _mean(results, [r], ["diversity"], [at], [s])
            < _mean(results, [r], ["random"], [at], [s])
            for r in RECIPES
            for s in STARTS
            for at in middle
        ]
    )
    yield Finding(
        "Diversity sampling is worse than random at nearly all stages.",
        worse.mean() >= NEARLY_ALL,
        f"{_count(worse)} cells",
    )


def _data_sets(results: Results) -> Iterator[Finding]:
    protocol = results.protocol
    size, balance = (
        np.array([contrasts.rank_correlation(results.pr_auc(s, 33), by) for s in protocol.grid])
        for by in contrasts.properties(results).values()
    )
    yield Finding(
        "PR AUC falls with a data set's size and rises with its share of relevant records.",
        size.max() < -WEAK and balance.min() > WEAK,
        f"Size {size.min():.2f} to {size.max():.2f};"
        f" share {balance.min():.2f} to {balance.max():.2f}",
    )
    setups = [Setup(recipe, "random", query) for recipe in RECIPES for query in GOOD_QUERIES]
    gains = {
        name: float(np.mean([contrasts.gain(results, setup, group) for setup in setups]))
        for name, group in contrasts.groups(results).items()
    }
    yield Finding(
        "The gain over random sampling is greater on bigger and on more imbalanced sets.",
        gains["bigger"] > gains["smaller"] and gains["more imbalanced"] > gains["less imbalanced"],
        _listed(gains, "+.3f"),
    )
    mains = [protocol.main(recipe) for recipe in FEATURED]
    passive = np.array([results.pr_auc(setup, 100) for setup in mains])
    yield Finding(
        "PR AUC varies widely between sets, from about 0.2 to over 0.75.",
        passive.min() < 0.3 and passive.max() > 0.75,
        f"{passive.min():.2f} to {passive.max():.2f}",
    )
    near = np.array([results.pr_auc(setup, 50) for setup in mains]) >= passive - SIMILAR
    yield Finding(
        "On most sets, half of the labels reach the passive level.",
        near.mean() > 0.5,
        f"SVM-FT {_count(near[0])}, RF-BOW {_count(near[1])}",
    )

    def area(recipe: str, query: str) -> Scores:
        return np.mean(
            [results.pr_auc(Setup(recipe, "random", query), at) for at in STAGES], axis=0
        )

    wins, losses, score = _contest(area(RF_BOW, "uncertainty") - area(SVM_FT, "uncertainty"))
    yield Finding("RF-BOW beats SVM-FT on more sets than it loses (8 to 4).", wins > losses, score)
    ahead = np.array([area(recipe, "uncertainty") > area(recipe, "random") for recipe in FEATURED])
    yield Finding(
        "Uncertainty sampling beats random on nearly all sets.",
        ahead.mean() >= NEARLY_ALL,
        f"SVM-FT {_count(ahead[0])}, RF-BOW {_count(ahead[1])}",
    )


def _stopping(results: Results) -> Iterator[Finding]:
    confidence, stability = (
        np.array([[results.stop(r, name, at).percent for r in RECIPES] for at in thresholds])
        for name, thresholds in THRESHOLDS.items()
    )
    sooner = [float(table[:, 2:].mean() - table[:, :2].mean()) for table in (confidence, stability)]
    yield Finding(
        "The same criteria stop SVM sooner than RF, most of all stability.",
        0 < sooner[0] < sooner[1],
        f"Sooner by {sooner[0]:.0f} points for confidence, {sooner[1]:.0f} for stability",
    )
    gap = (stability[:, 0] - stability[:, 1]).mean()
    yield Finding("Stability stops SVM-FT well before SVM-BOW.", gap > 5, f"By {gap:.0f} points")
    spreads = np.ptp(confidence[1:4], axis=1).mean(), np.ptp(stability, axis=1).mean()
    yield Finding(
        "Confidence of 0.6 to 0.8 carries over between models better than stability.",
        spreads[0] < spreads[1],
        f"The models' stops span {spreads[0]:.0f} points, against {spreads[1]:.0f}",
    )
    passive = {recipe: results.pr_auc(results.protocol.main(recipe), 100) for recipe in RECIPES}
    needed = {
        recipe: min(
            (
                at
                for at in THRESHOLDS["stability"]
                if results.stop(recipe, "stability", at).pr_auc >= scores.mean() - SIMILAR
            ),
            default=1.0,
        )
        for recipe, scores in passive.items()
    }
    yield Finding(
        "Stability needs a threshold above 0.98 for SVM, and at most 0.98 for RF.",
        min(needed[SVM_BOW], needed[SVM_FT]) > 0.98 >= max(needed[RF_BOW], needed[RF_FT]),
        f"Lowest that comes within {SIMILAR} of passive learning: {_listed(needed, 'g')}",
    )

    def sound(recipe: str, criterion: str, threshold: float) -> Mask:
        stops = [outcome.stops[recipe, criterion, threshold] for outcome in results.outcomes]
        close = np.array([stop.pr_auc for stop in stops]) >= passive[recipe] - 0.05
        return close & np.array([stop.percent <= 75 for stop in stops])

    most = max(
        (sound(r, name, at) for r in FEATURED for name, ats in THRESHOLDS.items() for at in ats),
        key=np.sum,
    )
    yield Finding(
        "No one criterion and threshold suits every set.",
        not most.all(),
        f"The best stops by 75% and within 0.05 of passive learning on {_count(most)} sets",
    )
    for recipe, name, at in (
        (SVM_FT, "confidence", 0.8),
        (RF_BOW, "confidence", 0.7),
        (SVM_FT, "stability", 0.99),
    ):
        holds = sound(recipe, name, at)
        claim = f"{name.title()} of {at} suits {'RF-BOW' if recipe == RF_BOW else 'SVM-FT'}"
        yield Finding(
            f"{claim} on most sets.", holds.mean() > 0.5, f"{_count(holds)}, by that test"
        )


def _workload(results: Results) -> Iterator[Finding]:
    mains = [results.protocol.main(recipe) for recipe in FEATURED]
    loads = [outcome.workloads[setup] for setup in mains for outcome in results.outcomes]
    peaks = np.array([load.wss.max() for load in loads])
    peak_at = np.median([load.percent[load.wss.argmax()] for load in loads])
    yield Finding(
        "WSS typically peaks with 20% to 40% labelled, at about 0.2 to 0.7.",
        20 <= peak_at <= 40 and 0.2 <= np.median(peaks) <= 0.7,
        f"Median at {peak_at:.0f}%; peaks from {peaks.min():.2f} to {peaks.max():.2f}",
    )
    reached = np.median([load.percent[load.reaches(0.95)] for load in loads])
    yield Finding(
        "A recall of 0.95 typically takes 60% to 80% of the labels.",
        60 <= reached <= 80,
        f"Median {reached:.0f}%",
    )
    svm, forest = np.array([load.wss_at(0.95) for load in loads]).reshape(2, -1)
    yield Finding(
        "Mean WSS@95 is about 0.28 for SVM-FT and 0.26 for RF-BOW.",
        max(abs(svm.mean() - 0.28), abs(forest.mean() - 0.26)) <= 0.05,
        f"{svm.mean():.3f} and {forest.mean():.3f}",
    )
    wins, losses, score = _contest(np.subtract(*peaks.reshape(2, -1)))
    claim = "The two have a similar peak WSS on most sets (8 of 15)."
    yield Finding(claim, wins + losses < len(svm) / 2, f"SVM-FT: {score}")
    wins, losses, score = _contest(svm - forest)
    claim = "SVM-FT has the higher WSS@95 on more sets than RF-BOW (8 to 4)."
    yield Finding(claim, wins > losses, score)
    size, balance = (
        [contrasts.rank_correlation(wss, by) for wss in (svm, forest)]
        for by in contrasts.properties(results).values()
    )
    yield Finding(
        "WSS@95 falls with the share of relevant records.",
        max(balance) < -WEAK,
        f"Correlation {balance[0]:.2f} for SVM-FT, {balance[1]:.2f} for RF-BOW",
    )
    yield Finding(
        "For SVM-FT, WSS@95 rises with size.", size[0] > WEAK, f"Correlation {size[0]:.2f}"
    )
