"""Runs in BibDedupe's environment: de-duplicate one set, and print the groups and the time."""

import json
import sys
import time

import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep

if __name__ == "__main__":
    records = pd.read_csv(sys.argv[1], dtype=object, keep_default_na=False).drop(columns="group")
    records = records.rename(columns={"authors": "author", "issue": "number"})
    records["ID"] = [str(row) for row in range(len(records))]
    records["ENTRYTYPE"] = "article"
    start = time.perf_counter()
    groups = cluster(match(block(prep(records, verbosity_level=0))))
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "groups": [list(map(int, rows)) for rows in groups]}))
