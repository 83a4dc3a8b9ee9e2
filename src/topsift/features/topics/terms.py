"""Multi-word terms by C-value (Frantzi, Ananiadou and Mima 2000), the method behind TerMine."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topsift.arrays import Mask, Matrix, Rows
from topsift.features.topics.corpus import BREAK, Corpus, Stream

Term: TypeAlias = tuple[int, ...]

LONGEST = 5  # words
LEAST_C_VALUE = 2.0  # a pair of words that occurs twice and is part of no longer term
OTHER, ADJECTIVE, NOUN = 0, 1, 2

_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(slots=True)
class Vocabulary:
    """The columns of a count matrix: single words, then terms."""

    words: Rows
    terms: list[Term]

    def columns(self) -> list[Term]:
        return [(word,) for word in self.words.tolist()] + self.terms

    def names(self, corpus: Corpus) -> list[str]:
        return [" ".join(corpus.spellings[word] for word in term) for term in self.columns()]

    def count(self, corpus: Corpus) -> Matrix:
        """Counts by row. The words of a term also count as words, as in the paper."""
        words = corpus.count(self.words)
        if not self.terms:
            return words
        finder = _Finder(self.terms, len(corpus.words))
        terms = [
            block.tally(finder.find(block.stream), len(self.terms)) for block in corpus.blocks()
        ]
        return sparse.hstack([words, sparse.vstack(terms, format="csr")], format="csr")


def word_classes(corpus: Corpus) -> NDArray[np.int8]:
    """NOUN, ADJECTIVE or OTHER for each word."""
    from textblob.en import parser

    uses = np.bincount(corpus.stream, minlength=len(corpus.words))
    present = np.setdiff1d(np.flatnonzero(uses), [BREAK])
    tags = np.zeros(len(corpus.words), dtype="U3")
    tags[present] = [tag for _, tag in parser.find_tags([corpus.spellings[w] for w in present])]
    # The tagger guesses that an unknown word in -ate is a verb, but here most are drugs.
    tags[[w for w in np.flatnonzero(tags == "VBP") if corpus.words[w] not in parser.lexicon]] = "NN"
    adjective = tags == "JJ"
    # It also ignores context, and always takes "sleep" for a verb. Where the corpus puts
    # adjectives before such a word, it is a noun.
    described = np.bincount(corpus.stream[1:][adjective[corpus.stream[:-1]]], minlength=len(uses))
    doubtful = np.isin(tags, ("VB", "VBP", "VBZ", "VBG", "RB"))
    noun = np.char.startswith(tags, "NN") | (doubtful & (described >= np.maximum(2, uses / 15)))
    return np.select([noun, adjective], [NOUN, ADJECTIVE], OTHER).astype(np.int8)


def find_terms(corpus: Corpus, classes: NDArray[np.int8]) -> list[Term]:
    """The corpus's terms, highest C-value first."""
    values = c_values(candidates(corpus, classes))
    terms = (term for term, value in values.items() if value >= LEAST_C_VALUE)
    return sorted(terms, key=values.__getitem__, reverse=True)


def candidates(corpus: Corpus, classes: NDArray[np.int8]) -> dict[Term, int]:
    """The frequency of each repeated string of the form (adjective | noun)+ noun."""
    usable: Mask = classes[corpus.stream] != OTHER
    edges = np.flatnonzero(np.diff(usable, prepend=False, append=False)).reshape(-1, 2)
    edges = edges[edges[:, 1] - edges[:, 0] > 1]
    stream, is_noun = corpus.stream.tolist(), (classes == NOUN).tolist()
    runs = Counter(tuple(stream[first:end]) for first, end in edges.tolist())
    frequency: Counter[Term] = Counter()
    for run, times in runs.items():
        for part in _parts(run):
            if is_noun[part[-1]]:
                frequency[part] += times
    return {term: times for term, times in frequency.items() if times > 1}


def c_values(frequency: Mapping[Term, int]) -> dict[Term, float]:
    """log2(length) x (frequency - mean frequency of the longer candidates that contain it)."""
    longer: defaultdict[Term, list[int]] = defaultdict(list)
    for term, times in frequency.items():
        for part in set(_parts(term)) - {term}:
            longer[part].append(times)

    def nested(term: Term) -> float:
        return sum(longer[term]) / len(longer[term]) if term in longer else 0.0

    return {term: math.log2(len(term)) * (n - nested(term)) for term, n in frequency.items()}


def _parts(run: Term) -> Iterator[Term]:
    for first in range(len(run) - 1):
        for end in range(first + 2, min(first + LONGEST, len(run)) + 1):
            yield run[first:end]


class _Finder:
    """Finds terms in a stream by a 64-bit hash of their words."""

    def __init__(self, terms: list[Term], words: int) -> None:
        table = np.array([term + (BREAK,) * (LONGEST - len(term)) for term in terms], np.uint64)
        hashes = table[:, 0]
        for column in table.T[1:]:
            hashes = np.where(column == BREAK, hashes, hashes * _MIX + column)
        self.order = np.argsort(hashes)
        self.hashes = hashes[self.order]
        self.used = np.zeros(words, dtype=bool)
        self.used[table] = True
        self.used[BREAK] = False

    def find(self, stream: Stream) -> Stream:
        """For each place, the longest term that starts there and is inside no other; else -1."""
        found = np.full(len(stream), -1, dtype=np.int32)
        ends = np.zeros(len(stream), dtype=np.intp)
        places = np.flatnonzero(self.used[stream])
        hashes = stream[places].astype(np.uint64)
        for step in range(1, LONGEST):
            # The break that ends the stream keeps this in bounds.
            following = stream[places + step]
            go_on = self.used[following]
            places, hashes = (
                places[go_on],
                hashes[go_on] * _MIX + following[go_on].astype(np.uint64),
            )
            nearest = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
            hit = self.hashes[nearest] == hashes
            found[places[hit]] = self.order[nearest[hit]]
            ends[places[hit]] = places[hit] + step
        found[1:][ends[1:] <= np.maximum.accumulate(ends)[:-1]] = -1
        return found
