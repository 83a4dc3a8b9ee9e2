"""Writing files safely: all or nothing, and never over a review or an input."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from topsift.errors import FileError, StrPath

_SQLITE = b"SQLite format 3\0"


def check_target(path: StrPath, protected: Iterable[StrPath] = ()) -> None:
    """Refuse a path whose replacement would destroy a review or a protected file."""
    target = Path(path)
    try:
        if not target.parent.is_dir():
            raise FileError(path, f"the folder {target.parent} does not exist")
        if not target.exists():
            return
        if not target.is_file():
            raise FileError(path, "this is a folder or a device; give the name of a file")
        for other in protected:
            with suppress(OSError):
                if target.samefile(other):
                    raise FileError(path, "this is the review or an input; choose another name")
    except OSError as error:
        raise _unwritable(path, error) from error


@contextmanager
def atomic_write(
    path: StrPath,
    protected: Iterable[StrPath] = (),
    binary: bool = False,
    encoding: str = "utf-8",
) -> Iterator[IO[Any]]:
    """Open a file that takes the place of `path` only once it is complete and on disk."""
    check_target(path, protected)
    target = Path(path).resolve()
    draft = target.with_name(f".topsift-{secrets.token_hex(6)}.part")
    try:
        with (
            draft.open("xb")
            if binary
            else draft.open("x", encoding=encoding, errors="replace", newline="")
        ) as file:
            if target.exists():
                shutil.copymode(target, draft)
                if _is_database(target):
                    raise FileError(path, "this is a review file; choose another name")
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def _unwritable(path: StrPath, error: OSError) -> FileError:
    return FileError(path, f"cannot be written ({error.strerror or error})")
