"""The topic map's CPU time by size of search, beside scikit-learn's LDA on 5,000 records.

python -m benchmarks.topics [SIZE...]
"""

import csv
import gzip
import os
import sys
import tempfile
import time
from itertools import cycle, islice

from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.peers import data_folder
from topsift.features.topic_map import map_topics
from topsift.records import Record

PEER_SIZE = 5_000


def main(sizes):
    path = data_folder() / "duplicates" / "srsr.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        records = [Record(row["title"], row["abstract"]) for row in csv.DictReader(file)]
    start = time.process_time()
    map_topics(records[:50])
    print(f"Loading the tagger and the compiled code: {time.process_time() - start:.1f} s")

    start = time.process_time()
    texts = (f"{record.title} {record.abstract}" for record in records[:PEER_SIZE])
    counts = CountVectorizer(stop_words="english", min_df=3, max_df=0.3).fit_transform(texts)
    LatentDirichletAllocation(28, random_state=0).fit_transform(counts)
    peer = time.process_time() - start
    print(f"scikit-learn's LDA, {PEER_SIZE:,} records, single words: {peer:.1f} s")

    for size in sizes:
        start = time.process_time()
        # Past its own size, the search repeats.
        found = map_topics(islice(cycle(records), size), key=str(size))
        seconds = time.process_time() - start
        ratio = f", {peer / seconds:.1f} times as fast" if size == PEER_SIZE else ""
        print(f"Topsift, {size:,} records, {len(found.topics)} topics: {seconds:.1f} s{ratio}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache, threadpool_limits(1):
        os.environ["TOPSIFT_CACHE"] = cache
        main([int(size) for size in sys.argv[1:]] or [PEER_SIZE, 50_000, 500_000])
