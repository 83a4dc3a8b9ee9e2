"""Whether two records are one publication. The less alike the titles, the more else must agree."""

from __future__ import annotations

from enum import IntEnum

from topsift.duplicates.citation import Citation
from topsift.duplicates.evidence import Evidence, plainly_different
from topsift.duplicates.fields import sibling_dois
from topsift.duplicates.titles import Titles, is_translated


class Match(IntEnum):
    # These two never share a group. A person is asked about the second.
    DIFFERENT = 0
    CONFLICTING = 1
    # These two may be joined through a third record. Failing that, a person is asked about LIKELY.
    UNKNOWN = 2
    LIKELY = 3
    # These two are merged, the second first.
    SURE = 4
    CERTAIN = 5


def judge(a: Citation, b: Citation) -> Match:
    if plainly_different(a, b):
        return Match.DIFFERENT
    pair = Evidence(a, b)
    if _is_one_publication(pair):
        return Match.CERTAIN if pair.located else Match.SURE
    if _has_conflict(pair):
        return Match.CONFLICTING if _is_worth_a_look(pair) else Match.DIFFERENT
    return Match.LIKELY if _is_worth_a_look(pair) else Match.UNKNOWN


def _is_one_publication(pair: Evidence) -> bool:
    if pair.identifiers_differ:
        return _has_second_doi(pair)
    if pair.titles >= Titles.RESPELT:
        return _same_title_is_confirmed(pair)
    return _other_title_is_outweighed(pair)


def _has_second_doi(pair: Evidence) -> bool:
    """A paper gets another DOI when its journal changes publisher or an archive scans it."""
    if pair.pmid is False or not (pair.journal and pair.place):
        return False
    if sibling_dois(pair.a.doi, pair.b.doi) or not pair.authors:
        return False
    if pair.same_article_pages:
        return pair.titles >= Titles.EXTENDED
    return pair.titles is Titles.SAME and bool(pair.abstract)


def _same_title_is_confirmed(pair: Evidence) -> bool:
    if pair.authors is False:
        # Names get garbled, but a letter and its reply share a title, a page and often a DOI.
        return pair.same_article_pages and pair.specific
    if pair.located and not pair.elsewhere:
        if pair.pmid or pair.specific:
            return True
        own_doi = pair.doi and not pair.in_supplement
        return bool(pair.authors or own_doi) and pair.abstract is not False
    if pair.journal is False:
        return False
    if pair.elsewhere:
        # Online first, an article has other pages. Abstracts may share their supplement's DOI.
        if pair.short_items_apart and (not pair.authors or pair.abstract is False):
            return False
        return pair.identifier and pair.specific
    if not pair.specific:
        return bool(pair.abstract) and pair.year is not False
    if pair.year is False and not (pair.journal and (pair.a.volume or pair.b.volume)):
        return False
    if pair.authors and (pair.journal or (pair.year and pair.titles is Titles.SAME)):
        return pair.abstract is not False
    return bool(pair.abstract or (pair.journal and pair.volume and pair.issue))


def _other_title_is_outweighed(pair: Evidence) -> bool:
    if pair.titles is Titles.COMPANIONS or pair.elsewhere or pair.authors is False:
        return False
    if pair.pmid:
        return True
    if not pair.authors or (pair.journal is False and not pair.place):
        return False
    if pair.same_article_pages:
        if is_translated(pair.a) or is_translated(pair.b):
            return True
        if pair.titles is not Titles.UNRELATED:
            return pair.doi or pair.abstract is not False
        if pair.abstract is None:
            return bool(pair.doi) and not pair.in_supplement
        return pair.abstract and pair.issue is not False
    if pair.titles is Titles.EXTENDED and pair.located:
        # One team often has sister abstracts on one page of a supplement, under one DOI.
        return bool(pair.abstract) if pair.in_supplement else pair.abstract is not False
    if pair.titles is Titles.EXTENDED:
        return bool(pair.journal and pair.year and pair.specific and pair.abstract)
    return pair.titles is Titles.REWORDED and pair.located and bool(pair.abstract)


def _has_conflict(pair: Evidence) -> bool:
    if pair.identifiers_differ or pair.elsewhere or pair.authors is False:
        return True
    if pair.titles is Titles.COMPANIONS:
        return True
    if pair.same_article_pages:
        return False
    if pair.titles in (Titles.UNRELATED, Titles.REWORDED) or pair.abstract is False:
        return True
    return pair.journal is False and not pair.located


def _is_worth_a_look(pair: Evidence) -> bool:
    if pair.pmid or (pair.doi and pair.titles is Titles.MISSING):
        return True
    if pair.titles <= Titles.MISSING:
        if pair.same_article_pages:
            return pair.authors is not False
        return pair.identifier and not pair.elsewhere and bool(pair.authors)
    if pair.located:
        return pair.authors is not False or (pair.titles >= Titles.EXTENDED and pair.specific)
    apart = pair.elsewhere or pair.identifiers_differ
    # Elsewhere in one journal is another version, or a slip. In another, it is a second report.
    if apart and (pair.journal is False or pair.titles < Titles.EXTENDED):
        return False
    if pair.authors is False:
        return pair.titles is Titles.SAME and bool(pair.journal) and pair.specific
    if pair.titles < Titles.RESPELT:
        # In a search on one subject, many titles are alike: that alone is no ground for a question.
        alike = pair.abstract_similarity > 0.8 or (pair.authors and pair.abstract is not False)
        if not alike:
            return False
    if not apart:
        return pair.specific or bool(pair.titles is Titles.SAME and pair.authors and pair.year)
    return pair.specific or (pair.titles is Titles.SAME and pair.abstract_similarity > 0.6)
