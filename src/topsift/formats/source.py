"""An input file: unpacked within the limits, and turned into text."""

from __future__ import annotations

import gzip
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from topsift.errors import FileError
from topsift.formats import limits
from topsift.formats.output import StrPath
from topsift.formats.reading import Fields, Problem

BLOCK = 2**18
# The encodings to choose from, each with the head start that it gets over charset-normalizer's
# measure of mess. Scientific text is full of symbols, which that alone counts against UTF-8.
ENCODINGS = {
    "utf_8": 2.0, "utf_16": 9.0, "utf_32": 9.0, "utf_16_le": 0.0,
    "cp1252": 0.8, "cp1251": 0.0, "gb18030": 0.0, "cp932": 0.0,
}  # fmt: skip
# What the standard library raises on a damaged, encrypted or exotic archive.
UNPACKING_ERRORS = (
    OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, struct.error,
)  # fmt: skip


class Source:
    """The bytes of one export, with the name that messages call it by and its problems so far."""

    def __init__(self, name: StrPath, file: IO[bytes], cleanup: ExitStack) -> None:
        self.name, self.file, self.cleanup = name, file, cleanup
        self.problems: list[Problem] = []
        self.size = file.seek(0, io.SEEK_END)
        if self.size > limits.MAX_BYTES:
            raise self.error(limits.TOO_LARGE)
        file.seek(0)
        self.magic = file.read(16)

    def error(self, cause: str, line: int | None = None) -> FileError:
        return FileError(self.name, cause, line)

    def report(self, line: int | None, cause: str) -> None:
        if len(self.problems) >= limits.MAX_RECORDS:
            raise self.error(f"it has more than {limits.MAX_RECORDS:,} problems", line)
        self.problems.append(Problem(line, cause))

    def checked(self, line: int | None, fields: Fields) -> tuple[int | None, Fields]:
        """A record as an entry, unless one of its fields is over the limit."""
        if max(map(len, chain.from_iterable(fields.values())), default=0) > limits.MAX_FIELD:
            raise self.error(limits.FIELD_TOO_LONG, line)
        return line, fields

    def check_unpacked(self, size: int) -> None:
        if size > limits.MAX_BYTES:
            raise self.error(limits.TOO_LARGE)
        if size > max(limits.RATIO_FROM_BYTES, limits.MAX_RATIO * self.size):
            raise self.error(limits.TOO_PACKED)

    def unpack(self, stream: IO[bytes] | gzip.GzipFile) -> Source:
        """What a stream packed inside this file holds."""
        copy = self.cleanup.enter_context(TemporaryFile())  # noqa: SIM115
        try:
            while block := stream.read(BLOCK):
                copy.write(block)
                self.check_unpacked(copy.tell())
        except UNPACKING_ERRORS as error:
            raise self.error(f"it cannot be unpacked ({error})") from error
        inner = Source(self.name, copy, self.cleanup)
        inner.problems = self.problems
        return inner

    def member(self, archive: zipfile.ZipFile, name: str) -> Source:
        try:
            with archive.open(name) as stream:
                return self.unpack(stream)
        except UNPACKING_ERRORS as error:
            raise self.error("this archive is damaged or needs a password") from error

    def blocks(self) -> Iterator[bytes]:
        self.file.seek(0)
        return iter(partial(self.file.read, BLOCK), b"")

    def count(self, marker: bytes) -> int:
        """How often `marker` occurs, but for the few that span two blocks."""
        return sum(block.count(marker) for block in self.blocks())

    @cached_property
    def line_count(self) -> int:
        return self.count(b"\n") or self.count(b"\r")

    @cached_property
    def encoding(self) -> str:
        from charset_normalizer import from_bytes

        matches = from_bytes(
            self._sample(), cp_isolation=list(ENCODINGS), threshold=99, preemptive_behaviour=False
        )
        if not matches:
            raise self.error("it is not text in a known encoding; save it as UTF-8")
        return min(matches, key=lambda match: match.chaos - ENCODINGS[match.encoding]).encoding

    def _sample(self) -> bytes:
        """The first stretch that is not plain ASCII, so that a large file need not be in memory."""
        for block in self.blocks():
            if b"\0" in block:
                return block
            if not block.isascii():
                return block + self.file.readline(limits.MAX_RECORD)
        return b""

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file as text, from its start, with every kind of line end as a newline."""
        encoding = self.encoding
        self.file.seek(0)
        wrapper = io.TextIOWrapper(self.file, encoding, errors="replace")
        try:
            yield wrapper
        finally:
            if not self.file.closed:
                wrapper.detach()

    @cached_property
    def head(self) -> str:
        with self.text() as text:
            return text.read(BLOCK).replace("\ufeff", "")

    def lines(self) -> Iterator[str]:
        """Each line with its newline. Byte-order marks go, as joined files have them midway."""
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, limits.MAX_RECORD), ""), 1):
                if len(line) >= limits.MAX_RECORD:
                    raise self.error(limits.RECORD_TOO_LONG, number)
                yield line if line[0] != "\ufeff" else line.lstrip("\ufeff") or "\n"


@contextmanager
def open_source(path: StrPath, name: StrPath | None = None) -> Iterator[Source]:
    name = name or path
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise FileError(name, "this is a folder or a device, not a file")
        with ExitStack() as cleanup:
            source = Source(name, cleanup.enter_context(Path(path).open("rb")), cleanup)
            if source.magic.startswith(b"\x1f\x8b"):
                source.file.seek(0)
                source = source.unpack(gzip.GzipFile(fileobj=source.file))
            yield source
    except FileNotFoundError as error:
        raise FileError(name, "there is no such file") from error
    except OSError as error:
        raise FileError(name, f"cannot be read ({error.strerror or error})") from error
