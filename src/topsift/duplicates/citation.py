"""A record's fields with each database's habits of spelling taken out."""

from __future__ import annotations

import html
import re
import unicodedata
from urllib.parse import unquote

from topsift.records import Record

# More text than this tells nothing new, and comparing it would take quadratic time.
LONGEST = 600

_GREEK = dict(
    zip(
        "αβγδεζηθκλμπστφχψω",
        "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu pi sigma tau phi chi psi "
        "omega".split(),
        strict=True,
    )
)
_PLAIN = str.maketrans(
    _GREEK
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
_ASCII_WORDS = bytes(c if chr(c).isalnum() else 32 for c in bytes(range(256)).lower())
_NOT_WORD = re.compile(r"[\W_]+")
_MARKUP = re.compile(r"</?[a-zA-Z][a-zA-Z:]{0,15}/?>")
# "[Review] [52 refs]", "[German]", "(Review)", or the title again in its own language.
_TRAILING_NOTE = re.compile(r"(?<=\S)[\s.]*\[[^\[\]]*\][\s.]*$")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_NUMBER = re.compile(r"\d{1,9}")
_PAGES = re.compile(r"([a-z]{0,3})\.?\s?(\d{1,12})[a-z]?(?:\s*[-‐-―]+\s*[a-z]{0,3}(\d{1,12}))?")
# A spreadsheet turns pages 3-11 into 03-Nov.
_DATE = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")


def words(text: str) -> list[str]:
    """Lower-case words without accents, markup or punctuation, in any script."""
    text = text[:LONGEST]
    if "&" in text:
        text = html.unescape(text).replace("&", " and ")
    if "<" in text:
        text = _MARKUP.sub("", text)
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    text = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return _NOT_WORD.sub(" ", text).split()


def title_words(title: str) -> list[str]:
    title = title[:LONGEST]
    while "]" in title and (note := _TRAILING_NOTE.search(title)):
        title = title[: note.start()]
    return words(title)


class Citation:
    """The fields that every record is sorted by. The rest are read only when a pair is compared."""

    __slots__ = ("doi", "first_page", "last_page", "pmid", "record", "title", "volume", "year")

    def __init__(self, record: Record) -> None:
        self.record = record
        # Without spaces, since databases disagree on "K(ATP)", "KATP" and "K ATP".
        self.title = "".join(title_words(record.title))
        self.doi = _doi(record.doi)
        self.pmid = record.pmid.strip()
        self.year = record.year or 0
        volume = _NUMBER.search(record.volume)
        self.volume = int(volume[0]) if volume else 0
        self.first_page, self.last_page = _pages(record.pages)


def _doi(text: str) -> str:
    if "%" in text:
        text = unquote(text)
    found = _DOI.search(text)
    return found[0].lower().rstrip(".,;") if found else ""


def _pages(text: str) -> tuple[int, int]:
    """The first and last page, or 0 where unknown. "1260-70" ends on 1270."""
    text = text.lower()
    found = _PAGES.search(text)
    if not found or _DATE.search(text):
        return 0, 0
    _, first, last = found.groups("")
    return int(first), int(first[: -len(last)] + last) if last else 0
