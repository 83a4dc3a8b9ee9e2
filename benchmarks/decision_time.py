"""From a decision to a next record that takes it into account, beside ASReview LAB.

Both servers run on loopback, on the same file and with the same earlier decisions. Topsift is
timed until its answer holds the next record; ASReview only until it has stored a new ranking.
"""

import csv
import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.asreview_lab import Lab
from benchmarks.peak_memory import PeakMemory
from benchmarks.peers import ONE_CORE
from benchmarks.screening.reviews import suite
from tests.support.web import SCRIPT, Client, Server
from topsift.cli.terminal import print_table
from topsift.review import Review

SIZES = (2_500, 25_000)
EARLIER = 2_000
TIMED, PEER_TIMED = 50, 7
TOPIC = "Cohen_ACEInhibitors"


def write_search(path, size):
    """One review's records, then other reviews' as irrelevant ones. Returns title -> truth."""
    found = {}
    for review in sorted(suite("core"), key=lambda review: review.name != TOPIC):
        for record, relevant in zip(*review.load(), strict=True):
            if record.title and len(found) < size:
                found.setdefault(record.title, (record, relevant and review.name == TOPIC))
        if len(found) == size:
            break
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["title", "abstract", "keywords"])
        table.writerows([r.title, r.abstract, "; ".join(r.keywords)] for r, _ in found.values())
    return {title: bool(relevant) for title, (_, relevant) in found.items()}


def time_topsift(folder, search, truth):
    """Returns (medians by earlier decisions, peak MiB, the titles in the order screened)."""
    path, medians = folder / "timed.topsift", {}
    environment = os.environ | ONE_CORE | {"TOPSIFT_CACHE": str(folder / "cache")}
    with (
        Server("screen", path, "--no-browser", env=environment) as server,
        PeakMemory(server.process.pid) as memory,
    ):
        client = Client(server.link)
        files = [("files", search.name, search.read_bytes())]
        client.settled(client.post("searches/upload", files=files).url)
        with Review.open(path) as review:
            titles = {e.id: e.record.title for e in review.browse(size=len(truth)).entries}
        order = []

        def decide(form):
            order.append(titles[int(form["record"])])
            verdict = "include" if truth.get(order[-1]) else "exclude"
            start = time.perf_counter()
            answer = client.post("decide", form | {"verdict": verdict}, headers=SCRIPT)
            return time.perf_counter() - start, answer.hidden("decision")

        client.settled("./")
        for relevant in (True, False):  # the least that either tool needs for a model
            _, form = decide({"record": next(n for n in titles if truth[titles[n]] == relevant)})
        for earlier in (0, EARLIER):
            while len(order) < earlier:
                _, form = decide(form)
            seconds = []
            for _ in range(TIMED):
                took, form = decide(form)
                seconds.append(took)
            medians[earlier] = median(seconds)
    return medians, memory.mib, order


def time_asreview(folder, search, truth, order):
    rows, labels, medians = {title: n for n, title in enumerate(truth)}, list(truth.values()), {}
    with Lab(folder / "lab", search) as lab, PeakMemory(lab.process.pid) as memory:
        done = set()
        for earlier in (0, EARLIER):
            todo = [rows[title] for title in order[: max(earlier, 2)] if rows[title] not in done]
            for row in todo:
                lab.label(row, labels[row], retrain=row == todo[-1])
            seconds = []
            for _ in range(PEER_TIMED):
                row = lab.next_row()
                start = time.perf_counter()
                lab.label(row, labels[row], retrain=True)
                seconds.append(time.perf_counter() - start)
                done.add(row)
            done.update(todo)
            medians[earlier] = median(seconds)
    return medians, memory.mib


def main():
    times, memory = [], []
    for size in SIZES:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            search = folder / "search.csv"
            truth = write_search(search, size)
            ours, our_peak, order = time_topsift(folder, search, truth)
            theirs, their_peak = time_asreview(folder, search, truth, order)
        for earlier in ours:
            both = (f"{1000 * medians[earlier]:,.1f}" for medians in (ours, theirs))
            times.append([f"{size:,}", earlier, *both, f"{theirs[earlier] / ours[earlier]:.0f}"])
        share = f"{our_peak / their_peak:.2f}"
        memory.append([f"{size:,}", f"{our_peak:.0f}", f"{their_peak:.0f}", share])
    print_table(times, ["records", "decisions", "Topsift ms", "ASReview ms", "times faster"])
    print_table(memory, ["records", "Topsift peak MiB", "ASReview peak MiB", "share"])


if __name__ == "__main__":
    main()
