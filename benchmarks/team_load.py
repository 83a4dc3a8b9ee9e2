"""Fifty reviewers on five reviews of 25,000 records, a decision a second each, on loopback.

    python -m benchmarks.team_load [--seconds N] [--keep DIR]

The reviews are in dual mode. An answer is the saved decision and the next record, as the screening
page asks for them. Its time runs from when the decision was due, so a backlog counts in full.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.peers import data_folder
from tests.support import team as support
from topsift import Review
from topsift.cli.terminal import print_table, progress
from topsift.formats import read

# What each team is looking for. A record is relevant if it has the word.
SUBJECTS = ["hypertension", "software", "depression", "diabetes", "ultrasound"]
SLIPS = 0.02
HIDDEN = re.compile(r'<input type="hidden" name="(record|key)" value="([^"]*)"')


def make_reviews(folder, size):
    """Returns each review's relevant ids. Files that are there already are used again."""
    pool, relevant = [], {}
    for subject in SUBJECTS:
        file = folder / f"{subject}.topsift"
        if not file.exists():
            files = sorted((data_folder() / "reviews").glob("*.csv.gz"))
            pool = pool or [record for source in files for record in read(source)]
            with Review.create(file) as review:
                review.add_records(random.Random(subject).sample(pool, size))
                review.configure(question=subject, include_terms=[subject], exclude_terms=["rats"])
        with Review.open(file) as review:
            relevant[subject] = {entry.id for entry in review.browse(subject, size=size).entries}
    return relevant


def make_teams(server, folder, reviewers):
    owner = support.join(server.link, "owner")
    for subject in SUBJECTS:
        support.upload(owner, folder / f"{subject}.topsift")
        support.set_mode(owner, subject, "dual")
    people = []
    for number in range(reviewers):
        name, review = f"reviewer{number}", SUBJECTS[number % len(SUBJECTS)]
        client = support.join(support.invitation(owner, review), name)
        people.append((name, review, client))
    return owner, people


def screen(port, name, review, client, form, relevant, start, seconds):
    """One reviewer on one kept-alive connection. Returns (seconds, status, decision) rows."""
    rng, rows = random.Random(name), []
    headers = {
        **support.SCRIPT,
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": "; ".join(f"{cookie.name}={cookie.value}" for cookie in client.cookies),
        "X-CSRFToken": next(cookie.value for cookie in client.cookies if "csrf" in cookie.name),
    }
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        for due in start + rng.random() + np.arange(seconds):
            time.sleep(max(due - time.monotonic(), 0))
            record = int(form["record"])
            verdict = "include" if (record in relevant) != (rng.random() < SLIPS) else "exclude"
            body = urlencode({**form, "verdict": verdict})
            connection.request("POST", f"/r/{review}/decide", body, headers)
            answer = connection.getresponse()
            page = answer.read().decode()
            rows.append((time.monotonic() - due, answer.status, (name, record, verdict)))
            form = dict(HIDDEN.findall(page)) or form
    return rows


def run(folder, options):
    with progress("Making the reviews"):
        relevant = make_reviews(folder, options.records)
    with tempfile.TemporaryDirectory(dir=folder) as home, support.serve(home) as server:
        with progress("Inviting the reviewers"):
            owner, people = make_teams(server, folder, options.reviewers)
            forms = [support.first_record(client, review) for _, review, client in people]
        process = psutil.Process(server.process.pid)
        start, cpu_before, lags = time.monotonic() + 1, sum(process.cpu_times()[:2]), []
        with progress("Screening"), ThreadPoolExecutor(len(people)) as pool:
            tasks = [
                pool.submit(screen, server.port, *p, form, relevant[p[1]], start, options.seconds)
                for p, form in zip(people, forms, strict=True)
            ]
            while not all(task.done() for task in tasks):
                answer = owner.get(f"/r/{SUBJECTS[len(lags) % len(SUBJECTS)]}/team/model-lag")
                lags.append(json.loads(answer.text)["seconds"])
                time.sleep(0.23)
        times, statuses, sent = zip(*(row for task in tasks for row in task.result()), strict=True)
        cpu, memory = sum(process.cpu_times()[:2]) - cpu_before, process.memory_info().rss
        files = [Path(home, "reviews", f"{subject}.topsift") for subject in SUBJECTS]
        stored = Counter(row for file in files for row in support.logged(file))
        errors = sum(status != 200 for status in statuses) + server.errors.count("Traceback")

    median, p95, p99 = np.percentile(times, [50, 95, 99]) * 1000
    print_table(
        [
            ("decisions", len(sent), ""),
            ("errors", errors, 0),
            ("lost decisions", (Counter(sent) - stored).total(), 0),
            ("doubled decisions", (stored - Counter(set(sent))).total(), 0),
            ("records served twice to one person", len(sent) - len({row[:2] for row in sent}), 0),
            ("median answer", f"{median:.0f} ms", ""),
            ("95th percentile", f"{p95:.0f} ms", "250 ms"),
            ("99th percentile", f"{p99:.0f} ms", ""),
            ("model behind, at most", f"{max(lags):.2f} s", "1 s"),
            ("server CPU a decision", f"{1000 * cpu / len(sent):.1f} ms", ""),
            ("server memory", f"{memory / 2**20:.0f} MiB", ""),
        ],
        ["measure", "result", "target"],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--reviewers", type=int, default=50)
    parser.add_argument("--records", type=int, default=25_000)
    parser.add_argument("--keep", type=Path, help="keep the reviews here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)) / str(options.records)
        folder.mkdir(parents=True, exist_ok=True)
        run(folder, options)


if __name__ == "__main__":
    main()
