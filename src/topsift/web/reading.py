"""Make an abstract easy to read: break it at its headings and mark the reviewer's terms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

_HEADING_WORD = (
    "(?:background|context|introduction|importance|rationale|objectives?|aims?|purposes?|goals?"
    "|hypothesis|questions?|design|settings?|participants?|patients?|subjects?|population"
    "|materials?|methods?|methodology|approach|interventions?|exposures?|outcomes?|measures?"
    "|measurements?|results?|findings|limitations?|conclusions?|interpretation|discussion"
    "|implications?|relevance|significance|summary|funding|registration|sources?|selection"
    "|criteria|extraction|synthesis|analysis|strategy|collection|motivation|presentation)"
    r"(?:\(s\))?"
)
_QUALIFIER = (
    "(?:main|principal|primary|secondary|key|case|study|data|search|trial|clinical|research"
    "|authors'?)"
)
_PART = rf"(?:{_QUALIFIER} )?{_HEADING_WORD}(?: {_HEADING_WORD})?"
_KNOWN = rf"(?i:{_PART}(?:(?:,? and |, | & |/){_PART}){{0,3}})"
_START = r"(?:^|(?<=[.?!)\]] )|(?<=[.?!])|(?<=\n)|(?<=\., ))"  # Ovid adds the comma
_HEADING = re.compile(
    rf"{_START}(?=[A-Z])(?:"
    rf"({_KNOWN})(?: ?:|\.(?= [A-Z0-9])| ?[-–—](?= ?[A-Z][a-z ]))"
    r"|([A-ZÀ-Þ]{4,20}(?:[ ,/&'-]{1,3}[A-ZÀ-Þ]{1,20}){0,6}|AIM(?: [A-Z]{2,20}){1,4}) ?:"
    rf"|({_KNOWN})(?:(?<=[A-Z])(?= [A-Z0-9])|(?= [A-Z][a-z ]))"  # exports often drop the colon
    r")\s*"
)


def sections(abstract: str) -> list[tuple[str, str]]:
    """(heading, text) pairs; the heading is empty where there is none."""
    found = list(_HEADING.finditer(abstract))
    if len(found) < 2:  # one alone is as likely to be an acronym or a figure of speech
        return [("", abstract)]
    ends = [match.start() for match in found[1:]] + [len(abstract)]
    parts = [
        (match[1] or match[2] or match[3], abstract[match.end() : end].strip().removesuffix(","))
        for match, end in zip(found, ends, strict=True)
    ]
    opening = abstract[: found[0].start()].strip()
    return [("", opening), *parts] if opening else parts


def highlight(text: str, include: Sequence[str], exclude: Sequence[str]) -> SafeString:
    """The text as HTML, with whole-word matches marked. A word ending in * matches any ending."""
    pattern, kinds = _pattern(tuple(include), tuple(exclude))
    pieces, position = [], 0
    for match in pattern.finditer(text) if kinds else ():
        kind = kinds[(match.lastindex or 1) - 1]
        pieces.append(escape(text[position : match.start()]))
        pieces.append(f'<mark class="{kind}">{escape(match[0])}</mark>')
        position = match.end()
    return mark_safe("".join([*pieces, escape(text[position:])]))


@lru_cache(maxsize=64)
def _pattern(
    include: tuple[str, ...], exclude: tuple[str, ...]
) -> tuple[re.Pattern[str], list[str]]:
    terms = dict.fromkeys(exclude, "exclude") | dict.fromkeys(include, "include")
    # Longest first, so that "non-randomised" wins over "non".
    ordered = sorted((term for term in terms if re.search(r"\w", term)), key=len, reverse=True)
    pattern = "|".join(f"({_term_pattern(term)})" for term in ordered)
    return re.compile(pattern, re.IGNORECASE), [terms[term] for term in ordered]


def _term_pattern(term: str) -> str:
    words = re.findall(r"[^\s*-][^\s-]*", term)
    body = r"[\s-]".join(
        re.escape(word.rstrip("*")) + (r"\w*" if word.endswith("*") else "") for word in words
    )
    # Thai, Chinese and Japanese put no spaces between words.
    unspaced = re.search("[\u0e00-\u0eff\u2e80-\u9fff]", term)
    return body if unspaced else rf"(?<!\w){body}(?!\w)"
