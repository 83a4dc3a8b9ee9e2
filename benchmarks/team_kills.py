"""Kill a team server at random moments during decisions and imports, then fill its disk.

    python -m benchmarks.team_kills [--kills N] [--seed N]

It stops at the first lost or doubled decision, half-made import or damaged file.
"""

import argparse
import tempfile
from pathlib import Path

from tests.support import crashes
from topsift.cli.terminal import print_table, progress


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, progress("Killing the server") as report:
        trial = crashes.survive_kills(Path(folder), options.kills, options.seed, report)
    with tempfile.TemporaryDirectory() as folder:
        full_disk = crashes.on_small_disk(folder)
    if full_disk and full_disk.returncode:
        raise SystemExit(full_disk.stderr)
    print_table(
        [
            ("kills, each followed by an integrity check", options.kills),
            ("kills during an import", trial.interrupted["imports"]),
            ("  stored whole, though unanswered", trial.searches_stored - len(trial.imports)),
            ("decisions cut off, then retried", trial.interrupted["decisions"]),
            ("  stored already, though unanswered", trial.interrupted["stored"]),
            ("decisions acknowledged, each stored once", len(trial.decisions)),
            ("imports acknowledged, each stored whole", len(trial.imports)),
            ("full disk", full_disk.stdout.strip() if full_disk else "not run: needs unshare"),
        ]
    )


if __name__ == "__main__":
    main()
