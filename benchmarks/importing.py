"""Importing 25,000 real records, de-duplication included, beside ASReview creating a project."""

import csv
import gzip
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.asreview_lab import Lab
from benchmarks.markdown import table
from benchmarks.peers import ONE_CORE, data_folder

RECORDS = 25_000


def write_search(path):
    with (
        gzip.open(data_folder() / "duplicates" / "srsr.csv.gz", "rt", encoding="utf-8") as source,
        path.open("w", encoding="utf-8", newline="") as target,
    ):
        # The last column says which records are duplicates.
        csv.writer(target).writerows(row[:-1] for row in islice(csv.reader(source), RECORDS + 1))


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        search = folder / "search.csv"
        write_search(search)
        command = [sys.executable, "-m", "topsift", "import", folder / "timed.topsift", search]
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | ONE_CORE, check=True, capture_output=True)
        ours = time.perf_counter() - start
        with Lab(folder / "lab", search) as lab:
            theirs = lab.seconds_to_create
    row = (f"{RECORDS:,}", f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}")
    print(table(["records", "Topsift, whole command, s", "ASReview, s", "times faster"], [row]))


if __name__ == "__main__":
    main()
