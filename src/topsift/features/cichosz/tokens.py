"""Words as Cichosz (2024) takes them: spaCy's tokens, without stop words and non-words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from topsift.errors import import_extra
from topsift.records import Record


def title_and_abstract(record: Record) -> str:
    return f"{record.title} {record.abstract}".strip()


def words(texts: Iterable[str]) -> Iterator[list[str]]:
    """Each text's words, in lower case. A word consists of letters only."""
    tokenizer = import_extra("spacy", "papers").blank("en").tokenizer
    for document in tokenizer.pipe(texts):
        yield [token.lower_ for token in document if token.is_alpha and not token.is_stop]
