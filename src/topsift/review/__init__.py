"""A live review: its file, and everything that reviewers do with it. See docs/python.md."""

from topsift.review.collection.imports import FileSummary, ImportSummary
from topsift.review.collection.searches import ARMS, Search
from topsift.review.collection.topics import Topic
from topsift.review.facade import SUFFIX, Review
from topsift.review.handle import SOLO
from topsift.review.log.agreement import Agreement
from topsift.review.log.decisions import Decision
from topsift.review.output.exports import GROUPS
from topsift.review.output.methods import Methods
from topsift.review.output.prisma import Arm, Flow
from topsift.review.output.ranking_files import ALREADY_THERE
from topsift.review.results import (
    AlreadyDecidedError,
    BlindError,
    Entry,
    NotFoundError,
    Page,
    Standing,
    Vote,
)
from topsift.review.screening.rounds import Round
from topsift.review.screening.status import Status
from topsift.review.stages import STAGES
from topsift.review.storage.files import copy_review
from topsift.review.storage.protocol import Protocol

__all__ = [
    "ALREADY_THERE",
    "ARMS",
    "GROUPS",
    "SOLO",
    "STAGES",
    "SUFFIX",
    "Agreement",
    "AlreadyDecidedError",
    "Arm",
    "BlindError",
    "Decision",
    "Entry",
    "FileSummary",
    "Flow",
    "ImportSummary",
    "Methods",
    "NotFoundError",
    "Page",
    "Protocol",
    "Review",
    "Round",
    "Search",
    "Standing",
    "Status",
    "Topic",
    "Vote",
    "copy_review",
]
