"""De-duplication: quality on searches with known duplicates, and speed beside BibDedupe.

python -m benchmarks.duplicates [--peer] [SET...]
"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import time
from collections import Counter
from pathlib import Path

import topsift
from benchmarks import peers
from topsift.duplicates import find_duplicates

PEER = Path(__file__).with_name("duplicates_peer.py")


def true_groups(path):
    csv.field_size_limit(2**30)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [row["group"] for row in csv.DictReader(file)]


def score(truth, groups, possible=()):
    """Count the duplicates found, those that a person would add, and the false merges."""
    # A false merge earns nothing: only rows of one true group are ever linked here.
    link = list(range(len(truth)))

    def first(row):
        while link[row] != row:
            row = link[row]
        return row

    counts = Counter(records=len(truth), duplicates=len(truth) - len(set(truth)))
    for group in groups:
        firsts = {}
        for row in group:
            link[row] = firsts.setdefault(truth[row], row)
        counts.update(found=len(group) - len(firsts), false=len(firsts) - 1)
    for a, b in possible:
        counts["pairs"] += 1
        if truth[a] == truth[b] and first(a) != first(b):
            link[first(b)] = first(a)
            counts["confirmed"] += 1
    return counts


def run_topsift(path, truth):
    records = topsift.read(path)
    assert len(records) == len(truth)
    start = time.perf_counter()
    found = find_duplicates(records)
    seconds = time.perf_counter() - start
    return Counter(score(truth, found.groups, found.possible), seconds=seconds)


def run_peer(path, truth):
    command = [peers.program("bibdedupe"), "-P", PEER, path]
    done = subprocess.run(
        command, env=os.environ | peers.ONE_CORE, stdout=subprocess.PIPE, check=True
    )
    result = json.loads(done.stdout.splitlines()[-1])
    return Counter(score(truth, result["groups"]), seconds=result["seconds"])


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_result(name, ours, theirs):
    cells = [
        name,
        f"{ours['records']:,}",
        f"{ours['duplicates']:,}",
        f"{ours['found'] / ours['duplicates']:.4f}",
        f"{ours['false']}",
        f"{(ours['found'] + ours['confirmed']) / ours['duplicates']:.4f}",
        f"{100 * ours['pairs'] / ours['records']:.2f}",
        f"{ours['seconds']:.2f}",
    ]
    if theirs:
        cells += [
            f"{theirs['found'] / theirs['duplicates']:.4f}",
            f"{theirs['false']}",
            f"{theirs['seconds']:.1f}",
            f"{theirs['seconds'] / ours['seconds']:.0f}",
        ]
    print_row(*cells)


def main():
    folder = peers.data_folder() / "duplicates"
    names = sorted(path.name.removesuffix(".csv.gz") for path in folder.glob("*.csv.gz"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"default: {' '.join(names)}")
    parser.add_argument("--peer", action="store_true", help="run BibDedupe too (slow)")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(names):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")

    header = ["set", "records", "duplicates", "sensitivity", "false merges"]
    header += ["with doubtful pairs", "pairs per 100 records", "seconds"]
    if options.peer:
        header += ["BibDedupe: sensitivity", "false merges", "seconds", "times slower"]
    print_row(*header)
    print_row("---", *["---:"] * (len(header) - 1))
    all_ours, all_theirs = Counter(), Counter()
    for name in options.sets or names:
        path = folder / f"{name}.csv.gz"
        truth = true_groups(path)
        ours = run_topsift(path, truth)
        theirs = run_peer(path, truth) if options.peer else Counter()
        print_result(name, ours, theirs)
        all_ours.update(ours)
        all_theirs.update(theirs)
    print_result("pooled", all_ours, all_theirs)
    print("\nSeconds leave out start-up and reading, for both tools. BibDedupe may use every core.")


if __name__ == "__main__":
    main()
