"""Reading search exports and writing screened records. docs/formats.md describes each format."""

from topsift.formats.dialect import MAPPABLE
from topsift.formats.exporting import EXPORT_SUFFIXES, check_export, write
from topsift.formats.importing import read, read_file, read_labelled
from topsift.formats.reading import NoTitleColumnError, Problem, Reading

__all__ = [
    "EXPORT_SUFFIXES",
    "MAPPABLE",
    "NoTitleColumnError",
    "Problem",
    "Reading",
    "check_export",
    "read",
    "read_file",
    "read_labelled",
    "write",
]
