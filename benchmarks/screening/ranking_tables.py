"""The tables of docs/ranking.md."""

import numpy as np

from benchmarks.markdown import publish, table
from benchmarks.screening import ablation, runs, scenarios
from benchmarks.screening.reviews import suite
from topsift import metrics

PAGE = "ranking.md"


def loss(some):
    return np.mean([metrics.loss(run.found_at, run.total) for run in some])


def wss(some):
    return np.mean([metrics.wss(run.found_at, run.total) for run in some])


def _measures(some):
    cohen = [run for run in some if run.review.startswith("Cohen")]
    return f"{loss(some):.4f}", f"{wss(some):.3f}", f"{wss(cohen):.3f}"


def publish_all():
    peer = runs.of_peer()
    rankers = {
        "ASReview 3.0.8, ELAS u4": peer,
        "Topsift": runs.as_exported(),
        "Topsift, keywords blanked": runs.keywords_blanked(),
    }
    header = ["loss", "WSS@95", "WSS@95, Cohen sets"]
    rows = [
        (name, *_measures(some), f"{1 - loss(some) / loss(peer):.1%}")
        for name, some in rankers.items()
    ]
    publish(PAGE, "ranking", table(["ranker", *header, "loss below ASReview's"], rows))

    ablated, count = ablation.ablated(), len(ablation.PARTS)
    rows = [(part, *_measures(ablated[at::count])) for at, part in enumerate(ablation.PARTS)]
    publish(PAGE, "ablation", table(["taken out", *header], rows))
    publish(PAGE, "question", _question())
    publish(PAGE, "fairness", _fairness())
    publish(PAGE, "languages", _languages())


def _question():
    starts = {"nothing": scenarios.from_nothing(), "the question": scenarios.from_the_question()}
    rows = []
    for name, some in starts.items():
        firsts = [run.found_at[0] for run in some]
        rows.append(
            (
                name,
                f"{np.median(firsts):g}",
                f"{np.mean(firsts):.1f}",
                max(firsts),
                f"{loss(some):.3f}",
            )
        )
    header = [
        f"start ({len(some)} reviews)",
        "first relevant record: median",
        "mean",
        "worst",
        "loss",
    ]
    return table(header, rows)


def _fairness():
    places = {"kept their keywords": [], "lost their keywords": []}
    for review in suite("core"):
        for run in scenarios.half_without_keywords([review]):
            blanked = scenarios.blanked_half(review)[run.found_rows]
            shares = np.array(run.found_at) / run.total
            for values, group in zip(places.values(), (~blanked, blanked), strict=True):
                values.append(shares[group].mean())
    rows = [(name, f"{np.mean(values):.1%}") for name, values in places.items()]
    return table(["relevant records that", "mean share read on reaching them"], rows)


def _languages():
    original = [review for review in suite("core") if review.name == "Appenzeller-Herzog_2020"]
    rows = [
        (review.name, f"{loss(runs.keywords_blanked([review])):.3f}")
        for review in original + suite("translated")
    ]
    return table(["review, without keywords", "loss"], rows)
