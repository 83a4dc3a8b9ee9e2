"""What a case works with: the inputs of one size, a scratch folder and a stopwatch."""

import csv
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from benchmarks import peers
from benchmarks.scale import growth

TOPSIFT = (sys.executable, "-m", "topsift")
SEARCHES = ["stress", "patients", '"risk factors" -children', "trauma* OR depression", "the"]
TIMED_DECISIONS = 60


class Bench:
    """Inputs are made on first use and kept. One process runs one case."""

    def __init__(self, home, size, scratch):
        self.size, self.scratch = size, scratch
        self.inputs = home / "inputs" / str(size)
        self.state = home / "reviews" / str(size)
        self.laps = []
        # Only the prepared review has its features cached.
        os.environ["TOPSIFT_CACHE"] = str(scratch / "cache")

    def search(self, kind="ris"):
        def make(path):
            from benchmarks.scale import exports

            exports.convert(self.search("csv"), kind, path)

        if kind == "csv":
            return _kept(self.inputs / "search.csv", lambda path: _grow(path, self.size, seed=0))
        return _kept(self.inputs / f"search.{kind}", make)

    def update(self):
        """New records for `rank`: a tenth as many."""
        return _kept(self.inputs / "update.csv", lambda path: _grow(path, self.size // 10, seed=1))

    def study(self, paper):
        """A paper's reduced protocol, on this search alone."""
        path = self.scratch / "study.toml"
        dataset = f'[[datasets]]\nname = "grown"\nfile = "{self.search("csv").name}"\n'
        path.write_text(f'extends = "{paper}-reduced"\n{dataset}', encoding="utf-8")
        return path

    def review(self, cached=True):
        """A copy of the review, with a decision on every fiftieth record, and at least 50."""
        original = _kept(self.state / "review.topsift", self._screen)
        if cached:
            os.environ["TOPSIFT_CACHE"] = str(self.state / "cache")
        copy = shutil.copy(original, self.scratch)
        os.sync()  # or the first decision would wait for the whole copy to reach the disk
        return copy

    def _screen(self, path):
        from unittest.mock import patch

        from topsift import Review

        os.environ["TOPSIFT_CACHE"] = str(self.state / "cache")
        with Review.create(path) as review:
            assert review.add(self.search()).read == self.size
            review.configure(question="Trajectories of posttraumatic stress after trauma")
            review.prepare()
        # These decisions are not timed, so the ranking may lag, or they would take many minutes.
        lagging = patch("topsift.review.ranking.ranker.MOST_DECISIONS_BEHIND", 90)
        with lagging, Review.open(path, combine_refits=True) as review:
            for _ in range(max(50, self.size // 50)):
                record = review.next()
                review.decide(record.id, verdict(record.doi))

    @contextmanager
    def lap(self):
        start, cpu = time.perf_counter(), _cpu()
        yield
        self.laps.append((time.perf_counter() - start, _cpu() - cpu))

    def read(self):
        """A very quick reviewer's pause between decisions: half a second in the largest review."""
        time.sleep(self.size / 1_000_000)

    def command(self, *arguments):
        with self.lap():
            subprocess.run([*TOPSIFT, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)

    def result(self, in_child):
        seconds, cpu = zip(*self.laps, strict=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN if in_child else resource.RUSAGE_SELF)
        return {
            "seconds": statistics.median(seconds),
            "slowest": max(seconds),
            "cpu": statistics.median(cpu),
            "mib": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        }


def verdict(text):
    return "include" if growth.RELEVANT_DOI in text else "exclude"


def _cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _kept(path, make):
    if not path.exists():
        workshop = path.with_name(f"{path.name}.unfinished")
        shutil.rmtree(workshop, ignore_errors=True)
        workshop.mkdir(parents=True)
        make(workshop / path.name)
        (workshop / path.name).replace(path)
        shutil.rmtree(workshop)
    return path


def _grow(path, size, seed):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, growth.COLUMNS)
        writer.writeheader()
        writer.writerows(growth.grow(peers.data_folder(), size, seed))
