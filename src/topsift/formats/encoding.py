"""Which encoding a file is in, and the signs that an old code page was taken for another."""

from __future__ import annotations

import re
from collections.abc import Iterator

# In this order, these are taken whenever they give readable text. Left to choose freely,
# charset-normalizer misreads one scientific UTF-8 file in twenty, and most Windows-1252 ones.
_USUAL = ("utf_32", "utf_16", "utf_16_le", "utf_8", "cp1252")
_RARE = ("cp1251", "gb18030", "cp932", "cp1250", "mac_roman")
CODE_PAGES = {
    "cp1252": "Windows-1252", "cp1250": "Windows-1250", "cp1251": "Windows-1251",
    "mac_roman": "Mac Roman", "gb18030": "GB18030", "cp932": "Shift JIS",
}  # fmt: skip

_NOT_ASCII = re.compile("[^\x00-\x7f]")
_GARBLED = re.compile(
    r"""[^\x00-\x7f](?:
      (?<=[a-z][ŠŒŽŸÂÃÊÐÑÒÓÔÕ])  # a capital inside a word: cafŽ, MŸller
    | (?<=[^\W\d][ƒ†‡ˆ‰‹›˜¡¢£¤¥¦§¨ª¯³¶¸¹¼½¾¿])[a-z]  # a symbol inside a word: Ma³gorzata
    | (?<=ì)[a-z] | (?<=[èø])[áí] | (?<=õ)[a-df-z]  # Czech and Hungarian: Nìmec, Erdõs
    | (?<=[À-ÿ])[À-ÿ]{3}  # another alphabet altogether
    | (?<=[A-Za-z][\u0400-\u04ff\u4e00-\u9fff])[a-z]  # or one of its letters in a Latin word
    )""",
    re.VERBOSE,
)


def encoding_of(blocks: Iterator[bytes]) -> str | None:
    from charset_normalizer import from_bytes

    sample = _sample(blocks)
    # The thresholds stop it from ruling an encoding out by the language that it guesses.
    matches = from_bytes(
        sample,
        cp_isolation=[*_USUAL, *_RARE],
        cp_exclusion=[] if b"\n\0" in sample or b"\r\0" in sample else ["utf_16_le"],
        threshold=99,
        language_threshold=2,
        preemptive_behaviour=False,
    )
    mess = {name: match.chaos for match in matches for name in match.could_be_from_charset}
    if "utf_8" in mess:  # no code page gives valid UTF-8 by chance, however odd its symbols
        mess["utf_8"] = 0
    readable = (name for name in _USUAL if name in mess and mess[name] <= 1)
    return next(readable, min(mess, key=mess.__getitem__, default=None))


def _sample(blocks: Iterator[bytes]) -> bytes:
    """The text around the first byte that is not ASCII.

    It is short, so that one damaged character further on does not change how the rest is read.
    """
    for number, block in enumerate(blocks):
        if number == 0 and b"\0" in block[:2048]:  # two or four bytes to a character
            return block
        if not block.isascii():
            # It ends before a byte that is never part of a longer character.
            found = re.search(rb"(?s)[\x80-\xff].{0,1847}[^\x00-\x2f]*", block + next(blocks, b""))
            assert found
            return found.string[max(0, found.start() - 200) : found.end()]
    return b""


def doubtful_letter(text: str, encoding: str) -> int | None:
    """Where text in one of the CODE_PAGES first looks as if it was written in another."""
    # Nothing tells these two from each other, or from damaged Windows-1252, with any certainty.
    pattern = _NOT_ASCII if encoding in ("cp1250", "mac_roman") else _GARBLED
    found = pattern.search(text)
    return found.start() if found else None
