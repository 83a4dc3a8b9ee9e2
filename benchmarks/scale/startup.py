"""Start-up beside ASReview, the first run's compiling, and the refusal of too many records."""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from benchmarks import peers
from benchmarks.markdown import table
from benchmarks.scale import tables

REPEATS = 3


def compare(home, measure):
    """Tables by name. `measure(size, feature, interface, **environment)` runs one case afresh."""
    asreview = peers.program("asreview", "asreview")
    topsift = Path(sys.executable).with_name("topsift")
    version = _median(lambda: _seconds(asreview, "--version"))
    reopen = _median(lambda: measure(50_000, "reopen", "web")["seconds"])
    review = home / "reviews" / "50000" / "review.topsift"
    help_ = _median(lambda: _seconds(topsift, "--help"))
    status = _median(lambda: _seconds(topsift, "status", review))
    lab = _median(lambda: _lab(asreview))
    comparisons = [
        ("`topsift --help`", help_, "`asreview --version`", version, 0.1),
        ("`topsift status`, 50,000 records", status, "`asreview --version`", version, 1 / 3),
        ("reopen 50,000 records, to the first record", reopen, "`asreview lab`, empty", lab, 1),
    ]
    starts = table(
        ["Topsift", "time", "ASReview", "time", "ratio", "target"],
        [
            [name, tables.duration(a), peer, tables.duration(b), f"{a / b:.2f}", f"{target:.2f}"]
            for name, a, peer, b, target in comparisons
        ],
    )

    rows = []
    for feature in ("first-ranking", "topics"):
        with tempfile.TemporaryDirectory() as compiled:
            first, second = (
                measure(500, feature, "python", NUMBA_CACHE_DIR=compiled)["seconds"] for _ in "12"
            )
        rows.append([feature, *map(tables.duration, (first, second, first - second))])
    return {
        "start-up": starts,
        "compiling": table(["500 records", "very first run", "later runs", "compiling"], rows),
        "refusal": table(["past the limit", "time", "message"], [_refusal(topsift)]),
    }


def _refusal(topsift):
    from topsift.formats.limits import MAX_RECORDS

    size = MAX_RECORDS + 1000
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "huge.ris").open("w", encoding="utf-8") as file:
            file.writelines(f"TY  - JOUR\nTI  - Trial {n}\nER  - \n" for n in range(size))
        start = time.perf_counter()
        command = [topsift, "import", "huge.topsift", "huge.ris"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    assert done.returncode
    return [f"{size:,} records", tables.duration(seconds), done.stderr.strip()]


def _median(measure):
    return statistics.median(measure() for _ in range(REPEATS))


def _seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def _lab(asreview):
    """Seconds until `asreview lab`, with no project, serves its first page."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [asreview, "lab", "--host", "127.0.0.1", "--port", str(port), "--port-retries", "0"]
    command += ["--no-browser", "--skip-update-check"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as projects:
        start = time.perf_counter()
        lab = subprocess.Popen(command, env=os.environ | {"ASREVIEW_PATH": projects}, **quiet)
        try:
            while lab.poll() is None:
                try:
                    build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/").close()
                except OSError:
                    time.sleep(0.02)
                else:
                    return time.perf_counter() - start
            raise SystemExit("`asreview lab` did not start.")
        finally:
            lab.terminate()
            lab.wait()
