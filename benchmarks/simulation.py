"""Simulation with a refit per decision, beside ASReview, one core each. Takes about 20 minutes.

Name reviews to time only those. Both tools start from the same priors and compute their features
afresh. Times are processor seconds.
"""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from benchmarks.markdown import table
from benchmarks.peers import ONE_CORE, program
from benchmarks.screening.reviews import suite
from topsift import simulate

WHOLE_PROCESS = "Cohen_ACEInhibitors"


def write_plain(review, path):
    """One plain file for both tools, since ASReview reads no gzip."""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["title", "abstract", "year", "keywords", "label"])
        for record, relevant in zip(*review.load(), strict=True):
            keywords = "; ".join(record.keywords)
            rows.writerow([record.title, record.abstract, record.year, keywords, int(relevant)])


def run(*command):
    """The command's output, and the processor seconds that it took."""
    before = os.times()
    done = subprocess.run(
        list(map(str, command)), env=os.environ | ONE_CORE, capture_output=True, check=True
    )
    after = os.times()
    return done.stdout, sum(after[2:4]) - sum(before[2:4])


def time_topsift(review):
    """Seconds until the last relevant record. The run itself goes on to the stop."""
    moments = {}
    records, truth = review.load()
    start = time.process_time()
    with threadpool_limits(1):
        simulate(
            records,
            truth,
            priors=review.priors(0),
            progress=lambda found, _: moments.setdefault(found, time.process_time()),
        )
    return moments[truth.sum()] - start


def row(name, ours, theirs):
    return name, f"{ours:.2f}", f"{theirs:.1f}", f"{theirs / ours:.0f}"


def main(names):
    reviews = {review.name: review for review in suite("core")}
    names = names or [name for name, review in reviews.items() if len(review.load()[1]) >= 2000]
    time_topsift(reviews["Donners_2021"])  # compiles, or loads the compiled code
    times = {}
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "review.csv"
        for name in names:
            write_plain(reviews[name], path)
            peer = Path(__file__).with_name("simulation_peer.py")
            theirs = float(run(program("asreview"), peer, path, *reviews[name].priors(0))[0])
            times[name] = (time_topsift(reviews[name]), theirs)
            print(*row(name, *times[name]), file=sys.stderr)
        times["**total**"] = tuple(map(sum, zip(*times.values(), strict=True)))

        write_plain(reviews[WHOLE_PROCESS], path)
        priors = reviews[WHOLE_PROCESS].priors(0)
        options = [f"--prior={prior}" for prior in priors]
        times[f"**whole processes**, {WHOLE_PROCESS}"] = (
            run(sys.executable, "-m", "topsift", "simulate", path, "--json", *options)[1],
            run(program("asreview", "asreview"), "simulate", path, "--prior-idx", *priors)[1],
        )
    header = ["review", "Topsift, s", "ASReview, s", "times faster"]
    print(table(header, [row(name, *both) for name, both in times.items()]))


if __name__ == "__main__":
    main(sys.argv[1:])
