"""Room for files on their way to or from the browser."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from pathlib import Path


class Scratch:
    """A folder that goes on `discard()`, once nothing refers to it, or when Topsift stops."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="topsift-"))
        self.discard = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
