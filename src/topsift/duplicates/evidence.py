"""All that can be said of a pair of records, in the terms that the rules use."""

from __future__ import annotations

from functools import cached_property

from topsift.duplicates.citation import Citation, number
from topsift.duplicates.fields import (
    ARTICLE_PAGES,
    abstract_similarity,
    is_in_supplement,
    same,
    same_authors,
    same_journal,
    same_pages,
)
from topsift.duplicates.titles import Titles, compare_titles, is_specific


def plainly_different(a: Citation, b: Citation) -> bool:
    """On other pages of another journal, with no identifier in common: no title outweighs that."""
    if same(a.doi, b.doi) or same(a.pmid, b.pmid) or same_pages(a, b) is not False:
        return False
    return same_journal(a.record.journal, b.record.journal) is False


class Evidence:
    """Each field agrees (True), conflicts (False) or cannot tell (None)."""

    def __init__(self, a: Citation, b: Citation) -> None:
        self.a, self.b = a, b
        self.titles = compare_titles(a, b)
        self.journal = same_journal(a.record.journal, b.record.journal)
        self.volume = same(a.volume, b.volume)
        self.issue = self._same_issue()
        self.pages = same_pages(a, b)
        self.year = same(a.year, b.year)
        self.doi, self.pmid = same(a.doi, b.doi), same(a.pmid, b.pmid)
        self.identifier = bool(self.doi or self.pmid)
        self.identifiers_differ = self.doi is False or self.pmid is False

        # Online and print dates often fall either side of a new year.
        years_apart = self.year is False and abs(a.year - b.year) > 1
        same_range = a.last_page == b.last_page and a.length in ARTICLE_PAGES
        # Both start on one page of one volume.
        self.place = bool(self.pages) and self._same_volume(years_apart, same_range)
        self.same_article_pages = self.place and same_range
        self.located = self.identifier or self.place
        self.elsewhere = not self.place and (
            self.volume is False
            or self.pages is False
            or (not self.identifier and (years_apart or self.issue is False))
        )

    # These cost most, so the rules ask for them last.
    @cached_property
    def authors(self) -> bool | None:
        return same_authors(self.a, self.b)

    @cached_property
    def specific(self) -> bool:
        return is_specific(self.a if len(self.a.title) <= len(self.b.title) else self.b)

    @cached_property
    def in_supplement(self) -> bool:
        return is_in_supplement(self.a) or is_in_supplement(self.b)

    @cached_property
    def abstract_similarity(self) -> float:
        return abstract_similarity(self.a, self.b)

    @property
    def abstract(self) -> bool | None:
        # Unrelated prose scores about 0.45.
        if self.abstract_similarity > 0.9:
            return True
        return False if 0 <= self.abstract_similarity < 0.6 else None

    @property
    def short_items_apart(self) -> bool:
        return self.pages is False and max(self.a.length, self.b.length) < ARTICLE_PAGES.start

    def _same_issue(self) -> bool | None:
        a, b = self.a, self.b
        issue = same(number(a.record.issue), number(b.record.issue))
        # Where only one has pages, the other's article number has often slipped into its issue.
        slipped = issue is False and bool(a.first_page) != bool(b.first_page)
        return None if slipped and not self.in_supplement else issue

    def _same_volume(self, years_apart: bool, same_range: bool) -> bool:
        first_page = self.a.first_page
        # Some journals start each issue on page 1, and a regular column keeps its page.
        if self.issue is False and (first_page == 1 or not (same_range or self.specific)):
            return False
        # A journal and a year stand in for a garbled volume.
        if (self.volume and not years_apart) or (self.year and self.journal):
            return True
        # Proceedings have no volume, and no settled name.
        in_proceedings = self.volume is None and self.year and same_range and first_page > 1
        closest = Titles.RESPELT if self.journal is False else Titles.REWORDED
        return bool(in_proceedings) and self.titles >= closest
