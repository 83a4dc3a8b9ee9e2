"""One module for each family of formats. Each writes entries to an open file."""

from collections.abc import Iterable

from topsift.records import Record, Screening

Screened = Iterable[tuple[Record, Screening]]
