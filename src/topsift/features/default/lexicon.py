"""What the sparse columns stand for: to match a question, and to explain a rank."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topsift.arrays import Scores
from topsift.features.default.blocks import Counts, Vocabulary, look_up
from topsift.features.default.terms import Stems, hash_of, phrases, terms_by_block
from topsift.features.default.words import words
from topsift.records import Record

# These may move a score, but tell a reader nothing.
_MUTE = re.compile(
    r"\d+|[a-z]|an|and|are|as|at|be|by|for|from|in|is|it|of|on|or|that|the|to|was|were|with"
)


@dataclass(frozen=True)
class Lexicon:
    """The blocks' columns follow each other in order, from `first_column` on."""

    vocabularies: dict[str, Vocabulary]
    first_column: int

    def embed(self, text: str) -> Scores:
        """The text as a unit vector over all columns."""
        terms = terms_by_block([Record(title=text)], Stems())
        terms["keyword_words"] = terms["words"]
        parts = [np.zeros(self.first_column, np.float32)]
        for name, vocabulary in self.vocabularies.items():
            frequencies = vocabulary.frequencies(Counts.of(terms[name], 1)).toarray()[0]
            parts.append(frequencies * vocabulary.idf)
        vector = np.concatenate(parts)
        return vector / (np.linalg.norm(vector) or 1)

    def explain(
        self, record: Record, row: csr_array, weights: Scores, count: int = 8
    ) -> list[tuple[str, float]]:
        """The words and keywords that add most to, or take most from, the score of its row."""
        stems = Stems()
        keywords = " ".join((*record.keywords, *record.publication_types))
        spelling = {
            stems[word]: word
            for word in reversed(words(f"{record.title} {record.abstract} {keywords}"))
        }
        spelling |= {hash_of(phrase): phrase for phrase in phrases(record)}
        hashes = np.array(list(spelling), np.uint32)
        contributions = row.toarray()[0] * weights
        pulls: dict[str, float] = defaultdict(float)
        start = self.first_column
        for name, vocabulary in self.vocabularies.items():
            columns, known = look_up(vocabulary.hashes, hashes)
            # A word in most records shifts every score alike, so it explains no rank.
            telling = np.flatnonzero(known)[
                vocabulary.holders[columns[known]] < vocabulary.records / 2
            ]
            for place in telling if name != "pairs" else ():
                pulls[spelling[int(hashes[place])]] += float(contributions[start + columns[place]])
            start += len(vocabulary.hashes)
        shown = [(word, pull) for word, pull in pulls.items() if pull and not _MUTE.fullmatch(word)]
        return sorted(shown, key=lambda pull: -abs(pull[1]))[:count]
