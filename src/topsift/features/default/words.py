"""Cutting text into words, in any script."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topsift.compiled import compiled

_NOT_ASCII = re.compile("[^\x00-\x7f]")
# In scripts without spaces each character is a word, and word pairs recover the real ones.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
# Python's \w leaves out accents and Indic vowel signs, which would cut words apart.
_LETTER = re.compile("[\\w\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff]")
_SPACE, _END_OF_TEXT = b" \n"
_ASCII_BREAKS = bytes(code if code > 127 or chr(code).isalnum() else _SPACE for code in range(256))


def words(text: str) -> list[str]:
    return _spaced(text).decode().split()


def numbered_words(texts: Sequence[str]) -> tuple[list[str], NDArray[np.int32], NDArray[np.int32]]:
    """The distinct words, every word of the texts as a place among those, and each text's count."""
    joined = np.frombuffer(b"\n".join([*map(_spaced, texts), b""]), np.uint8)
    most = len(joined) // 2 + 1
    # Memory that is never written costs nothing, so these may be as large as could be needed.
    spellings, numbers = np.empty(len(joined), np.uint8), np.empty(most, np.int32)
    digests, slots = np.empty(most, np.int64), np.zeros(2 ** most.bit_length(), np.int32)
    sizes = np.zeros(len(texts), np.int32)
    written = _number(joined, slots, digests, spellings, numbers, sizes)
    return spellings[:written].tobytes().decode().split(), numbers[: sizes.sum()], sizes


def _spaced(text: str) -> bytes:
    """In lower case and UTF-8, with nothing but spaces between the words."""
    text = text.casefold()
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _spaced_character(found[0]), text)
    return text.encode().translate(_ASCII_BREAKS)


@lru_cache(maxsize=2**15)
def _spaced_character(character: str) -> str:
    if _UNSPACED.match(character):
        return f" {character} "
    return character if _LETTER.match(character) else " "


@compiled
def _number(joined: Any, slots: Any, digests: Any, spellings: Any, numbers: Any, sizes: Any) -> int:
    """Tell words apart by a 64-bit digest (FNV-1a), in a table with linear probing."""
    start = digest = distinct = total = text = written = 0
    for at in range(len(joined)):
        if joined[at] > _SPACE:
            digest = (digest ^ joined[at]) * 0x100000001B3
            continue
        if at > start:
            slot = (digest ^ digest >> 32) & (len(slots) - 1)
            while slots[slot] and digests[slots[slot] - 1] != digest:
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                digests[distinct] = digest
                distinct += 1
                slots[slot] = distinct
                for place in range(start, at + 1):
                    spellings[written] = joined[place]
                    written += 1
            numbers[total] = slots[slot] - 1
            total += 1
            sizes[text] += 1
        text += joined[at] == _END_OF_TEXT
        start, digest = at + 1, 0
    return written
