"""Text as 32-bit hashes of stems, so that terms can be counted with array operations."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
import snowballstemmer
from numpy.typing import ArrayLike, NDArray

from topsift.features.default.words import numbered_words, words
from topsift.records import Record

Hashes = NDArray[np.uint32]

_ACCENTS = re.compile("[\u0300-\u036f]")
# Cutting words short stems the languages that the English stemmer does not know.
STEM_LENGTH = 8


def hash_of(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


class Stems(dict[str, int]):
    """Word to the hash of its stem, remembering each word's."""

    def __init__(self) -> None:
        self._stemmer = snowballstemmer.stemmer("english")
        self._stemmer.maxCacheSize = 0  # PyStemmer's own cache only slows words that come once

    def stem(self, word: str) -> str:
        if not word.isascii():
            word = _ACCENTS.sub("", unicodedata.normalize("NFKD", word))
        return "0" if word.isdigit() else self._stemmer.stemWord(word)[:STEM_LENGTH]

    def __missing__(self, word: str) -> int:
        self[word] = hashed = hash_of(self.stem(word))
        return hashed


@dataclass(frozen=True)
class Terms:
    """Every occurrence of a term in some records, in order, beside its record's number."""

    hashes: Hashes
    owners: NDArray[np.uint32]

    @classmethod
    def of(cls, hashes: ArrayLike, sizes: ArrayLike) -> Terms:
        """`sizes` says how many of the hashes each record has."""
        counts = np.asarray(sizes, np.intp)
        owners = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)
        return cls(np.asarray(hashes, np.uint32), owners)

    def pairs(self) -> Terms:
        together = self.owners[1:] == self.owners[:-1]
        mixed = self.hashes[:-1] * np.uint32(0x9E3779B1) + self.hashes[1:]
        return Terms(mixed[together], self.owners[1:][together])


def phrases(record: Record) -> list[str]:
    """Keywords and publication types. A MeSH heading counts without its stars and qualifiers."""
    return list(map(_phrase, (*record.keywords, *record.publication_types)))


@lru_cache(maxsize=2**16)
def _phrase(keyword: str) -> str:
    return " ".join(words(keyword.split("/")[0]))


def terms_by_block(records: Sequence[Record], stems: Stems) -> dict[str, Terms]:
    def stemmed(texts: Iterable[str]) -> Terms:
        distinct, numbers, sizes = numbered_words(list(texts))
        return Terms.of(np.fromiter(map(stems.__getitem__, distinct), np.uint32)[numbers], sizes)

    text = stemmed(f"{record.title} {record.abstract}" for record in records)
    keywords = list(map(phrases, records))
    return {
        "words": text,
        "pairs": text.pairs(),
        "title": stemmed(record.title for record in records),
        "keywords": Terms.of(
            list(map(hash_of, chain.from_iterable(keywords))), list(map(len, keywords))
        ),
        "keyword_words": stemmed(
            " ".join((*record.keywords, *record.publication_types)) for record in records
        ),
    }
