"""How two titles relate."""

from __future__ import annotations

import re
from enum import IntEnum

from rapidfuzz.distance import OSA, Indel

from topsift.duplicates.citation import LANGUAGE, LONGEST, Citation, title_words, words

# What marks a title as being about a paper. An erratum may only cite it: "(vol 9, pg 12, 2014)".
_ERRATUM = re.compile(
    r"\b(?:errat|corrig|correction|addend|vol \d+ (?:pg|art|e?\d)|(?:19|20)\d\d \d+ \d)"
)
_REMARK = re.compile(
    r"\b(?:retract|withdraw|repl[yi]|respon(?:se|ds?)\b|re\b|comment|rejoinder|concern|reprint of)"
)
_NUMBERS = {
    word: str(value)
    for series in (
        "one two three four five six",
        "first second third fourth fifth sixth",
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv",
    )
    for value, word in enumerate(series.split(), 1)
}
_TRANSLATED = re.compile(rf"^\W?\[[^]]{{30}}|\. \[?(?:{LANGUAGE})\b", re.IGNORECASE)
_SYMBOLS = re.compile(r"\d+|\S")
_FILLER = frozenset(words("a an and the of in on for to by from with s"))
_GENERIC = _FILLER | frozenset(
    words(
        "abstract abstracts al annual article author authors book comment commentary comments "
        "conference correction correspondence corrigendum discussion dr editor editorial editors "
        "erratum et guest highlights introduction invited issue journal letter letters meeting "
        "message news note notes oral poster preface presentations proceedings reply response "
        "review reviews section session special this title available no not"
    )
)


class Titles(IntEnum):
    UNRELATED = 0
    # A paper and its erratum or reply; parts I and II.
    COMPANIONS = 1
    # One or both are empty.
    MISSING = 2
    # Mostly the same words, but each has some of its own: "in adults", "in adolescents".
    REWORDED = 3
    # One has words that the other lacks: a subtitle, a section heading, a lost symbol.
    EXTENDED = 4
    RESPELT = 5
    SAME = 6


def is_specific(citation: Citation) -> bool:
    """Whether a title says enough to name one paper, as "Letter to the editor" does not."""
    telling = [word for word in title_words(citation.record.title) if word not in _GENERIC]
    # Counted in bytes, so that scripts without spaces, which say more in a character, qualify.
    size = len("".join(telling).encode())
    return size >= (15 if len(telling) >= 3 else 30)


def is_translated(citation: Citation) -> bool:
    """MEDLINE brackets a translated title, and Embase names the language after it."""
    return bool(_TRANSLATED.search(citation.record.title[:LONGEST]))


def compare_titles(a: Citation, b: Citation) -> Titles:
    if not a.title or not b.title:
        return Titles.MISSING
    if a.title == b.title:
        return Titles.SAME
    shared = Indel.similarity(a.title, b.title) / 2
    if shared < 0.7 * min(len(a.title), len(b.title)):
        return Titles.UNRELATED
    changes = _changes(title_words(a.record.title), title_words(b.record.title))
    if not changes:
        return Titles.RESPELT
    only_a, only_b = (" ".join(side).strip() for side in zip(*changes, strict=True))
    if _isotope_moved(only_a, only_b):
        return Titles.RESPELT
    errata = bool(_ERRATUM.search(only_a)) + bool(_ERRATUM.search(only_b))
    if errata == 1 or bool(_REMARK.search(only_a)) != bool(_REMARK.search(only_b)):
        return Titles.COMPANIONS
    if any(_renumbered(old.split(), new.split()) for old, new in changes):
        return Titles.COMPANIONS
    if errata or _extends(changes) or _extends([(new, old) for old, new in changes]):
        return Titles.EXTENDED
    if shared < 0.7 * (len(a.title) + len(b.title)) / 2:
        return Titles.UNRELATED
    return Titles.REWORDED


def _changes(x: list[str], y: list[str]) -> list[tuple[str, str]]:
    """The stretches of words that differ by more than spacing, filler or a slip of spelling."""
    changes = []
    i = j = 0
    for block in Indel.opcodes(x, y).as_matching_blocks():
        old, new = x[i : block.a], y[j : block.b]
        i, j = block.a + block.size, block.b + block.size
        if not _respelt(old, new):
            changes.append((" ".join(old), " ".join(new)))
    return changes


def _respelt(x: list[str], y: list[str]) -> bool:
    if "".join(x) == "".join(y):
        return True
    old, new = ("".join(_NUMBERS.get(w, w) for w in side if w not in _FILLER) for side in (x, y))
    if old == new:
        return True
    # One letter is a slip only inside a long word: not in IL6 or Gambia, nor in Chinese.
    both = old + new
    slip = both.isascii() and both.isalpha() and OSA.distance(old, new) == 1
    return slip and min(len(old), len(new)) >= 5 and old[1:] != new[1:]


def _isotope_moved(old: str, new: str) -> bool:
    """Whether a number has only changed sides of a short name: 18F, F-18."""
    x, y = _SYMBOLS.findall(old), _SYMBOLS.findall(new)
    return len(x) <= 6 and sorted(x) == sorted(y) and sum(s.isdigit() for s in x) == 1


def _extends(changes: list[tuple[str, str]]) -> bool:
    """Whether each change only adds words, or letters to the end of a word."""
    return all(
        not old or (new.startswith(old) and not new[len(old) :][:1].isdigit())
        for old, new in changes
    )


def _renumbered(x: list[str], y: list[str]) -> bool:
    """Whether two stretches start with different numbers or letters: part 2, study B."""
    if not x or not y or sorted(x) == sorted(y):
        return False
    old, new = _NUMBERS.get(x[0], x[0]), _NUMBERS.get(y[0], y[0])
    return old != new and all(label.isdigit() or len(label) == 1 for label in (old, new))
