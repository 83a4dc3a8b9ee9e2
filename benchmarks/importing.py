"""Importing 25,000 real records, de-duplication included, beside ASReview creating a project."""

import csv
import gzip
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.asreview_lab import Lab
from benchmarks.decision_time import write_search
from benchmarks.markdown import table
from benchmarks.peers import ONE_CORE, data_folder

RECORDS, REPEATS = 25_000, 3


def one_search(path):
    with (
        gzip.open(data_folder() / "duplicates" / "srsr.csv.gz", "rt", encoding="utf-8") as source,
        path.open("w", encoding="utf-8", newline="") as target,
    ):
        # The last column says which records are duplicates.
        csv.writer(target).writerows(row[:-1] for row in islice(csv.reader(source), RECORDS + 1))


def time_both(write):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        search = folder / "search.csv"
        write(search)
        command = [sys.executable, "-m", "topsift", "import", folder / "timed.topsift", search]
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | ONE_CORE, check=True, capture_output=True)
        ours = time.perf_counter() - start
        with Lab(folder / "lab", search) as lab:
            return ours, lab.seconds_to_create


def main():
    inputs = {
        "one search, 17% duplicates": one_search,
        "the core reviews' records, no duplicates": lambda path: write_search(path, RECORDS),
    }
    rows = []
    for name, write in inputs.items():
        ours, theirs = map(median, zip(*(time_both(write) for _ in range(REPEATS)), strict=True))
        rows.append((name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"))
    print(table([f"{RECORDS:,} records", "Topsift, s", "ASReview, s", "times faster"], rows))


if __name__ == "__main__":
    main()
