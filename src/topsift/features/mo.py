"""The three representations of Mo et al. (2015): TF-IDF, topics and term-enriched topics."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

import numpy as np
from scipy import sparse

from topsift.arrays import Matrix
from topsift.features import Features
from topsift.features.stored import stored_features
from topsift.features.topics.corpus import Corpus, read_corpus, text_of
from topsift.features.topics.lda import fit_topics, topic_shares
from topsift.features.topics.terms import Vocabulary, find_terms, word_classes
from topsift.records import Record

TOPICS = 150  # the paper's best count for its largest corpus
SWEEPS = 200
# A recipe learns its topics from at most this many records, and then applies them to all.
MOST_FITTED = 20_000
_VERSION = 1


def tfidf(records: Iterable[Record], key: str | None = None) -> Features:
    def compute(records: Iterable[Record]) -> Matrix:
        corpus = read_corpus(map(text_of, records))
        return weigh(corpus.count(corpus.repeated_words()))

    return stored_features("mo-tfidf", compute, records, key, _VERSION)


def topics(
    records: Iterable[Record],
    key: str | None = None,
    *,
    count: int = TOPICS,
    sweeps: int = SWEEPS,
    seed: int = 0,
    terms: bool = False,
) -> Features:
    def compute(records: Iterable[Record]) -> Matrix:
        corpus = read_corpus(map(text_of, records))
        rng = np.random.default_rng(seed)
        sample = corpus.sample(MOST_FITTED, rng)
        columns = vocabulary(sample, terms=terms)
        word_topics = fit_topics(columns.count(sample), count, sweeps, rng)
        return topic_shares(columns.count(corpus), word_topics)

    return stored_features("mo-topics", compute, records, key, _VERSION, count, sweeps, seed, terms)


term_topics = partial(topics, terms=True)


def vocabulary(corpus: Corpus, *, terms: bool) -> Vocabulary:
    found = find_terms(corpus, word_classes(corpus)) if terms else []
    return Vocabulary(corpus.repeated_words(), found)


def weigh(counts: Matrix) -> Matrix:
    """TF-IDF, with each row at unit length."""
    from sklearn.feature_extraction.text import TfidfTransformer

    if not counts.nnz:
        return sparse.csr_array((counts.shape[0], 1), dtype=np.float32)
    return sparse.csr_array(TfidfTransformer().fit_transform(counts))
