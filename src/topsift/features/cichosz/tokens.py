"""Words as Cichosz (2024) takes them: spaCy's tokens, without stop words and non-words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from topsift.extras import import_extra
from topsift.records import Record

_REMEMBERED_CHUNKS = 200_000


def title_and_abstract(record: Record) -> str:
    return f"{record.title} {record.abstract}".strip()


def words(texts: Iterable[str]) -> Iterator[list[str]]:
    """Each text's words, in lower case. A word consists of letters only."""
    tokenizer = import_extra("spacy", "papers").blank("en").tokenizer

    # spaCy splits at white space first, and is slow on any chunk that is not among its first few.
    @lru_cache(_REMEMBERED_CHUNKS)
    def words_in(chunk: str) -> list[str]:
        if not any(map(str.isalpha, chunk)):
            return []
        return [token.lower_ for token in tokenizer(chunk) if token.is_alpha and not token.is_stop]

    for text in texts:
        yield list(chain.from_iterable(map(words_in, text.split())))
