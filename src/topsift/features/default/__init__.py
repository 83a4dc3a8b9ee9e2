"""The default features. Each row holds, in order:

- the word prior's score, which the classifier adds as it is;
- a constant for the intercept, and the likeness columns, which every row stores in full;
- TF-IDF blocks of words, word pairs, title words, keywords and keywords' words.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

import numpy as np
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from topsift.arrays import Rows, Scores
from topsift.features import Features
from topsift.features.cache import Arrays, cached
from topsift.features.default import likeness, word_prior
from topsift.features.default.blocks import Block, Counts, Vocabulary
from topsift.features.default.lexicon import Lexicon
from topsift.features.default.neighbourhoods import Neighbourhoods
from topsift.features.default.terms import Stems, terms_by_block
from topsift.records import Record

# Raise this with any change to what the features hold: it is part of the cache key.
VERSION = 5
DENSE_COLUMNS = 2 + likeness.COLUMNS
BLOCK_WEIGHTS = {"words": 0.35, "pairs": 0.45, "title": 0.1, "keywords": 0.12, "keyword_words": 0.1}
INTERCEPT = 0.3
CHUNK = 2000
SAMPLE = 6000


def default_features(
    records: Iterable[Record], key: str | None = None, prior: Mapping[str, float] | None = None
) -> Features:
    """Cached under `key` if there is one. `prior` replaces the shipped word prior."""

    def compute() -> Arrays:
        # One thread, so that the result does not depend on the number of cores.
        with threadpool_limits(1):
            return _compute(records, word_prior.shipped() if prior is None else prior)

    arrays = compute() if key is None else cached("default", f"{VERSION} {key}", compute)
    size = len(arrays["starts"]) - 1
    vocabularies = {
        name: Vocabulary(arrays[f"{name}_hashes"], arrays[f"{name}_holders"], size)
        for name in BLOCK_WEIGHTS
    }
    width = DENSE_COLUMNS + sum(len(vocabulary.hashes) for vocabulary in vocabularies.values())
    matrix = csr_array((arrays["values"], arrays["columns"], arrays["starts"]), (size, width))
    return Features(matrix, Lexicon(vocabularies, DENSE_COLUMNS), arrays["neighbourhoods"])


def _compute(records: Iterable[Record], prior: Mapping[str, float]) -> Arrays:
    counts, years = _count(records)
    vocabularies = {name: Vocabulary.of(chunks) for name, chunks in counts.items()}
    pieces = _rows(vocabularies, counts, years, prior) if len(years[0]) else ()
    values, columns, starts = bytearray(), bytearray(), [np.zeros(1, np.int32)]
    neighbourhoods = [np.zeros(0, np.intp)]
    # Growing buffers in place avoids holding the matrix twice.
    for piece, groups in pieces:
        neighbourhoods.append(groups)
        values += piece.data.astype(np.float32, copy=False).data
        columns += piece.indices.astype(np.int32, copy=False).data
        starts.append(piece.indptr[1:] + starts[-1][-1])
    return {
        "values": np.frombuffer(values, np.float32),
        "columns": np.frombuffer(columns, np.int32),
        "neighbourhoods": np.concatenate(neighbourhoods),
        "starts": np.concatenate(starts, dtype=np.int32),
        **{f"{name}_hashes": vocabulary.hashes for name, vocabulary in vocabularies.items()},
        **{f"{name}_holders": vocabulary.holders for name, vocabulary in vocabularies.items()},
    }


def _count(records: Iterable[Record]) -> tuple[dict[str, list[Counts]], list[Scores]]:
    """Term counts by block, and years, for each chunk. There is always at least one chunk."""
    counts: dict[str, list[Counts]] = {name: [] for name in BLOCK_WEIGHTS}
    years: list[Scores] = []
    stems, remaining = Stems(), iter(records)
    while (chunk := list(islice(remaining, CHUNK))) or not years:
        for name, terms in terms_by_block(chunk, stems).items():
            counts[name].append(Counts.of(terms, len(chunk)))
        years.append(np.array([record.year or np.nan for record in chunk]))
    return counts, years


def _rows(
    vocabularies: dict[str, Vocabulary],
    counts: dict[str, list[Counts]],
    years: list[Scores],
    prior: Mapping[str, float],
) -> Iterator[tuple[csr_array, Rows]]:
    """Each chunk's finished rows and their neighbourhoods. Uses up `counts` as it goes."""
    words = vocabularies["words"]
    step = -(-words.records // SAMPLE)
    samples = {
        name: vocabularies[name].frequencies(Counts.sample(chunks, step))
        for name, chunks in counts.items()
    }
    blocks = {
        name: Block(vocabularies[name], samples[name], weight, impute=name.startswith("keyword"))
        for name, weight in BLOCK_WEIGHTS.items()
    }
    sample_years = np.concatenate([chunk[::step] for chunk in years])
    alike = likeness.Likeness(samples, sample_years, vocabularies)
    neighbourhoods = Neighbourhoods(blocks["words"].weigh(samples["words"]))
    prior_weights = word_prior.column_weights(prior, words.hashes)
    prior_mean = (word_prior.presence(samples["words"]) @ prior_weights).mean()
    del samples
    for chunk_years in years:
        chunk = {name: vocabularies[name].frequencies(counts[name].pop(0)) for name in counts}
        dense = np.empty((len(chunk_years), DENSE_COLUMNS), np.float32)
        dense[:, 0] = word_prior.presence(chunk["words"]) @ prior_weights - prior_mean
        dense[:, 1] = INTERCEPT
        dense[:, 2:] = alike.columns(chunk, chunk_years)
        sparse = {name: block.weigh(chunk[name]) for name, block in blocks.items()}
        rows = hstack([_stored_in_full(dense), *sparse.values()], format="csr")
        yield rows, neighbourhoods.of(sparse["words"])


def _stored_in_full(dense: Scores) -> csr_array:
    stored = csr_array(np.ones_like(dense))
    stored.data = dense.ravel()
    return stored
