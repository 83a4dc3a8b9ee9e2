"""A disposable store of computed arrays, keyed by content and parameters."""

from __future__ import annotations

import hashlib
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from topsift.records import Record

Arrays = dict[str, NDArray[Any]]

MOST_BYTES = 4 * 2**30


def content_key(records: Iterable[Record], **parameters: object) -> str:
    """A digest of the parameters and of every field that features may use."""
    digest = hashlib.sha256(repr(sorted(parameters.items())).encode())
    for record in records:
        fields = (record.title, record.abstract, str(record.year), *record.keywords, "")
        fields += tuple(record.publication_types)
        digest.update(("\x1f".join(fields) + "\x1e").encode(errors="replace"))
    return digest.hexdigest()


def cached(name: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """Load the arrays, or compute and store them. A cache that fails only costs time."""
    folder = Path(os.environ.get("TOPSIFT_CACHE") or user_cache_path("topsift"))
    path = folder / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    with (
        suppress(OSError, ValueError, EOFError, zipfile.BadZipFile),
        path.open("rb") as file,
        np.load(file, allow_pickle=False) as stored,
    ):
        arrays = dict(stored)
        with suppress(OSError):
            path.touch()
        return arrays
    arrays = compute()
    with suppress(OSError):
        _store(path, arrays)
        _drop_oldest(folder)
    return arrays


def _store(path: Path, arrays: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        np.savez(draft, **arrays)
        draft.replace(path)


def _drop_oldest(folder: Path) -> None:
    newest_first = sorted(folder.glob(f"*-{'[0-9a-f]' * 32}.npz"), key=os.path.getmtime)[::-1]
    kept = 0
    for path in newest_first:
        if kept > MOST_BYTES:
            path.unlink()
        else:
            kept += path.stat().st_size
