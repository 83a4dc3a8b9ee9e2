"""Text as 32-bit hashes of stems, so that terms can be counted with array operations."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

from topsift.records import Record

Hashes = NDArray[np.uint32]

# In scripts without spaces each character is a word, and word pairs recover the real ones.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out accents and Indic vowel signs, which would cut words apart.
_MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(f"[{_UNSPACED}]|(?:[^\\W_{_UNSPACED}]|[{_MARKS}])+")
_ASCII_BREAKS = str.maketrans({chr(code): " " for code in range(128) if not chr(code).isalnum()})
_ACCENTS = re.compile("[\u0300-\u036f]")
# Cutting words short stems the languages that the English stemmer does not know.
STEM_LENGTH = 8


def words(text: str) -> list[str]:
    text = text.casefold()
    return text.translate(_ASCII_BREAKS).split() if text.isascii() else _WORD.findall(text)


def hash_of(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


class Stems(dict[str, int]):
    """Word to the hash of its stem, remembering each word's."""

    def __init__(self) -> None:
        self._stemmer = snowballstemmer.stemmer("english")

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
    def of(cls, texts: Iterable[Iterable[int]]) -> Terms:
        lists = [list(text) for text in texts]
        owners = np.repeat(np.arange(len(lists), dtype=np.uint32), [len(one) for one in lists])
        return cls(np.fromiter(chain.from_iterable(lists), np.uint32, len(owners)), owners)

    def pairs(self) -> Terms:
        together = self.owners[1:] == self.owners[:-1]
        mixed = self.hashes[:-1] * np.uint32(0x9E3779B1) + self.hashes[1:]
        return Terms(mixed[together], self.owners[1:][together])


def phrases(record: Record) -> list[str]:
    """Keywords and publication types. A MeSH heading counts without its stars and qualifiers."""
    return [
        " ".join(words(phrase.split("/")[0]))
        for phrase in (*record.keywords, *record.publication_types)
    ]


def terms_by_block(records: Sequence[Record], stems: Stems) -> dict[str, Terms]:
    def stemmed(texts: Iterable[str]) -> Terms:
        return Terms.of(map(stems.__getitem__, words(text)) for text in texts)

    text = stemmed(f"{record.title} {record.abstract}" for record in records)
    return {
        "words": text,
        "pairs": text.pairs(),
        "title": stemmed(record.title for record in records),
        "keywords": Terms.of(map(hash_of, phrases(record)) for record in records),
        "keyword_words": stemmed(
            " ".join((*record.keywords, *record.publication_types)) for record in records
        ),
    }
