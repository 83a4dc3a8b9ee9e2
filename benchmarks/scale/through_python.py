"""Each feature through the Python interface."""

import topsift
from benchmarks.scale.bench import SEARCHES, TIMED_DECISIONS, verdict


def import_(bench, kind):
    with topsift.Review.create(bench.scratch / "new.topsift") as review, bench.lap():
        summary = review.add(bench.search(kind))
    assert summary.read == bench.size


def dedup(bench):
    from topsift.duplicates import find_duplicates

    records = topsift.read(bench.search())
    with bench.lap():
        find_duplicates(records)


def features(bench, recipe):
    from topsift import recipes

    records = topsift.read(bench.search())
    with bench.lap():
        recipes.get(recipe).features(records)


def first_ranking(bench):
    path = bench.review(cached=False)
    with bench.lap(), topsift.Review.open(path) as review:
        review.next()


def reopen(bench):
    path = bench.review()
    with bench.lap(), topsift.Review.open(path) as review:
        review.next()


def decision(bench):
    with topsift.Review.open(bench.review()) as review:
        record = review.next()
        for _ in range(TIMED_DECISIONS):
            bench.read()
            with bench.lap():
                review.decide(record.id, verdict(record.doi))
                record = review.next()


def advice(bench):
    with topsift.Review.open(bench.review()) as review:
        for _ in range(5):
            record = review.next()
            review.decide(record.id, verdict(record.doi))
            with bench.lap():
                review.progress.advice()


def search_index(bench):
    with topsift.Review.create(bench.scratch / "new.topsift") as review:
        review.add(bench.search())
        with bench.lap():
            review.browse(SEARCHES[0])


def search(bench):
    with topsift.Review.open(bench.review()) as review:
        for text in SEARCHES:
            with bench.lap():
                page = review.browse(text)
            assert page.total


def topics(bench):
    with topsift.Review.open(bench.review(cached=False)) as review, bench.lap():
        review.topics.build()


def export(bench, kind):
    with topsift.Review.open(bench.review()) as review, bench.lap():
        review.export(bench.scratch / f"out.{kind}")


def report(bench):
    from topsift.reports.report import write_report

    with topsift.Review.open(bench.review()) as review, bench.lap():
        write_report(review, bench.scratch / "report.html")


def rank(bench):
    with topsift.Review.open(bench.review()) as review, bench.lap():
        review.rank(bench.update(), out=bench.scratch / "ranked.csv")


def simulate(bench, recipe):
    from topsift.formats import read_labelled

    records, truth = read_labelled(bench.search("csv"))
    with bench.lap():
        topsift.simulate(records, truth, recipe=recipe)


def study(bench, paper):
    from topsift.reports.studies.run import run_study

    with bench.lap():
        run_study(str(bench.study(paper)), bench.scratch / "study", data=bench.inputs, jobs=1)
