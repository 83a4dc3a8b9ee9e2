"""Check that ASReview loads Topsift's CSV, XLSX and RIS with every record and label.

python -m benchmarks.exports_in_asreview
"""

import csv
import json
import subprocess
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers import data_folder, program
from topsift.formats import read, write
from topsift.records import Screening

LABELS = {"include": 1, "exclude": 0, "maybe": None, None: None}
LOAD = """
import json, sys
from asreview.data.loader import load_records
for path in sys.argv[1:]:
    print(json.dumps([[r.title, r.included] for r in load_records(path, dataset_id="check")]))
"""


def main():
    exports = data_folder() / "exports"
    with (exports / "manifest.csv").open(encoding="utf-8") as manifest:
        # Records from every source together, so that the files have all their extra fields.
        records = [r for row in csv.DictReader(manifest) for r in read(exports / row["file"])]
    entries = [
        (record, Screening(verdict, note="ASReview_relevant?\nER  - ", tags=["a;b"]))
        for record, verdict in zip(records, cycle(LABELS))
    ]
    expected = [[record.title, LABELS[screening.verdict]] for record, screening in entries]
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"export{suffix}") for suffix in (".csv", ".xlsx", ".ris")]
        for path in paths:
            write(path, entries)
        command = [program("asreview"), "-c", LOAD, *paths]
        loaded = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    failed = False
    for path, line in zip(paths, loaded, strict=True):
        same = sum(a == b for a, b in zip(json.loads(line), expected, strict=True))
        print(f"{path.suffix}: {same} of {len(expected)} titles and labels agree")
        failed |= same < len(expected)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
