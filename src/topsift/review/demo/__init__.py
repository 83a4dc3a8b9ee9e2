"""A sample review whose records, authors, journals and results are all invented."""

from __future__ import annotations

from pathlib import Path

from topsift.errors import StrPath
from topsift.review.demo.corpus import is_relevant, labelled_records, searches, table

__all__ = ["create_demo", "is_relevant", "labelled_records", "searches"]


def create_demo(path: StrPath) -> Path:
    """Create the demo review, with its protocol and two searches but no decisions."""
    from topsift.review import Review

    with Review.create(path) as review:
        review.configure(**table("themes")["protocol"])
        for search in searches():
            review.add_records(**vars(search))
    return Path(path)
