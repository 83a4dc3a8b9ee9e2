"""The findings of Mo et al. (2015), each judged on a study's means over its data sets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product

import numpy as np
from scipy import stats

from topsift.arrays import Scores
from topsift.reports.studies.parts import Finding
from topsift.studies.passive.measures import ACCURACY, F1, MEASURES, RECALL, friedman
from topsift.studies.passive.study import BOW, REPRESENTATIONS, TE, TPC, Results
from topsift.studies.passive.tasks import KERNELS, TOP_WORDS

LARGE, SIMILAR = 0.1, 0.03  # differences in a measure
_ALL_BUT_RECALL = [index for index in range(len(MEASURES)) if index != RECALL]


def findings(results: Results) -> list[Finding]:
    judges = (
        _topics_find_more,
        _words_win_otherwise,
        _linear_suits_words,
        _words_fail_with_other_kernels,
        _topics_survive_other_kernels,
        _linear_suits_topics,
        _kernel_ranking,
        _feature_ranking,
        _terms_change_little,
        _patterns_agree,
        _larger_corpora_need_more_topics,
        _terms_are_readable,
    )
    return [judge(results) for judge in judges]


def _by_kind(results: Results, kernel: str) -> dict[str, Scores]:
    return {kind: results.mean(kind, kernel) for kind in REPRESENTATIONS}


def _by_kernel(results: Results, kind: str, change: str = "") -> dict[str, Scores]:
    return {kernel.upper(): results.mean(kind, kernel + change) for kernel in KERNELS}


def _show(models: Mapping[str, Scores], measures: Iterable[int]) -> str:
    return " ".join(
        f"{MEASURES[index]}: {', '.join(f'{name} {m[index]:.3f}' for name, m in models.items())}."
        for index in measures
    )


def _leader(claim: str, models: Mapping[str, Scores], name: str, measures: list[int]) -> Finding:
    """The claim that one model is ahead of the others on all of the measures."""
    rivals = np.max([values for other, values in models.items() if other != name], axis=0)
    missed = [MEASURES[index] for index in measures if models[name][index] <= rivals[index]]
    gap = f"Not on {', '.join(missed)}. " if missed else ""
    return Finding(claim, not missed, gap + _show(models, measures))


def _topics_find_more(results: Results) -> Finding:
    bow, tpc, te = (results.each(kind, "linear")[:, RECALL] for kind in REPRESENTATIONS)
    wins = np.count_nonzero(np.minimum(tpc, te) > bow)
    return Finding(
        "With a linear kernel, topics have higher recall than BOW",
        bool(min(tpc.mean(), te.mean()) > bow.mean()),
        f"{_show(_by_kind(results, 'linear'), [RECALL])} True of {wins} of {len(bow)} data sets.",
    )


def _words_win_otherwise(results: Results) -> Finding:
    models = _by_kind(results, "linear")
    claim = "With a linear kernel, BOW leads on every other measure"
    return _leader(claim, models, BOW, _ALL_BUT_RECALL)


def _linear_suits_words(results: Results) -> Finding:
    models = _by_kernel(results, BOW)
    claim = "BOW does best with the linear kernel"
    return _leader(claim, models, "LINEAR", [F1])


def _words_fail_with_other_kernels(results: Results) -> Finding:
    def models(change: str) -> dict[str, Scores]:
        return {kernel.upper(): results.mean(BOW, kernel + change) for kernel in KERNELS[1:]}

    return Finding(
        "BOW has zero precision, recall and F1 with RBF and POLY, though accuracy stays high",
        not any(values[RECALL] for values in models("").values()),
        f"{_show(models(''), [RECALL, ACCURACY])} "
        f"With scale gamma, {_show(models(' scale'), [RECALL])} "
        f"With the heavier weight, {_show(models(' heavier'), [RECALL])}",
    )


def _topics_survive_other_kernels(results: Results) -> Finding:
    kernels = {kernel.upper(): _by_kind(results, kernel) for kernel in KERNELS[1:]}
    scaled = {f"{k.upper()} with scale gamma": _by_kind(results, f"{k} scale") for k in KERNELS[1:]}
    return Finding(
        f"With RBF and POLY, topics beat BOW by a large margin (taken as {LARGE} in F1)",
        all(min(m[TPC][F1], m[TE][F1]) > m[BOW][F1] + LARGE for m in kernels.values()),
        " ".join(
            f"{kernel}, {_show(models, [F1])}" for kernel, models in (kernels | scaled).items()
        ),
    )


def _linear_suits_topics(results: Results) -> Finding:
    models = _by_kernel(results, TPC)
    claim = "On topics, the linear kernel leads on every measure but recall"
    return _leader(claim, models, "LINEAR", _ALL_BUT_RECALL)


def _kernel_ranking(results: Results) -> Finding:
    kinds = {kind: _by_kernel(results, kind) for kind in (TPC, TE)}
    heavier = _show(_by_kernel(results, TPC, " heavier"), [RECALL])
    shown = " ".join(f"{kind}, {_show(models, [RECALL])}" for kind, models in kinds.items())
    return Finding(
        "On topics, recall ranks POLY > RBF > LINEAR",
        all(m["POLY"][RECALL] > m["RBF"][RECALL] > m["LINEAR"][RECALL] for m in kinds.values()),
        f"{shown} TPC with the heavier weight, {heavier}",
    )


def _feature_ranking(results: Results) -> Finding:
    models = {
        kind: np.mean(list(_by_kernel(results, kind).values()), axis=0) for kind in REPRESENTATIONS
    }
    return Finding(
        "Recall ranks TPC > TE > BOW",
        bool(models[TPC][RECALL] > models[TE][RECALL] > models[BOW][RECALL]),
        f"Over the three kernels, {_show(models, [RECALL])}",
    )


def _terms_change_little(results: Results) -> Finding:
    gap = np.abs(results.mean(TE, "linear") - results.mean(TPC, "linear"))
    return Finding(
        f"Term-enriched topics classify about as well as ordinary ones (taken as within {SIMILAR})",
        bool(gap.max() <= SIMILAR),
        f"With a linear kernel, the widest gap is {gap.max():.3f}, in {MEASURES[gap.argmax()]}.",
    )


def _patterns_agree(results: Results) -> Finding:
    claim = "The Friedman test finds that the methods differ alike across data sets"
    f1 = np.column_stack(
        [results.each(*model)[:, F1] for model in product(REPRESENTATIONS, KERNELS)]
    )
    _, statistic, p = friedman(f1)
    if p is None:
        return Finding(claim, None, "The test needs several data sets and methods that differ.")
    return Finding(
        claim, p < 0.05, f"F1 of the nine set-ups: chi-squared {statistic:.1f}, p {p:.2g}."
    )


def _larger_corpora_need_more_topics(results: Results) -> Finding:
    claim = "Larger corpora need more topics (taken as a rank correlation above 0.5)"
    sizes = [len(outcome.dataset.truth) for outcome in results.outcomes]
    chosen = [np.median(o.chosen[TPC] + o.chosen[TE]) for o in results.outcomes]
    pairs = ", ".join(f"{n:g} for {size:,}" for size, n in sorted(zip(sizes, chosen, strict=True)))
    evidence = f"Median topics chosen: {pairs} records."
    if len(set(sizes)) < 3:
        return Finding(claim, None, evidence)
    rho = stats.spearmanr(sizes, chosen).statistic if np.ptp(chosen) else 0.0
    return Finding(claim, bool(rho > 0.5), f"{evidence} Spearman's rho {rho:.2f}.")


def _terms_are_readable(results: Results) -> Finding:
    share = np.mean(
        [
            (o.models[TE]["top"] >= o.counts[BOW].shape[1]).any(axis=1).mean()
            for o in results.outcomes
        ]
    )
    return Finding(
        "Term-enriched topics are more distinctive and readable",
        None,
        f"A matter of judgement: compare Tables 6 and 7. {share:.0%} of the term-enriched topics "
        f"have a multi-word term among their first {TOP_WORDS} entries.",
    )
