"""Latent Dirichlet allocation by collapsed Gibbs sampling.

The sampler visits only the topics that a word is in now (Yao, Mimno and McCallum 2009), so 500
topics cost little more than 50. It releases the GIL, so a web page stays responsive beside it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from topsift.arrays import Matrix
from topsift.compiled import compiled, vectorised

Array: TypeAlias = NDArray[Any]

# The symmetric priors: ALPHA is shared out among the topics, BETA is for each word.
ALPHA, BETA = 5.0, 0.01
_AVERAGED_SWEEPS = 10
_INFERENCE_STEPS = 15


def fit_topics(
    counts: Matrix,
    topics: int,
    sweeps: int,
    rng: np.random.Generator,
    alpha: float = ALPHA,
    progress: Callable[[float], None] | None = None,
) -> Array:
    """Each word's probability in each topic (words x topics), from the last few sweeps."""
    chain = Chain(counts, topics, rng, alpha)
    averaged = min(_AVERAGED_SWEEPS, (sweeps + 1) // 2)
    totals = np.zeros(counts.shape[1] * topics, dtype=np.float32)
    for sweep in range(sweeps):
        chain.sweep()
        if sweep >= sweeps - averaged:
            np.add.at(totals, chain.words.astype(np.intp) * topics + chain.topics, np.float32(1))
        if progress:
            progress((sweep + 1) / sweeps)
    weights = totals.reshape(-1, topics) / averaged + BETA
    return (weights / weights.sum(axis=0, dtype=np.float64)).astype(np.float32)


def topic_shares(counts: Matrix, word_topics: Array, alpha: float = ALPHA) -> Array:
    """Each row's distribution over fitted topics. A row without words gets an even one."""
    shares = np.empty((counts.shape[0], word_topics.shape[1]), dtype=np.float32)
    prior = np.float32(alpha / word_topics.shape[1])
    _infer(counts.indptr, counts.indices, counts.data, word_topics, prior, shares)
    return shares


class Chain:
    """The sampler's state: a topic for each occurrence of a word."""

    def __init__(self, counts: Matrix, topics: int, rng: np.random.Generator, alpha: float) -> None:
        repeats = counts.data.astype(np.intp)
        self.rng, self.prior = rng, alpha / topics
        self.words = np.repeat(counts.indices, repeats).astype(np.int32)
        self.starts = np.concatenate([[0], np.cumsum(repeats)])[counts.indptr]
        self.topics = rng.integers(topics, size=len(self.words), dtype=np.int32)
        self.sizes = np.bincount(self.topics, minlength=topics)

        # Word w's (topic, count) pairs are the first held[w] rows of pairs[firsts[w]:].
        room = np.minimum(np.bincount(self.words, minlength=counts.shape[1]), topics)
        self.firsts = np.cumsum(room) - room
        cells, times = np.unique(
            self.words.astype(np.intp) * topics + self.topics, return_counts=True
        )
        owners = cells // topics
        self.held = np.bincount(owners, minlength=counts.shape[1])
        places = self.firsts[owners] + np.arange(len(cells)) - np.searchsorted(owners, owners)
        self.pairs = np.zeros((room.sum(), 2), dtype=np.uint32)
        self.pairs[places] = np.column_stack([cells % topics, times])

    def sweep(self) -> None:
        draws = self.rng.random(len(self.words))
        word_state = (self.pairs, self.firsts, self.held)
        _sweep(self.words, self.starts, self.topics, self.sizes, *word_state, self.prior, draws)


@compiled
def _sweep(
    words: Array,
    starts: Array,
    topics: Array,
    sizes: Array,
    pairs: Array,
    firsts: Array,
    held: Array,
    prior: float,
    draws: Array,
) -> None:
    # A topic's chance is pull[topic] x (the word's count in it + BETA).
    count = len(sizes)
    smoothing = BETA * len(held)
    in_row, pull, running = np.empty(count), np.empty(count), np.empty(count)
    for row in range(len(starts) - 1):
        for topic in range(count):
            in_row[topic] = prior
        for place in range(starts[row], starts[row + 1]):
            in_row[topics[place]] += 1
        all_pull = 0.0
        for topic in range(count):
            pull[topic] = in_row[topic] / (sizes[topic] + smoothing)
            all_pull += pull[topic]

        for place in range(starts[row], starts[row + 1]):
            word, old = words[place], topics[place]
            first, length = firsts[word], held[word]
            in_row[old] -= 1
            sizes[old] -= 1
            all_pull -= pull[old]
            pull[old] = in_row[old] / (sizes[old] + smoothing)
            all_pull += pull[old]

            mass, left = 0.0, 0
            for slot in range(length):
                # Unsigned indices spare Numba its check for negative ones.
                pair = np.uint64(first + slot)
                own = pairs[pair, 0] == old
                left = slot if own else left
                mass += pull[pairs[pair, 0]] * (pairs[pair, 1] - own)
                running[slot] = mass

            draw = draws[place] * (mass + BETA * all_pull)
            slot = 0
            if draw < mass:
                while running[slot] <= draw:
                    slot += 1
                new = np.int64(pairs[first + slot, 0])
            else:
                new, rest = np.int64(0), (draw - mass) / BETA - pull[0]
                while rest >= 0 and new < count - 1:
                    new += 1
                    rest -= pull[new]
                while slot < length and pairs[first + slot, 0] != new:
                    slot += 1

            pairs[first + left, 1] -= 1
            emptied = pairs[first + left, 1] == 0
            if slot < length:
                pairs[first + slot, 1] += 1
                if emptied and slot != left:
                    pairs[first + left, 0] = pairs[first + length - 1, 0]
                    pairs[first + left, 1] = pairs[first + length - 1, 1]
                    held[word] -= 1
            else:
                slot = left if emptied else length
                held[word] += not emptied
                pairs[first + slot, 0], pairs[first + slot, 1] = new, 1

            topics[place] = new
            in_row[new] += 1
            sizes[new] += 1
            all_pull -= pull[new]
            pull[new] = in_row[new] / (sizes[new] + smoothing)
            all_pull += pull[new]


@vectorised
def _infer(
    starts: Array, words: Array, counts: Array, word_topics: Array, prior: np.float32, shares: Array
) -> None:
    """Expectation-maximisation of each row's shares, with the topics held still."""
    count = shares.shape[1]
    support = np.empty(count, dtype=np.float32)
    for row in range(len(shares)):
        share = shares[row]
        for topic in range(count):
            share[topic] = 1
        for _ in range(_INFERENCE_STEPS):
            for topic in range(count):
                support[topic] = 0
            for place in range(starts[row], starts[row + 1]):
                chances = word_topics[words[place]]
                chance = np.float32(0)
                for topic in range(count):
                    chance += share[topic] * chances[topic]
                weight = counts[place] / chance
                for topic in range(count):
                    support[topic] += weight * chances[topic]
            total = np.float32(0)
            for topic in range(count):
                share[topic] = share[topic] * support[topic] + prior
                total += share[topic]
            for topic in range(count):
                share[topic] /= total
