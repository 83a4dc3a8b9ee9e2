"""XML exports, read a record at a time. Nothing outside the file is fetched or expanded."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import ErrorString

from topsift.formats import limits
from topsift.formats.source import Source

# XML forbids these, but EndNote writes them.
_CONTROLS = re.compile(
    r"&#(?:x0{0,3}(?:[0-8bcef]|1[0-9a-f])|0{0,3}(?:[0-8]|1[124-9]|2\d|3[01]));", re.I
)
_RAW_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_DECLARATION = re.compile(r"<\?xml[^>]{0,200}>")
_DOCTYPE = re.compile(r"<!DOCTYPE[^>\[]{0,500}>")


def records(source: Source, tags: tuple[str, ...]) -> Iterator[tuple[int | None, Element]]:
    """Each element with one of these tags, and the line on which it starts."""
    opening = re.compile(rf"<(?:{'|'.join(tags)})[\s/>]")
    # Inside an element of our own, a file cannot declare entities: the parser refuses a DOCTYPE
    # there. It also lets several documents follow each other, as batched downloads do.
    parser: XMLPullParser = XMLPullParser(("start", "end"))
    parser.feed("<file>")
    parents: list[Element] = []
    starts: deque[int] = deque()
    line, pending = 1, 0
    try:
        for block in _blocks(source):
            position = 0
            for match in opening.finditer(block):
                line += block.count("\n", position, match.start())
                position = match.start()
                starts.append(line)
            line += block.count("\n", position)
            pending += len(block)
            parser.feed(block)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, Element)
                if event == "start":
                    parents.append(element)
                    if len(parents) > limits.MAX_DEPTH:
                        raise source.error(limits.TOO_DEEP, starts[0] if starts else None)
                    continue
                parents.pop()
                if element.tag in tags:
                    yield starts.popleft() if starts else None, element
                    parents[-1].clear()
                    pending = 0
            if pending > limits.MAX_RECORD:
                raise source.error(limits.RECORD_TOO_LONG, starts[0] if starts else line)
        parser.feed("</file>")
        parser.close()
    except ParseError as error:
        cut_short = error.position[0] == line and pending and len(parents) > 1
        cause = "it may be cut short" if cut_short else ErrorString(error.code)
        raise source.error(f"the XML is damaged: {cause}", error.position[0]) from error


def _blocks(source: Source) -> Iterator[str]:
    rest = ""
    for _, more in source.texts():
        block = rest + more
        end = block.rfind(">") + 1 or len(block)  # so that no tag is split
        block, rest = block[:end], block[end:]
        if "<!ENTITY" in block:
            raise source.error("the XML declares entities, which no search export does")
        yield _without_prolog(block)
    yield rest


def _without_prolog(block: str) -> str:
    for pattern in (_DECLARATION, _DOCTYPE):
        block = pattern.sub(lambda match: "\n" * match[0].count("\n"), block)
    return _RAW_CONTROLS.sub(" ", _CONTROLS.sub(" ", block))


def text_of(element: Element | None) -> str:
    """All the text in an element, whatever styling it has."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""
