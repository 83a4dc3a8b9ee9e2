"""A live review: its file, and everything that reviewers do with it. See docs/python.md."""

from topsift.review.decisions import Decision
from topsift.review.exports import GROUPS
from topsift.review.facade import SUFFIX, Review
from topsift.review.handle import SOLO
from topsift.review.imports import FileSummary, ImportSummary
from topsift.review.protocol import Protocol
from topsift.review.results import (
    STAGES,
    AlreadyDecidedError,
    BlindError,
    Entry,
    NotFoundError,
    Page,
    Standing,
    Vote,
)
from topsift.review.searches import ARMS, Search
from topsift.review.status import Status
from topsift.review.store import copy_review

__all__ = [
    "ARMS",
    "GROUPS",
    "SOLO",
    "STAGES",
    "SUFFIX",
    "AlreadyDecidedError",
    "BlindError",
    "Decision",
    "Entry",
    "FileSummary",
    "ImportSummary",
    "NotFoundError",
    "Page",
    "Protocol",
    "Review",
    "Search",
    "Standing",
    "Status",
    "Vote",
    "copy_review",
]
