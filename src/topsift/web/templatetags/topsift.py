"""Tags and filters for Topsift's templates."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from topsift import wording
from topsift.web import labels, reading

if TYPE_CHECKING:
    from topsift.records import Record
    from topsift.review import Protocol

register = template.Library()

AUTHORS_SHOWN = 6

register.filter("sections", reading.sections)


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, label: str, *also: str) -> SafeString:
    """A link to a page of this review, current on that page and on those named in `also`."""
    current = context["request"].resolver_match.url_name in (name, *also)
    state = SafeString(' aria-current="page"' if current else "")
    return format_html('<a href="{}"{}>{}</a>', context["visit"].url(name), state, label)


@register.filter
def marked(text: str, protocol: Protocol | None) -> SafeString:
    terms = (protocol.include_terms, protocol.exclude_terms) if protocol else ((), ())
    return reading.highlight(text, *terms)


@register.filter
def grouped(number: int) -> str:
    return f"{number:,}"


@register.filter
def counted(number: int, noun: str) -> str:
    """Give "search,searches" where adding an s will not do."""
    one, _, many = noun.partition(",")
    return wording.counted(number, one, many)


@register.filter
def listed(words: list[str]) -> str:
    return " · ".join(words)


@register.filter
def paired(left: list[Any], right: list[Any]) -> list[tuple[Any, Any]]:
    return list(zip(left, right, strict=True))


@register.filter
def verdict(name: str | None) -> str:
    return labels.STATES[name or "unscreened"]


@register.filter
def moment(stamp: str) -> str:
    time = datetime.fromisoformat(stamp).astimezone()
    return f"{time.day} {time:%b %Y, %H:%M}"


@register.filter
def authors(record: Record) -> str:
    more = "; et al." if len(record.authors) > AUTHORS_SHOWN else ""
    return "; ".join(record.authors[:AUTHORS_SHOWN]) + more


@register.filter
def source(record: Record) -> str:
    """Journal, volume, issue and pages, as far as they are known."""
    place = record.volume + (f"({record.issue})" if record.issue else "")
    return " ".join(filter(None, [record.journal, ":".join(filter(None, [place, record.pages]))]))


@register.filter
def links(record: Record) -> list[tuple[str, str]]:
    found = []
    if record.doi:
        found.append(("DOI", f"https://doi.org/{quote(record.doi)}"))
    if record.pmid:
        found.append(("PubMed", f"https://pubmed.ncbi.nlm.nih.gov/{quote(record.pmid, safe='')}/"))
    if not found and record.url.lower().startswith(("http://", "https://")):
        found.append(("Link", record.url))
    return found


@register.inclusion_tag("topsift/parts/shares.html")
def shares(total: int, included: int, screened: int, maybe: int = 0) -> dict[str, Any]:
    """A bar that shows how much of `total` has been screened, and with what outcome."""
    return {
        "total": max(total, 1),
        "included": included,
        "kept": included + maybe,
        "screened": screened,
    }
