"""A search's themes, as a map of the term-enriched topics of Mo et al. (2015)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from topsift.arrays import Matrix, Scores
from topsift.features.cache import Arrays, cached, content_key
from topsift.features.topic_map.bubbles import place_bubbles
from topsift.features.topic_map.names import BOILERPLATE, describe, name_topics
from topsift.features.topics.corpus import Corpus, read_corpus
from topsift.features.topics.terms import OTHER, Vocabulary, find_terms, word_classes
from topsift.records import Record

NO_TOPIC = -1
FEWEST_TOPICS, MOST_TOPICS = 2, 30
FEWEST_RECORDS = 10
MOST_FITTED = 6_000  # records

_MOST_CHARACTERS = 2_500  # of a title or abstract
_MOST_SHARE = 0.3  # A word in more of the records than this tells no theme from another.
_SWEEPS = 150
_ALPHA = 1.0  # Low, so that most records have one clear topic.
_TITLE_NOTE = re.compile(r"\[(?:\w+|\d+ refs)\]")  # as Ovid adds them: "[Russian]", "[12 refs]"
_VERSION = 1


@dataclass(frozen=True, slots=True)
class Topic:
    number: int
    name: str
    terms: list[str]
    size: int  # the records whose main topic this is
    # A circle inside the unit square. Similar topics are near each other, and area follows size.
    x: float
    y: float
    radius: float


@dataclass(frozen=True, slots=True)
class TopicMap:
    topics: list[Topic]  # largest first; none when there is too little text
    main: NDArray[np.int16]  # each record's main topic, or NO_TOPIC


def map_topics(
    records: Iterable[Record],
    *,
    total: int | None = None,
    key: str | None = None,
    seed: int = 0,
    progress: Callable[[float, float], None] | None = None,
) -> TopicMap:
    """Find the topics, calling `progress(done, total)` on the way.

    `key` stands for the records' content, so that a cached map need not read them. A lazy
    iterable is read once, and cached only under a key; its length, `total`, serves the progress
    reports.
    """
    if isinstance(records, Sized):
        total, key = len(records), key or content_key(records)
    meter = _Meter(total or 0, progress)
    compute = partial(_map, records, seed, meter)
    stored = cached("topic-map", repr((key, seed, _VERSION)), compute) if key else compute()
    meter.applied(1)
    main = stored["main"]
    sizes = np.bincount(main[main != NO_TOPIC]).tolist()
    described = zip(*(stored[part].tolist() for part in ("names", "terms", "circles")), strict=True)
    topics = [
        Topic(number, name, terms.split("\n"), sizes[number], *circle)
        for number, (name, terms, circle) in enumerate(described)
    ]
    return TopicMap(topics, main)


def _map(records: Iterable[Record], seed: int, meter: _Meter) -> Arrays:
    from topsift.features.topics.lda import fit_topics, topic_shares

    rng = np.random.default_rng(seed)
    corpus = read_corpus(_texts(records, meter), digits=True)
    sample = corpus.sample(MOST_FITTED, rng)
    vocabulary = _telling_vocabulary(sample)
    counts = _damp(vocabulary.count(sample))
    usable = np.count_nonzero(np.diff(counts.indptr))
    if usable < FEWEST_RECORDS:
        nothing = dict.fromkeys(("names", "terms", "circles"), np.empty(0))
        return nothing | {"main": np.full(len(corpus), NO_TOPIC, dtype=np.int16)}

    count = int(np.clip(round(np.sqrt(usable) / 2.5), FEWEST_TOPICS, MOST_TOPICS))
    word_topics = fit_topics(counts, count, _SWEEPS, rng, _ALPHA, meter.fitted)
    mains = []
    for block in corpus.blocks():
        block_counts = _damp(vocabulary.count(block))
        likeliest = topic_shares(block_counts, word_topics, _ALPHA).argmax(axis=1)
        mains.append(np.where(np.diff(block_counts.indptr) > 0, likeliest, NO_TOPIC))
        meter.applied(sum(map(len, mains)) / (len(corpus) + 1))
    main = np.concatenate(mains)

    sizes = np.bincount(main[main != NO_TOPIC], minlength=count)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.full(count + 1, NO_TOPIC, dtype=np.int16)  # The last place serves NO_TOPIC.
    numbers[order] = np.arange(len(order))
    overall: Scores = counts.sum(axis=0) / counts.sum()
    names = vocabulary.names(corpus)
    terms = [describe(word_topics[:, topic], overall, names) for topic in order]
    return {
        "main": numbers[main],
        "names": np.array(name_topics(terms)),
        "terms": np.array(["\n".join(each) for each in terms]),
        "circles": np.column_stack(place_bubbles(np.sqrt(word_topics.T[order]), sizes[order])),
    }


def _texts(records: Iterable[Record], meter: _Meter) -> Iterator[str]:
    for row, record in enumerate(records):
        if row % 1_000 == 0:
            meter.read(row)
        # Twice, because the title says best what a record is about.
        title = _TITLE_NOTE.sub(" ", record.title[:_MOST_CHARACTERS])
        yield f"{title} . {title} . {record.abstract[:_MOST_CHARACTERS]}"


def _telling_vocabulary(sample: Corpus) -> Vocabulary:
    """The nouns, adjectives and terms that can tell one theme from another."""
    classes = word_classes(sample)
    boilerplate = np.array([word in BOILERPLATE for word in sample.words])
    words = sample.repeated_words()
    words = words[(classes[words] != OTHER) & ~boilerplate[words]]
    terms = [term for term in find_terms(sample, classes) if not boilerplate[list(term)].all()]
    counts = Vocabulary(words, terms).count(sample)
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    # In a handful of records, one theme may well fill half of them.
    most = max(_MOST_SHARE * len(sample), min(0.6 * len(sample), 60))
    kept = (holders >= (2 if len(sample) < 500 else 3)) & (holders <= most)
    kept_terms = [terms[index] for index in np.flatnonzero(kept[len(words) :])]
    return Vocabulary(words[kept[: len(words)]], kept_terms)


def _damp(counts: Matrix) -> Matrix:
    """Cap the counts, or a few records that repeat an abbreviation would shape a topic."""
    np.minimum(counts.data, 3, out=counts.data)
    return counts


class _Meter:
    """Turns the three stages into one bar, in units of the time it takes to read a record."""

    def __init__(self, records: int, progress: Callable[[float, float], None] | None) -> None:
        self.progress = progress
        self.reading, self.applying = records, records / 2
        self.fitting = 10 * min(records, MOST_FITTED) + 1

    def read(self, records: int) -> None:
        self._report(min(records, self.reading))

    def fitted(self, share: float) -> None:
        self._report(self.reading + share * self.fitting)

    def applied(self, share: float) -> None:
        self._report(self.reading + self.fitting + share * self.applying)

    def _report(self, done: float) -> None:
        if self.progress:
            self.progress(done, self.reading + self.fitting + self.applying)
