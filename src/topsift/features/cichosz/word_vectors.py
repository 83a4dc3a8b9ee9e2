"""FastText features (Bojanowski et al. 2017), trained on the records themselves."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from topsift.arrays import Matrix
from topsift.extras import import_extra
from topsift.features import Features
from topsift.features.cichosz.tokens import title_and_abstract, words
from topsift.features.stored import stored_features
from topsift.records import Record

DIMENSIONS = 100
# fastText's default for how often a word must occur to be trained.
LEAST_COUNT = 5
# Training takes a random sample of at most this many records. The paper's sets together have fewer.
MOST_TRAINED = 20_000


def word_vectors(records: Iterable[Record], key: str | None = None) -> Features:
    """Each record as the mean of its words' unit-length skip-gram vectors."""
    return stored_features("fasttext", _embed, records, key, DIMENSIONS, MOST_TRAINED)


def _embed(records: Iterable[Record]) -> Matrix:
    fasttext = import_extra("fasttext", "papers")
    lines = [" ".join(found) for found in words(map(title_and_abstract, records))]
    vectors = np.zeros((len(lines), DIMENSIONS), np.float32)
    if not any(lines):
        return vectors
    trained = np.sort(np.random.default_rng(0).permutation(len(lines))[:MOST_TRAINED])
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.txt"
        corpus.write_text("".join(f"{lines[row]}\n" for row in trained), encoding="utf-8")
        model = fasttext.train_unsupervised(
            str(corpus),
            model="skipgram",
            dim=DIMENSIONS,
            # A line's end counts as a word, so this never leaves the vocabulary empty.
            minCount=min(LEAST_COUNT, len(trained)),
            # Threads race to update the vectors, so only one gives a repeatable result.
            thread=1,
            verbose=0,
        )
    for row, line in enumerate(lines):
        vectors[row] = model.get_sentence_vector(line)
    return vectors
