"""Field by field: two records agree (True), conflict (False) or cannot tell (None)."""

from __future__ import annotations

import re
from functools import lru_cache

from rapidfuzz.distance import Indel, Prefix

from topsift.duplicates.citation import LONGEST, Citation, number, words

# Fewer pages can hold several letters or abstracts; more can be a whole supplement.
ARTICLE_PAGES = range(3, 60)

_SUPPLEMENT = re.compile("suppl|conference|meeting|abstract", re.IGNORECASE)
_SUPPLEMENT_PAGE = re.compile(r"[AS]\d|\d+[AS]\b")
# These look back only after a capital, which is several times quicker than at every character.
_JOINED_NAMES = re.compile(r"[A-Z](?<=[a-z].)")
_INITIALS = re.compile(r"[A-Z](?<!\w.)[A-Z]{1,2}\b")
_NOBODY = frozenset(
    words("anonymous anon unknown no authors author name listed available et al and")
)
_JOURNAL_FILLER = frozenset(words("the of and for in on de la et fur und journal j"))
_SHORTEST_ABSTRACT, _LONGEST_ABSTRACT = 150, 3000


def same(a: object, b: object) -> bool | None:
    return a == b if a and b else None


def same_pages(a: Citation, b: Citation) -> bool | None:
    if not a.first_page or not b.first_page:
        garbled_alike = a.record.pages == b.record.pages and number(a.record.pages)
        return True if garbled_alike else None
    if a.first_page == b.first_page:
        return True
    # One database cites an article by its number, another by the pages of its PDF.
    if any(x.first_page == 1 and x.length > 2 and y.length == 1 for x, y in ((a, b), (b, a))):
        return None
    # Neighbours can share a page, but not two, and they seldom end together.
    overlap = min(a.last_page, b.last_page) > max(a.first_page, b.first_page)
    return None if overlap or a.last_page == b.last_page else False


def sibling_dois(a: str, b: str) -> bool:
    """Whether two DOIs differ only near the end, as those of two items in one issue do."""
    return Prefix.distance(a, b) <= 6 and abs(len(a) - len(b)) <= 2


def same_authors(a: Citation, b: Citation) -> bool | None:
    """Lists agree if most of one's names are in the other, in whatever order and style."""
    if a.record.authors == b.record.authors:
        return True if names(a.record.authors[:1]) else None
    x, y = names(a.record.authors), names(b.record.authors)
    if not x or not y:
        return None
    share = 1 if x == y else max(_share_in(x, y), _share_in(y, x))
    # The second test is for other transliterations: Petrischev, Petrishchev.
    if share > 0.5 or Indel.normalized_similarity("".join(x), "".join(y)) > 0.75:
        return True
    return None if share == 0.5 else False


def names(authors: list[str]) -> list[str]:
    """The first authors' surnames and given names, without initials. Mueller is Müller."""
    text = _JOINED_NAMES.sub(lambda capital: " " + capital[0], " ".join(authors[:12])[:LONGEST])
    if not text.isupper():
        text = _INITIALS.sub("", text)
    found = " ".join([word for word in words(text) if len(word) > 1 and word not in _NOBODY])
    return found.replace("ae", "a").replace("oe", "o").replace("ue", "u").split()


def _share_in(some: list[str], others: list[str]) -> float:
    whole, joined = set(others), "".join(others)
    found = sum(name in whole or (len(name) > 3 and name in joined) for name in some)
    return found / len(some)


@lru_cache(maxsize=2**14)
def _journal_words(name: str) -> list[str]:
    return [word for word in words(name) if word.isalpha() and word not in _JOURNAL_FILLER]


@lru_cache(maxsize=4096)
def same_journal(a: str, b: str) -> bool | None:
    """Names agree if one abbreviates the other, or the start of the other."""
    x, y = _journal_words(a), _journal_words(b)
    if not x or not y:
        return None
    if all(_abbreviates(*sorted(pair, key=len)) for pair in zip(x, y, strict=False)):
        return True
    x, y = sorted((x, y), key=len)
    if "".join(x).replace("j", "") == "".join(word[0] for word in y).replace("j", ""):
        return True
    # Each database words the name of a conference in its own way.
    shared = sum(any(p.startswith(q) or q.startswith(p) for q in y) for p in x)
    return None if shared > 1 and 3 * shared >= 2 * len(x) else False


def forget_spellings() -> None:
    """The caches are small, but lie scattered among the records and keep their memory in use."""
    for function in (_journal_words, same_journal, number):
        function.cache_clear()


def _abbreviates(short: str, long: str) -> bool:
    return short[0] == long[0] and Indel.distance(short, long) == len(long) - len(short)


def abstract_similarity(a: Citation, b: Citation) -> float:
    """From 0 to 1, or -1 if either is too short to judge by."""
    # Cut to one length, since databases shorten abstracts and append copyright lines.
    length = min(len(a.record.abstract), len(b.record.abstract), _LONGEST_ABSTRACT)
    if length < _SHORTEST_ABSTRACT:
        return -1
    x, y = a.record.abstract[:length].lower(), b.record.abstract[:length].lower()
    return Indel.normalized_similarity(x, y)


def is_in_supplement(citation: Citation) -> bool:
    record = citation.record
    source = f"{record.journal} {record.volume} {record.issue}"
    return bool(_SUPPLEMENT.search(source) or _SUPPLEMENT_PAGE.match(record.pages))
