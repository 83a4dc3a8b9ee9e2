"""When to stop screening."""

from topsift.stopping.advice import Advice, advise
from topsift.stopping.history import History, Served
from topsift.stopping.rule import TARGETS, first_stop

__all__ = ["TARGETS", "Advice", "History", "Served", "advise", "first_stop"]
