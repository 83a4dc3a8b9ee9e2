"""The tables and the plot of docs/stopping.md. Every figure is out of fold."""

from dataclasses import replace

import numpy as np
from scipy.stats import beta

from benchmarks.markdown import DOCS, publish, table
from benchmarks.screening import fit_stopping as fitting
from benchmarks.screening import runs, scenarios
from benchmarks.screening.ranking_tables import loss
from benchmarks.screening.reviews import suite
from topsift.reports.figures import ACCENT, MUTED, WARNING, drawing, save
from topsift.stopping import TARGETS, Served, advise, diagnostics

PAGE = "stopping.md"
HEADER = ["reviews", "runs", "left unread", "met the target", "worst recall"]


class Outcome:
    def __init__(self, some, stops=None, target=0.95, served=Served.RANKED):
        self.runs = some = [run for run in some if run.found_at]
        self.stops = stops or [fitting.stop_of(run, target, served=served) for run in some]
        pairs = list(zip(some, self.stops, strict=True))
        self.unread = np.array([1 - stop / run.total for run, stop in pairs])
        self.recall = np.array([fitting.found_by(*pair) / len(pair[0].found_at) for pair in pairs])
        self.met = np.array([fitting.met(*pair, target) for pair in pairs])
        self.reviews = len({run.review for run in some})

    def cells(self):
        shares = (self.unread.mean(), self.met.mean(), self.recall.min())
        return self.reviews, len(self.runs), *(f"{share:.1%}" for share in shares)

    def interval(self):
        """Clopper and Pearson's 95% interval, with each review as one trial."""
        met, missed = self.reviews * self.met.mean(), self.reviews * (1 - self.met.mean())
        high = beta.ppf(0.975, met + 1, missed) if missed else 1
        return f"{beta.ppf(0.025, met, missed + 1):.0%} to {high:.0%}"


def _peer(reviews=None):
    stops = [
        one["buscar_stop"] for review in reviews or suite("core") for one in review.peer_runs()
    ]
    return Outcome(runs.of_peer(reviews), stops)


def publish_all():
    exported, blanked = runs.as_exported(), runs.keywords_blanked()
    rules = {
        "**Topsift**": Outcome(exported),
        "**Topsift**, keywords blanked": Outcome(blanked),
        "buscarpy's test on ASReview's order": _peer(),
        **{f"{name} on Topsift's order": one for name, one in _published(exported).items()},
    }
    rows = [(name, *one.cells()[2:], one.interval()) for name, one in rules.items()]
    publish(PAGE, "rules", table(["rule", *HEADER[2:], "met: 95% interval"], rows))

    rows = [
        (level, keywords, *Outcome([run for run in some if run.level == level]).cells())
        for level in sorted({run.level for run in exported})
        for keywords, some in (("kept", exported), ("blanked", blanked))
    ]
    publish(PAGE, "levels", table(["labels", "keywords", *HEADER], rows))

    both = {target: Outcome(exported + blanked, target=target) for target in TARGETS}
    rows = [(f"{target:.0%}", *one.cells()[2:], one.interval()) for target, one in both.items()]
    publish(PAGE, "targets", table(["target", *HEADER[2:], "met: 95% interval"], rows))
    publish(PAGE, "estimates", _estimates(exported + blanked))
    publish(PAGE, "guards", _guards())
    publish("reviews.md", "reviews", _per_review())
    _plot(rules["**Topsift**"], rules["buscarpy's test on ASReview's order"])


def _published(some):
    def hypergeometric(history):
        return diagnostics.hypergeometric_p(history.labels > 0, history.total) < 0.05

    def scan(stops):
        return [diagnostics.first_stop_of(stops, r.history().labels > 0) or r.total for r in some]

    stops = {
        "the hypergeometric test": [run.history().first_time(hypergeometric) for run in some],
        "the knee method": scan(diagnostics.knee),
        "50 exclusions in a row": scan(diagnostics.in_a_row),
    }
    return {name: Outcome(some, found) for name, found in stops.items()}


