"""Invented searches and study files."""

import csv
import io
import itertools
import os
import time
from pathlib import Path

import numpy as np
from scipy import sparse

WORDS = [
    "".join(parts) for parts in itertools.product("bdklmprstv", "aeiou", ["rin", "lex", "dol"])
]


def word_counts(size, seed=0, signal=3.0):
    """Counts and labels. Relevant records favour the first ten words."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(size) < size // 4
    rates = np.full((size, len(WORDS)), 0.15)
    rates[truth, :10] *= signal
    return sparse.csr_array(rng.poisson(rates).astype(np.float32)), truth


def search_csv(size=60, seed=0, label="label"):
    counts, truth = word_counts(size, seed, signal=6)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["title", "abstract", label])
    for row, (found, relevant) in enumerate(zip(counts.toarray(), truth, strict=True)):
        writer.writerow(
            [f"Trial {row}", " ".join(np.repeat(WORDS, found.astype(int))), int(relevant)]
        )
    return text.getvalue().encode()


def write_study(folder, settings='recipes = ["svm-bow"]', sizes=(60,), folds=2, repeats=1):
    entries = ""
    for number, size in enumerate(sizes):
        (folder / f"sét {number}.csv").write_bytes(search_csv(size, number))
        entries += f'[[datasets]]\nfile = "sét {number}.csv"\n'
    path = folder / "study.toml"
    path.write_text(
        f"batch = 0.1\nstart_share = 0.1\n{settings}\n"
        f"[cross_validation]\nrepeats = {repeats}\nfolds = {folds}\n"
        f"[workload]\nrepeats = 1\n{entries}",
        encoding="utf-8",
    )
    return path


def tables(out):
    return {path.name: path.read_bytes() for path in Path(out).glob("*.csv")}


def rows(out, name):
    with (Path(out) / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def total(values, *, times):
    """A task."""
    return {"total": values.sum() * times, "process": np.array(os.getpid())}
