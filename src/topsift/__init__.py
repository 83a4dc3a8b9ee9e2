"""Topsift: screen the likeliest records first, and know when to stop."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topsift.errors import TopsiftError
    from topsift.formats import read, read_labelled
    from topsift.records import Record
    from topsift.reports.studies.run import run_study
    from topsift.review import Review
    from topsift.studies.simulation import simulate

__version__ = "0.1.0"
__all__ = [
    "Record",
    "Review",
    "TopsiftError",
    "__version__",
    "read",
    "read_labelled",
    "run_study",
    "simulate",
]

_HOMES = {
    "Record": "records",
    "Review": "review",
    "TopsiftError": "errors",
    "read": "formats",
    "read_labelled": "formats",
    "run_study": "reports.studies.run",
    "simulate": "studies.simulation",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `topsift --help` does not pay for NumPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'topsift' has no attribute {name!r}")
    return getattr(import_module(f"topsift.{_HOMES[name]}"), name)
