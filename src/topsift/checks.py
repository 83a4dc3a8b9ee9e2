"""Checks on what a caller passes in, each with a message that says what is allowed."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeVar

from topsift.errors import TopsiftError

T = TypeVar("T")


def one_of(kind: str, value: T, choices: Collection[T]) -> T:
    if value not in tuple(choices):
        listed = ", ".join(map(str, choices))
        raise TopsiftError(f"There is no {kind} {value!r}. Choose from: {listed}.")
    return value


def limited(kind: str, text: Any, most: int) -> str:
    """The text without surrounding space, if it is text and not too long."""
    if not isinstance(text, str):
        raise TopsiftError(f"The {kind} must be text, not {type(text).__name__}.")
    if len(text) > most:
        raise TopsiftError(f"The {kind} has {len(text):,} characters; the limit is {most:,}.")
    return text.strip()


def phrases(kind: str, texts: Any, most: int, longest: int) -> list[str]:
    """Short texts in their order, without blanks and repeats."""
    if isinstance(texts, str) or not isinstance(texts, Collection):
        raise TopsiftError(f"Give the {kind}s as a list.")
    if len(texts) > most:
        raise TopsiftError(f"There are {len(texts):,} {kind}s; the limit is {most:,}.")
    return list(dict.fromkeys(filter(None, (limited(kind, text, longest) for text in texts))))