def _estimates(some):
    to_read = {fold: fitting.fit_to_read(0.95, fold) for fold in {run.fold for run in some}}
    before, at_stop, errors = [], [], []
    for run in some:
        constants = replace(
            fitting.fit_rule(run.fold),
            log_odds_to_read={"0.95": to_read[run.fold]},
            reliability={"0.95": 0},
        )
        stop = fitting.stop_of(run)
        moments = [
            history for history, *_ in fitting.checkpoints(run) if len(history.labels) < stop
        ]
        for history in [*moments, run.history().until(stop)]:
            advice = advise(history, 0.95, constants)
            if advice.estimated:
                left = len(run.found_at) - advice.found
                held = (advice.left[0] <= left <= advice.left[1], left <= advice.left[1])
                (at_stop if advice.screened == stop else before).append(held)
                if advice.screened < stop:
                    errors.append(abs(advice.more / (stop - advice.screened) - 1))
    rows = [
        (name, *(f"{share:.1%}" for share in np.mean(held, axis=0)))
        for name, held in (("before the stop", before), ("at the stop", at_stop))
    ]
    ranges = table(["moment", "the range held the truth", "the truth was not above it"], rows)
    return f'{ranges}\n\nThe median error of "more to read" was {np.median(errors):.0%}.'


def _guards():
    cases = {
        "shuffled labels": Outcome(scenarios.shuffled_labels()),
        "a random order, taken for the ranking": Outcome(scenarios.random_order()),
        "the default order, judged as another recipe's": Outcome(
            runs.as_exported(), served=Served.OTHER
        ),
        "fewer than 10 relevant records": Outcome(runs.as_exported(suite("few-relevant"))),
        "thinned to 10 to 30 relevant records": Outcome(scenarios.thinned()),
        "German and Turkish translations": Outcome(runs.as_exported(suite("translated"))),
        "a second cluster": Outcome(scenarios.second_cluster()),
        "a second cluster among five times as many irrelevant records like it": Outcome(
            scenarios.second_cluster_among_its_like()
        ),
        "the same, from a review drawn at random": Outcome(
            scenarios.second_cluster_from_any_subject()
        ),
        "a reviewer who errs on 5% of decisions": Outcome(scenarios.erring_reviewer()),
        "30% of the records imported with labels": Outcome(scenarios.imported_labels()),
        "a search added late, judged alone": Outcome(scenarios.late_search()),
        "half of the records without keywords": Outcome(scenarios.half_without_keywords()),
        "started from the question alone": Outcome(scenarios.from_the_question()),
        "50,000 records, under 0.5% relevant": Outcome(scenarios.large()),
    }
    return table(["case", *HEADER], [(name, *one.cells()) for name, one in cases.items()])


def _per_review():
    rows = []
    for review in suite("core"):
        ours, peer = Outcome(runs.as_exported([review])), _peer([review])
        first = ours.runs[0]
        rows.append(
            (
                review.name,
                f"{first.total:,}",
                len(first.found_at),
                *(f"{loss(one.runs):.3f}" for one in (ours, peer)),
                *(f"{one.unread.mean():.0%}" for one in (ours, peer)),
                *(f"{one.recall.min():.1%}" for one in (ours, peer)),
            )
        )
    pairs = [text for name in ("loss", "unread", "worst recall") for text in (name, "ASReview")]
    return table(["review", "records", "relevant", *pairs], rows)


def _plot(ours, peer):
    with drawing(width=6.8, height=3.6) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot()
        styles = ((peer, "ASReview with buscarpy", MUTED, "x"), (ours, "Topsift", ACCENT, "o"))
        for one, label, colour, marker in styles:
            points = (100 * one.unread, 100 * one.recall)
            axes.scatter(*points, s=16, color=colour, marker=marker, alpha=0.7, label=label)
        axes.axhline(95, color=WARNING, linewidth=1, linestyle="--")
        axes.set(xlabel="Records left unread at the stop (%)", ylabel="Recall at the stop (%)")
        axes.set_ylim(90, 100.4)
        axes.legend(loc="lower right", frameon=True)
        save(figure, DOCS / "images" / "stopping.png", "Recall and reading saved, a point a run")
