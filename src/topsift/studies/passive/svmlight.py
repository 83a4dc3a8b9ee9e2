"""A study's matrices in the format that SVMlight and LIBSVM read."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import numpy as np
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from topsift.arrays import Mask, Matrix
from topsift.studies.inputs.datasets import Dataset

_DECIMALS = 6


def write_svmlight(
    folder: Path, dataset: Dataset, train: Mask, matrices: Mapping[str, Matrix], words: list[str]
) -> None:
    """Write DATASET-MATRIX.train and .test, and DATASET-words.txt with column n on line n."""
    folder.mkdir(exist_ok=True)
    stem = quote(dataset.name, safe=" ")
    labels = np.where(dataset.truth, 1, -1)
    for name, matrix in matrices.items():
        rounded = sparse.csr_matrix(matrix, dtype=np.float64, copy=True)
        rounded.data = rounded.data.round(_DECIMALS)
        for part, rows in (("train", train), ("test", ~train)):
            with (folder / f"{stem}-{name}.{part}").open("wb") as file:
                dump_svmlight_file(rounded[rows], labels[rows], file, zero_based=False)
    lines = "".join(f"{word.lower()}\n" for word in words)
    (folder / f"{stem}-words.txt").write_text(lines, encoding="utf-8")
