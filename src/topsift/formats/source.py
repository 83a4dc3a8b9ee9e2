"""An input file: unpacked within the limits, and turned into text."""

from __future__ import annotations

import gzip
import io
import re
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
    "cp1252": 1.0, "cp1251": 0.0, "gb18030": 0.0, "cp932": 0.0,
}  # fmt: skip
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_BETWEEN_CHARACTERS = re.compile(rb"[\x00-\x2f]")  # never part of a longer one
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
        """How often `marker` occurs, even across two blocks."""
        # A reader may be part of the way through the file.
        position = self.file.tell()
        found, tail = 0, b""
        for block in self.blocks():
            found += (tail + block).count(marker)
            tail = block[len(block) + 1 - len(marker) :]
        self.file.seek(position)
        return found

    @cached_property
    def line_count(self) -> int:
        return self.count(b"\n") or self.count(b"\r")

    @cached_property
    def encoding(self) -> str:
        from charset_normalizer import from_bytes

        # The thresholds stop it from ruling an encoding out by the language that it guesses.
        matches = from_bytes(
            self._sample(),
            cp_isolation=list(ENCODINGS),
            threshold=99,
            language_threshold=2,
            preemptive_behaviour=False,
        )
        if not matches:
            raise self.error("it is not text in a known encoding; save it as UTF-8")
        mess = {name: match.chaos for match in matches for name in match.could_be_from_charset}
        return min(mess, key=lambda name: mess[name] - ENCODINGS[name])

    def _sample(self) -> bytes:
        """The text around the first byte that is not ASCII.

        It is short, so that a large file need not be in memory, and one damaged character further
        on does not change how all the others are read.
        """
        for number, block in enumerate(self.blocks()):
            if number == 0 and b"\0" in block[:2048]:  # two or four bytes to a character
                return block
            if not block.isascii() and (first := _NOT_ASCII.search(block)):
                self.file.seek(max(0, number * BLOCK + first.start() - 200))
                stretch = self.file.read(BLOCK)
                end = _BETWEEN_CHARACTERS.search(stretch, 2048)
                return stretch[: end.start()] if end else stretch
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

    @cached_property
    def _holds_replacements(self) -> bool:
        """Whether characters were already lost before this file was written."""
        return self.encoding != "utf_8" or self.count("\ufffd".encode()) > 0

    def lines(self) -> Iterator[str]:
        """Each line with its newline. Byte-order marks go, as joined files have them midway."""
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, limits.MAX_RECORD), ""), 1):
                if len(line) >= limits.MAX_RECORD:
                    raise self.error(limits.RECORD_TOO_LONG, number)
                if "\ufffd" in line and not self._holds_replacements:
                    self.report(number, "a damaged character, or one in another encoding, is lost")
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
