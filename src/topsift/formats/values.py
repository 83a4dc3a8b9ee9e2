"""Turn a field's text, as databases write it, into a clean value."""

from __future__ import annotations

import html.entities
import re
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import unquote
from weakref import WeakValueDictionary

Value = TypeVar("Value")

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufeff\ufffe\uffff\ud800-\udfff]")
# Only known tags count as markup, so that "p<0.05 and n>30" or "a<b and c>d" stays whole.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BLOCK_TAG = re.compile(
    r"</?(?:(?:jats:)?(?:p|sec|title|list|list-item)|br|div|h[1-6]|li|ul|ol|abstracttext)"
    + _ATTRIBUTES,
    re.IGNORECASE,
)
_INLINE_TAG = re.compile(
    r"</?(?:[abiu]|em|strong|su[bp]|inf|sc|scp|span|font|small|italic|bold|underline|tt|ovl"
    r"|inline-formula|tex-math|named-content|ext-link|(?:jats|mml|ce):[\w-]+)" + _ATTRIBUTES,
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
MISSING = frozenset({"NA", "N/A", "n/a", "nan", "NaN", "NULL", "null", "None", "#N/A", "-"})
_NO_ABSTRACT = re.compile(
    r"\W*(?:no abstract(?: is)?(?: available| provided| found)?(?: for this \w+)?"
    r"|(?:abstract )?(?:not |un)available|n/?a|nan|none|null)?\W*",
    re.IGNORECASE,
)
_EBSCO_NOTICE = re.compile(
    r"Copyright of .{1,300}? is the property of .{1,900}?\(Copyright applies to all Abstracts\.?\)"
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d|21\d\d)(?:[01]\d(?:[0-3]\d)?)?(?!\d)")
_DOI = re.compile(r"(?<!\d)10\.\d{4,9}(?:\.\d+){0,3} ?/ ?\S+")
_CLEAN_DOI = re.compile(r"10\.\d{4,9}/[\w()./-]*\w", re.ASCII)
_DOI_LINK = re.compile(r"\s*(?:10\.|doi\b|https?://[\w.-]*doi[.-]org)", re.IGNORECASE)
_PMID = re.compile(
    r"(?:(?:pmid|pubmed|medline)\W{0,2})?(\d{1,8}|\d\d?(?:[., ]\d{3}){2})(?:\.0)?(?: \[.*)?",
    re.IGNORECASE,
)
_PAGE_DASH = re.compile(r" ?[-‐‑‒–—−]+ ?")
# A separator inside brackets belongs to the term: t(9;22), aspirin (drug therapy, oral).
_SEMICOLON = re.compile(r";(?![^()]{0,200}\))")
_COMMA = re.compile(r",(?![^()]{0,200}\))(?!\d)")


class _Memo(dict[str, Value]):
    def __init__(self, parse: Callable[[str], Value]) -> None:
        self._parse = parse

    def __missing__(self, text: str) -> Value:
        value = self._parse(text)
        if len(text) < 200:
            if len(self) >= 2**15:
                self.clear()
            self[text] = value
        return value


_memos: WeakValueDictionary[int, _Memo[Any]] = WeakValueDictionary()


def remembered(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Short texts that recur, such as keywords and journals, are parsed and stored only once."""
    memo = _Memo(parse)
    _memos[id(memo)] = memo
    return memo.__getitem__


def forget() -> None:
    """What is remembered lies scattered among a file's records, and keeps their memory in use."""
    for reference in _memos.valuerefs():
        if memo := reference():
            memo.clear()


def tidy(text: str) -> str:
    """One line of text with single spaces and no control characters."""
    if text.isprintable():
        if "  " not in text:
            return text.strip()
    elif not (text := " ".join(text.split())).isprintable():
        text = _CONTROLS.sub("", text)
    else:
        return text
    return " ".join(text.split())


def tidy_lines(text: str) -> str:
    """Like `tidy`, but line by line, without empty lines."""
    if "\n" not in text:
        return tidy(text)
    return "\n".join(filter(None, map(tidy, text.split("\n"))))


def tidy_each(texts: list[str]) -> list[str]:
    """`tidy_lines` of each text, without those that are then empty."""
    if len(texts) == 1:
        return [text] if (text := tidy_lines(texts[0])) else []
    # Nearly all are tidy already, which one look at them all shows. An empty one leaves two spaces.
    whole = f" {' '.join(texts)} "
    if whole.isprintable() and "  " not in whole:
        return texts
    return list(filter(None, map(tidy_lines, texts)))


def unescape(text: str) -> str:
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1] + ";"
    known = name[0] == "#" or name in html.entities.html5
    return html.unescape("&" + name) if known else entity[0]


def prose(text: str) -> str:
    """Text without HTML markup."""
    if "&" in text:
        text = unescape(text)
    if "<" in text and ">" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    return tidy(text)


@remembered
def term(text: str) -> str:
    text = prose(text)
    return "" if text in MISSING else text


def abstract(text: str) -> str:
    text = prose(text)
    if text.endswith(")") and "(Copyright applies to all" in text[-50:]:
        text = _EBSCO_NOTICE.sub("", text).strip()
    return "" if len(text) < 60 and _NO_ABSTRACT.fullmatch(text) else text


@remembered
def year(text: str) -> int | None:
    if len(text) == 5 and text[1] in ",. \xa0":  # a spreadsheet's thousands separator
        text = text[0] + text[2:]
    match = _YEAR.search(text)
    return int(match[1]) if match else None


def doi(text: str) -> str:
    if _CLEAN_DOI.fullmatch(text):
        return text.lower()
    match = _DOI.search(tidy(unescape(unquote(text) if "%" in text else text)))
    if not match:
        return ""
    found = match[0].replace(" ", "").removesuffix("[doi]").rstrip(".,;").lower()
    return found if not found.endswith("/") or found.count("/") > 1 else ""


def linked_doi(text: str) -> str:
    """The DOI in a field that may hold anything, such as a link or a note."""
    return doi(text) if _DOI_LINK.match(text) else ""


def pmid(text: str) -> str:
    match = _PMID.fullmatch(text.strip())
    return re.sub("[., ]", "", match[1]).lstrip("0") if match else ""


@remembered
def number(text: str) -> str:
    """A volume or an issue, which a data frame may have turned from 12 into 12.0."""
    text = term(text)
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def pages(text: str) -> str:
    first, _, last = text.partition("-")
    if first.isalnum() and last.isalnum():
        return text
    text = number(text)
    return text if text.isalnum() else _PAGE_DASH.sub("-", text).strip("-")


def url(text: str) -> str:
    links = tidy(text).split(" ", 1)
    return links[0].rstrip(";") if "/" in links[0] or links[0].startswith("www.") else ""


def terms(text: str, commas: bool = False) -> list[str]:
    return list(filter(None, map(term, items(text, commas))))


def loose_terms(text: str) -> list[str]:
    """Terms that commas may separate. A single comma is likelier that of "Pain, Chronic"."""
    return terms(text, commas=text.count(",") > 1)


def items(text: str, commas: bool = False) -> list[str]:
    """Split a list. Commas separate only where nothing else does, as MeSH terms hold them."""
    text = unescape(text)
    if text.startswith("['") and text.endswith("']"):  # as pandas prints it
        return re.split(r"""['"], ['"]""", text[2:-2])
    if "\n" in text:
        return [part for line in text.split("\n") for part in _split_semicolons(line)]
    if ";" in text:
        return _split_semicolons(text)
    if "|" in text:
        return text.split("|")
    return _COMMA.split(text) if commas else [text]


def _split_semicolons(text: str) -> list[str]:
    return _SEMICOLON.split(text) if "(" in text else text.split(";")
