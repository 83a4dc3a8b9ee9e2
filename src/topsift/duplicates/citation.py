"""A record's fields with each database's habits of spelling taken out."""

from __future__ import annotations

import html
import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from topsift.records import Record

# More text than this tells nothing new, and comparing it would take quadratic time.
LONGEST = 600

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθκμπστφχψω"
} | {"λ": "lambda"}
_PLAIN = str.maketrans(
    _GREEK
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
_ASCII_WORDS = bytes(c if chr(c).isalnum() else 32 for c in bytes(range(256)).lower())
_NOT_WORD = re.compile(r"[\W_]+")
_MARKUP = re.compile(r"</?[a-zA-Z][a-zA-Z:]{0,15}/?>")
LANGUAGE = (
    "arabic|bulgarian|chinese|croatian|czech|danish|dutch|english|estonian|finnish|french|german|greek|hebrew|"
    "hungarian|italian|japanese|korean|norwegian|persian|polish|portuguese|romanian|russian|"
    "serbian|slovak|spanish|swedish|turkish|ukrainian"
)
# What indexers add after a title. Other brackets stay: they may hold "[Part 2]" or "[Reply]".
_INDEXERS_NOTE = re.compile(
    rf"\[(?:review|abstract(?: no[^]]*)?|\d+ refs|(?:in )?(?:{LANGUAGE}))\].*"
    r"|\[(?:erratum appears|retraction) in.*"
    r"|\((?:retracted article|withdrawn paper|reprinted from).*|<original>.*"
    rf"|\. (?:{LANGUAGE})\.?$",
    re.DOTALL,
)
_DOI = re.compile(r"(10\.\d{4,9})/(\S+)")
# A SICI ends in a code for the medium and a check character.
_SICI_END = re.compile(r"3\.\d\.co;2-.?$")
_NUMBER = re.compile(r"\d{1,9}")
_PAGES = re.compile(r"(\d{1,12})[a-z]?(?:\s*[-‐-―]+\s*[a-z]{0,3}(\d{1,12}))?")
# Ovid writes S37-S48 as "Suppl-48", and a spreadsheet turns 3-11 into "03-Nov".
_LOST_PAGES = re.compile(r"^[a-z]+-\d+$|-[a-z]{3}$")


def words(text: str) -> list[str]:
    """Lower-case words without accents, markup or punctuation, in any script."""
    return _plain(text).split()


def title_words(title: str) -> list[str]:
    return _plain_title(title).split()


def _plain_title(title: str) -> str:
    return _plain(_INDEXERS_NOTE.sub("", title[:LONGEST].lower()))


def _plain(text: str) -> str:
    text = text[:LONGEST]
    if "&" in text:
        text = html.unescape(text).replace("&", " and ")
    if "<" in text:
        text = _MARKUP.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return _spaced(text.replace("+", " plus "))  # HER2+ is not HER2-.


def _spaced(text: str) -> str:
    """Text with spaces for its punctuation, and no ASCII capitals."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode()
    return _NOT_WORD.sub(" ", text)


@lru_cache(maxsize=4096)
def number(text: str) -> int:
    """The first number in a volume or an issue, or 0."""
    found = _NUMBER.search(text)
    # Embase can leave "1)" of "61 (Suppl. 1)".
    return int(found[0]) if found and (")" not in text or "(" in text) else 0


class Citation:
    """The fields that every record is sorted by. The rest are read only when a pair is compared."""

    __slots__ = ("doi", "first_page", "last_page", "pmid", "record", "title", "volume", "year")

    def __init__(self, record: Record) -> None:
        self.record = record
        # Without spaces, since databases disagree on "K(ATP)", "KATP" and "K ATP".
        self.title = _plain_title(record.title).replace(" ", "")
        self.doi = _doi(record.doi)
        self.pmid = record.pmid.strip()
        self.year = record.year or 0
        self.volume = number(record.volume)
        self.first_page, self.last_page = _pages(record.pages)

    def spelling(self) -> tuple[object, ...]:
        """Equal for records that no rule can tell apart."""
        r = self.record
        place = self.year, r.journal, r.volume, r.issue, r.pages
        return self.title, self.doi, self.pmid, place, r.authors, r.abstract

    @property
    def length(self) -> int:
        """In pages."""
        return self.last_page - self.first_page + 1


def _doi(text: str) -> str:
    found = _DOI.search((unquote(text) if "%" in text else text).lower())
    if not found:
        return ""
    prefix, suffix = found.groups()
    if ";" in suffix:
        suffix = _SICI_END.sub("", suffix)
    return f"{prefix}/{_spaced(suffix).replace(' ', '')}"  # databases mangle punctuation


def _pages(text: str) -> tuple[int, int]:
    """The first and last page, or 0 where unknown. "1260-70" ends on 1270."""
    text = text[:LONGEST].lower()
    found = _PAGES.search(text)
    if not found or _LOST_PAGES.search(text):
        return 0, 0
    first, last = found[1], found[2] or found[1]
    return int(first), int(first[: -len(last)] + last)
