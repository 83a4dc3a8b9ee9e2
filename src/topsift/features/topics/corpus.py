"""Records as streams of word numbers, after the preprocessing of Mo et al. (2015)."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topsift.arrays import Mask, Matrix, Rows
from topsift.records import Record

Stream: TypeAlias = NDArray[np.int32]

# Stands where a stop word, number or punctuation mark was, since no term reaches across one.
BREAK = 0

_MARKUP = re.compile(r"</?[a-zA-Z][\w:]{0,20}/?>|&\w{2,8};")
_POSSESSIVE = re.compile(r"['’][sS]\b")
# A word, or a mark that ends a phrase. Digits, hyphens and apostrophes only end a word.
_PIECE = re.compile(r"[^\W\d_]+|[^\w'’‐‑-]")
_PIECE_WITH_DIGITS = re.compile(r"[^\W\d_][^\W_]*(?:-\d+\b)?|[^\w'’‐‑-]")
# scikit-learn counts these as stop words, but a search can be about back pain or side effects.
_NOT_STOP_WORDS = frozenset(
    {"back", "bill", "cry", "fire", "front", "interest", "mill", "side", "system", "thick", "thin"}
)
_REMEMBERED_CHUNKS = 500_000
_BLOCK = 5_000


@dataclass(slots=True)
class Corpus:
    """Row `i` is `stream[starts[i]:starts[i + 1]]` and always ends with a break."""

    words: list[str]  # lower case, by number
    spellings: list[str]  # as usually written: "COPD", "Parkinson"
    stream: Stream
    starts: Rows

    def __len__(self) -> int:
        return len(self.starts) - 1

    def take(self, rows: Rows) -> Corpus:
        pieces = [self.stream[self.starts[row] : self.starts[row + 1]] for row in rows]
        starts = np.cumsum([0, *map(len, pieces)])
        return replace(self, stream=np.concatenate([self.stream[:0], *pieces]), starts=starts)

    def sample(self, most: int, rng: np.random.Generator) -> Corpus:
        if len(self) <= most:
            return self
        return self.take(np.sort(rng.choice(len(self), most, replace=False)))

    def blocks(self) -> Iterator[Corpus]:
        """Consecutive parts, so that work on a large search needs little memory."""
        for first in range(0, max(len(self), 1), _BLOCK):
            starts = self.starts[first : first + _BLOCK + 1]
            yield replace(
                self, stream=self.stream[starts[0] : starts[-1]], starts=starts - starts[0]
            )

    def repeated_words(self) -> Rows:
        """The words that the paper keeps: those that occur more than once."""
        frequency = sum(
            np.bincount(block.stream, minlength=len(self.words)) for block in self.blocks()
        )
        repeated = np.flatnonzero(np.asarray(frequency) > 1)
        return np.array([word for word in repeated if len(self.words[word]) > 1], dtype=np.intp)

    def count(self, words: Rows) -> Matrix:
        """How often each row holds each of the given words."""
        columns = np.full(len(self.words), -1, dtype=np.int32)
        columns[words] = np.arange(len(words))
        parts = [block.tally(columns[block.stream], len(words)) for block in self.blocks()]
        return sparse.vstack(parts, format="csr")

    def tally(self, columns: Stream, width: int) -> Matrix:
        """Counts by row, from a column (or -1) for each place in the stream."""
        kept: Mask = columns >= 0
        starts = np.concatenate([[0], np.cumsum(kept)])[self.starts].astype(np.int32)
        ones = np.ones(starts[-1], dtype=np.float32)
        counts = sparse.csr_array((ones, columns[kept], starts), shape=(len(self), width))
        counts.sum_duplicates()
        return counts


def text_of(record: Record) -> str:
    return f"{record.title} . {record.abstract}"


def read_corpus(texts: Iterable[str], *, digits: bool = False) -> Corpus:
    """Lower-case the texts and remove stop words, punctuation and digits.

    With `digits`, names such as p53 and COVID-19 stay whole.
    """
    chunks = _Chunks(_PIECE_WITH_DIGITS if digits else _PIECE)
    stream, starts = array("i"), [0]
    for text in texts:
        stream.frombytes(b"".join(map(chunks.__getitem__, text.split())))
        stream.append(BREAK)
        starts.append(len(stream))
    return Corpus(
        list(chunks.numbers),
        chunks.usual_spellings(),
        np.frombuffer(stream, dtype=np.int32),
        np.array(starts, dtype=np.intp),
    )


class _Chunks(dict[str, bytes]):
    """The word numbers of each run of non-space characters, worked out on first sight."""

    def __init__(self, piece: re.Pattern[str]) -> None:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        self.piece = piece
        self.stop_words = ENGLISH_STOP_WORDS - _NOT_STOP_WORDS
        self.numbers = {"": BREAK}
        self.spellings: Counter[str] = Counter()

    def __missing__(self, chunk: str) -> bytes:
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        plain = _POSSESSIVE.sub("", _MARKUP.sub("", unicodedata.normalize("NFKC", chunk)))
        numbers = array("i")
        for number in map(self.number, self.piece.findall(plain) or [""]):
            if not numbers or number != BREAK or numbers[-1] != BREAK:
                numbers.append(number)
        packed = self[chunk] = numbers.tobytes()
        return packed

    def number(self, piece: str) -> int:
        word = piece.lower()
        # A lone capital is no word, but it is part of terms such as "vitamin D".
        if (
            not piece[:1].isalpha()
            or word in self.stop_words
            or (len(piece) == 1 and piece == word)
        ):
            return BREAK
        self.spellings[piece] += 1
        return self.numbers.setdefault(word, len(self.numbers))

    def usual_spellings(self) -> list[str]:
        def votes(spelling: str) -> int:
            # Titles and headings put capitals on ordinary words too.
            return self.spellings[spelling] * (4 if spelling.islower() else 1)

        usual = {spelling.lower(): spelling for spelling in sorted(self.spellings, key=votes)}
        return [usual.get(word, word) for word in self.numbers]
