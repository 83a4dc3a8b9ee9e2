"""An input file: unpacked within the limits, and turned into text."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from topsift.errors import FileError, StrPath
from topsift.formats import limits
from topsift.formats.encoding import CODE_PAGES, doubtful_letter, encoding_of
from topsift.formats.reading import Fields, Problem, quoted

BLOCK = 2**18
# What the standard library raises on a damaged, encrypted or exotic archive.
UNPACKING_ERRORS = (
    OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, struct.error,
)  # fmt: skip
_MARKS = re.compile("\ufeff(?<!..)\ufeff*")  # at the start of a line
# Stands for bytes that cannot be decoded. Unlike U+FFFD, it cannot have been in the file already.
_LOST, _MARK_LOST = "\ud800", "topsift-mark-lost"
codecs.register_error(_MARK_LOST, lambda error: (_LOST, error.end))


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
        copy = self.cleanup.enter_context(SpooledTemporaryFile(BLOCK))  # noqa: SIM115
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
        # Each pass keeps its own place, so one may start while another is under way.
        for position in range(0, self.size, BLOCK):
            self.file.seek(position)
            yield self.file.read(BLOCK)

    def count(self, marker: bytes) -> int:
        """How often `marker` occurs, even across two blocks."""
        found, tail = 0, b""
        for block in self.blocks():
            found += (tail + block).count(marker)
            tail = block[len(block) + 1 - len(marker) :]
        return found

    @cached_property
    def line_count(self) -> int:
        return self.count(b"\n") or self.count(b"\r")

    @cached_property
    def encoding(self) -> str:
        if found := encoding_of(self.blocks()):
            return found
        raise self.error("it is not text in a known encoding; save it as UTF-8")

    def _decoded(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)(_MARK_LOST)
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        yield from map(newlines.decode, self.blocks())
        yield newlines.decode(b"", final=True)

    @cached_property
    def head(self) -> str:
        return next(self._decoded()).replace("\ufeff", "")

    def texts(self) -> Iterator[tuple[int, str]]:
        """The text in blocks, each with its first line, and with every line end as a newline."""
        line, code_page = 1, CODE_PAGES.get(self.encoding)
        for text in self._decoded():
            if code_page and (position := doubtful_letter(text, self.encoding)) is not None:
                self._report_guess(line, text, position, code_page)
                code_page = None
            if _LOST in text:
                cause = "a damaged character, or one in another encoding, is lost"
                for number, part in enumerate(text.split("\n"), line):
                    if _LOST in part:
                        self.report(number, cause)
                text = text.replace(_LOST, "\ufffd")
            yield line, text
            line += text.count("\n")

    def _report_guess(self, line: int, text: str, position: int, code_page: str) -> None:
        shown = quoted(text[max(0, position - 15) : position + 15])
        self.report(
            line + text.count("\n", 0, position),
            f"the file is not UTF-8 and was read as {code_page}; if the letters in {shown} are"
            " wrong, save it as UTF-8 and import that",
        )

    def lines(self) -> Iterator[str]:
        """Each line with its newline. Byte-order marks go, as joined files have them midway."""
        texts = (_MARKS.sub("", text) if "\ufeff" in text else text for text in self._whole_lines())
        return chain.from_iterable(map(io.StringIO, texts))

    def _whole_lines(self) -> Iterator[str]:
        rest = ""
        for number, text in self.texts():
            end = text.rfind("\n") + 1
            if len(rest) + (text.find("\n") if end else len(text)) >= limits.MAX_RECORD:
                raise self.error(limits.RECORD_TOO_LONG, number)
            if end:
                yield rest + text[:end]
                rest = ""
            rest += text[end:]
        yield rest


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
