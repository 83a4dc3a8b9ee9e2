"""What a stopping rule may know: the decisions so far, and how each record came up."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from topsift.arrays import Labels


class Served(IntEnum):
    RANKED = 0  # by the default recipe, likeliest first
    OTHER = 1  # by another recipe or query
    RANDOM = 2  # in an audit or a pilot
    CHOSEN = 3  # a prior, picked by hand or imported with its label


@dataclass(frozen=True)
class History:
    """`labels` holds each screened publication's current label, in the order of screening."""

    total: int
    labels: Labels
    served: Labels
