"""JSON Lines: one object for each record. A missing year, rank or score has no key."""

from __future__ import annotations

from typing import IO

from topsift.formats import native
from topsift.formats.dialect import MAPPABLE
from topsift.formats.writers import Screened


def write(file: IO[str], entries: Screened) -> None:
    for record, screening in entries:
        entry = {name: getattr(record, name) for name in MAPPABLE}
        entry.update(zip(native.SCREENING_NAMES, native.screening_values(screening), strict=True))
        entry["topsift_tags"] = screening.tags
        entry[native.OVERFLOW] = record.extra
        file.write(native.to_json({k: v for k, v in entry.items() if v is not None}) + "\n")
