"""Zip archives: a workbook, an ASReview project, or an export that was sent zipped.

Members are only ever read as streams. Their names never become paths.
"""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from topsift.formats import limits
from topsift.formats.dialect import Parsed
from topsift.formats.readers import asreview, workbook, xlsx
from topsift.formats.reading import listing
from topsift.formats.source import UNPACKING_ERRORS, Source

TextParser = Callable[[Source, Mapping[str, str]], Parsed]


def parse(source: Source, chosen: Mapping[str, str], parse_text: TextParser) -> Parsed:
    archive = _open(source)
    names = [member.filename for member in archive.infolist() if not member.filename.endswith("/")]

    def parse_member(name: str) -> Parsed:
        inner = source.member(archive, name)
        if not inner.magic.startswith(b"PK\x03\x04"):
            return parse_text(inner, chosen)
        book = _open(inner)
        if xlsx.WORKBOOK not in book.namelist():
            raise source.error("this archive holds another; unpack it first")
        return workbook.parse(inner, book, chosen)

    if xlsx.WORKBOOK in names:
        return workbook.parse(source, archive, chosen)
    if "project.json" in names:
        return asreview.parse(source, archive, parse_member)
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise source.error("this is an office document but no Excel workbook; save it as .xlsx")
    files = [name for name in names if not PurePosixPath(name).name.startswith(".")]
    # Rayyan sends its export with a log beside it.
    exports = [name for name in files if PurePosixPath(name).stem != "customizations_log"]
    if len(exports) != 1:
        raise source.error(f"this archive holds {listing(files) or 'nothing'}; unpack it first")
    return parse_member(exports[0])


def _open(source: Source) -> zipfile.ZipFile:
    if source.count(b"PK\x01\x02") > limits.MAX_MEMBERS:
        raise source.error(limits.TOO_MANY_MEMBERS)
    try:
        archive = source.cleanup.enter_context(zipfile.ZipFile(source.file))
    except UNPACKING_ERRORS as error:
        raise source.error("this archive or workbook is damaged or cut short") from error
    # zipfile stops at a member's declared size, provided that it is stored or deflated.
    members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise source.error("this archive uses an unusual compression; unpack it first")
    source.check_unpacked(sum(member.file_size for member in members))
    return archive
