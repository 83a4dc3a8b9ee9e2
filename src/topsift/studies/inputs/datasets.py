"""Finding and reading the labelled searches that a study names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from topsift.arrays import Mask
from topsift.errors import FileError, TopsiftError
from topsift.formats import read_labelled
from topsift.records import Record
from topsift.studies.inputs.download import download
from topsift.studies.inputs.study_file import Source, Study


@dataclass(frozen=True)
class Dataset:
    name: str
    records: list[Record]
    truth: Mask
    # The same records with every field, even in a study of abstracts only.
    whole_records: list[Record] = field(default_factory=list)


def load_datasets(
    study: Study, data: Path | None, downloads: Path, announce: Callable[[str], None]
) -> list[Dataset]:
    """With a `data` folder, nothing is downloaded. An optional set may be absent."""
    datasets = []
    for source in study.sources:
        if data is None and source.url:
            announce(f"Downloading {source.name}")
            path, label = download(source.url, source.git_blob_sha1, downloads), source.url_label
        elif found := _find(source, study.path.parent if data is None else data):
            path, label = found
        elif source.optional:
            continue
        elif data is None:
            raise FileError(study.path, f"found no {source.file}; give its folder as --data")
        else:
            raise FileError(data, f"holds no {source.file}, which the study needs")
        announce(f"Reading {source.name}")
        datasets.append(_read(source.name, path, label, study.abstracts_only))
    if not datasets:
        raise TopsiftError("None of the study's data sets was found. Give their folder as --data.")
    return datasets


def _find(source: Source, folder: Path) -> tuple[Path, str] | None:
    """The file and its label column. A copy fetched by hand keeps its name and its columns."""
    names = [(source.file, source.label), (f"{source.file}.gz", source.label)]
    if source.url:
        names.append((source.url.rpartition("/")[2], source.url_label))
    for place in (folder, folder / "reviews"):
        for name, label in names:
            if (place / name).is_file():
                return place / name, label
    return None


def _read(name: str, path: Path, label: str, abstracts_only: bool) -> Dataset:
    whole, labels = read_labelled(path, label)
    records, truth = whole, np.array(labels, bool)
    if abstracts_only:
        truth = truth[[bool(record.abstract) for record in whole]]
        whole = [record for record in whole if record.abstract]
        records = [Record(abstract=record.abstract) for record in whole]
    if truth.all() or not truth.any():
        which = " with an abstract" if abstracts_only else ""
        raise FileError(path, f"a study needs both relevant and irrelevant records{which}")
    return Dataset(name, records, truth, whole)
