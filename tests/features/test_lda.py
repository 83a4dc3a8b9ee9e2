from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import gammaln

from topsift.features.topics import lda


@pytest.mark.parametrize("alpha", [0.6, 5.0])
def test_the_sampler_draws_from_the_exact_posterior(alpha):
    counts = sparse.csr_array(np.array([[2, 1, 0], [1, 0, 1]], np.float32))
    chain = lda.Chain(counts, 3, np.random.default_rng(0), alpha)
    rows = np.repeat([0, 1], np.diff(chain.starts))

    def grouping(topics):
        return tuple(topics.index(topic) for topic in topics)

    exact = Counter()
    for topics in product(range(3), repeat=5):
        by_row, by_word = np.zeros((2, 3)), np.zeros((3, 3))
        np.add.at(by_row, (rows, topics), 1)
        np.add.at(by_word, (chain.words, topics), 1)
        exact[grouping(topics)] += np.exp(
            gammaln(by_row + alpha / 3).sum()
            + gammaln(by_word + lda.BETA).sum()
            - gammaln(by_word.sum(axis=0) + 3 * lda.BETA).sum()
        )
    seen = Counter()
    for _ in range(60_000):
        chain.sweep()
        seen[grouping(chain.topics.tolist())] += 1
    distance = sum(abs(exact[key] / exact.total() - seen[key] / seen.total()) for key in exact) / 2
    assert distance < 0.03


@given(st.integers(0, 1000), st.integers(1, 12))
def test_the_sparse_counts_stay_true(seed, topics):
    rng = np.random.default_rng(seed)
    counts = sparse.csr_array(rng.poisson(0.5, (8, 9)).astype(np.float32))
    chain = lda.Chain(counts, topics, rng, lda.ALPHA)
    for _ in range(10):
        chain.sweep()
    for word, (first, held) in enumerate(zip(chain.firsts, chain.held, strict=True)):
        pairs = sorted(map(tuple, chain.pairs[first : first + held].tolist()))
        assert pairs == sorted(Counter(chain.topics[chain.words == word].tolist()).items())
    assert chain.sizes.tolist() == np.bincount(chain.topics, minlength=topics).tolist()


def test_planted_topics_and_shares_are_recovered():
    rng = np.random.default_rng(0)
    planted = np.kron(np.eye(3), np.full(10, 0.1))
    shares = rng.dirichlet([0.3] * 3, 150)
    drawn = [rng.multinomial(100, share @ planted) for share in shares]
    counts = sparse.csr_array(np.array([*drawn, np.zeros(30)], np.float32))

    word_topics = lda.fit_topics(counts, 3, 60, rng, alpha=1)
    found = lda.topic_shares(counts, word_topics, alpha=1)

    order = (planted @ word_topics).argmax(axis=1)
    assert np.abs(word_topics.T[order] - planted).max() < 0.03
    assert np.abs(found[:-1, order] - shares).mean() < 0.04
    assert found[-1] == pytest.approx(1 / 3)
