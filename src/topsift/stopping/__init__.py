"""When to stop screening."""

from topsift.stopping.advice import TARGETS, Advice, advise
from topsift.stopping.history import History, Served

__all__ = ["TARGETS", "Advice", "History", "Served", "advise"]
