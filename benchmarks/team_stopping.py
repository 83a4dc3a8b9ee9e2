"""Does the stopping advice stay reliable for two imperfect reviewers of different speeds?

    python -m benchmarks.team_stopping [--seeds N] [--most RECORDS] [--jobs N] [--results FILE]

Each core review is screened through a real review file until the advice says stop: by one perfect
reviewer, and in dual mode by two teams. Every reviewer's verdict on every record is drawn
beforehand, so it is known what a team would have included had it screened everything. The table
goes into docs/team-server.md.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.markdown import publish, table
from benchmarks.screening.reviews import suite
from topsift import Review

TARGET = 0.95
LOOKS = 300  # times, at least, that the advice would be read in screening a whole review


@dataclass(frozen=True)
class Reviewer:
    name: str
    speed: int
    misses: float = 0.0  # share of relevant records that they exclude
    lets_in: float = 0.0  # share of irrelevant records that they include


@dataclass(frozen=True)
class Team:
    reviewers: tuple[Reviewer, ...]
    meets_every: int = 0  # fully screened records between meetings that resolve the conflicts
    misjudges: float = 0.0  # share of relevant records in conflict that a meeting excludes


TEAMS = {
    "one perfect reviewer": Team((Reviewer("solo", 1),)),
    "two, at 3:1": Team(
        (Reviewer("fast", 3, 0.13, 0.04), Reviewer("slow", 1, 0.08, 0.02)), 10, 0.05
    ),
    "two, at 10:1": Team(
        (Reviewer("fast", 10, 0.20, 0.05), Reviewer("slow", 1, 0.10, 0.02)), 200, 0.05
    ),
}


def screen(records, truth, priors, team, rng):
    """Screen until the advice says stop, and measure what was missed."""
    includes = {
        person.name: truth
        ^ (rng.random(len(truth)) < np.where(truth, person.misses, person.lets_in))
        for person in team.reviewers
    }
    votes = np.array(list(includes.values()))
    meeting = truth & (rng.random(len(truth)) >= team.misjudges)
    outcome = np.where(votes.all(0) == votes.any(0), votes[0], meeting)

    with (
        tempfile.TemporaryDirectory() as folder,
        Review.create(Path(folder, "r.topsift")) as review,
    ):
        # Each record carries its row, since the import may merge duplicates.
        for row, record in enumerate(records):
            record.extra = {"row": [str(row)]}
        review.add_records(records)
        everything = review.browse(size=len(records)).entries
        rows = {entry.id: int(entry.record.extra["row"][0]) for entry in everything}
        start = [id for id, row in rows.items() if row in priors]
        seen = work(review, team, rows, includes, outcome, start)

    present = np.isin(np.arange(len(truth)), list(rows.values()))
    screened = np.isin(np.arange(len(truth)), [rows[id] for id in seen])
    relevant = truth & present
    return {
        "saved": 1 - screened.sum() / present.sum(),
        "reached": (relevant & screened).sum() / relevant.sum(),
        "recall": (relevant & screened & outcome).sum() / relevant.sum(),
        "recall_without_stopping": (relevant & outcome).sum() / relevant.sum(),
    }


def work(review, team, rows, includes, outcome, start):
    """Returns the ids of the records that everyone had screened when the advice said stop."""
    handles = {person.name: review.acting_as(person.name) for person in team.reviewers}
    # The slowest reviewer sets the pace of the meetings, and looks at the advice.
    look_every = max(len(rows) // LOOKS, 1)
    slowest = min(team.reviewers, key=lambda person: person.speed).name
    if len(handles) > 1:
        review.team.set_members(list(handles))
        review.team.set_mode("dual")
    decided = {name: set() for name in handles}

    def decide(name, id):
        assert id not in decided[name], "a reviewer got a record twice"
        decided[name].add(id)
        handles[name].decide(id, "include" if includes[name][rows[id]] else "exclude")

    for id in start:
        for name in handles:
            decide(name, id)
    for name in cycle([person.name for person in team.reviewers for _ in range(person.speed)]):
        if len(decided[name]) < len(rows):
            decide(name, handles[name].next().id)
        if name != slowest:
            continue
        if team.meets_every and len(decided[name]) % team.meets_every == 0:
            for entry in handles[name].team.conflicts("abstract", size=len(rows)).entries:
                verdict = "include" if outcome[rows[entry.id]] else "exclude"
                handles[name].team.resolve(entry.id, verdict, stage="abstract")
        if len(decided[name]) == len(rows):
            break
        if len(decided[name]) % look_every == 0 and handles[name].progress.advice().can_stop:
            break
    return set.intersection(*decided.values())


def run(review, team, seed):
    rng = np.random.default_rng([seed, *review.name.encode()])
    result = screen(*review.load(), review.priors(seed), TEAMS[team], rng)
    return {"review": review.name, "team": team, "seed": seed} | result


def summary(team, runs):
    column = {key: np.array([run[key] for run in runs]) for key in runs[0]}
    return [
        team,
        f"{np.mean(column['reached'] >= TARGET):.1%}",
        f"{column['reached'].min():.3f}",
        *(f"{column[key].mean():.3f}" for key in ("saved", "recall", "recall_without_stopping")),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, choices=(1, 2, 3), default=1)
    parser.add_argument("--most", type=int, default=10_000, help="skip larger reviews")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--results", type=Path, help="keep each run here, and resume from it")
    options = parser.parse_args()

    reviews = {review.name: review for review in suite("core")}
    sizes = {name: len(review.load()[1]) for name, review in reviews.items()}
    names = sorted((name for name in sizes if sizes[name] <= options.most), key=sizes.get)
    wanted = [(n, team, seed) for seed in range(options.seeds) for n in names for team in TEAMS]
    kept = options.results and options.results.exists() and options.results.read_text().splitlines()
    done = {(r["review"], r["team"], r["seed"]): r for r in map(json.loads, kept or [])}
    parallel = Parallel(options.jobs, return_as="generator_unordered")
    for result in parallel(
        delayed(run)(reviews[n], t, s) for n, t, s in wanted if (n, t, s) not in done
    ):
        done[result["review"], result["team"], result["seed"]] = result
        if options.results:
            with options.results.open("a") as file:
                print(json.dumps(result), file=file)

    header = ["team", "met target", "worst", "saved", "recall", "recall without stopping"]
    rows = [summary(t, [done[key] for key in wanted if key[1] == t]) for t in TEAMS]
    scope = (
        f"{len(names)} of the {len(reviews)} core reviews (up to {sizes[names[-1]]:,} records), "
        f"{len(names) * options.seeds} runs a team:"
    )
    publish("team-server.md", "team stopping", f"{scope}\n\n{table(header, rows)}")


if __name__ == "__main__":
    main()
