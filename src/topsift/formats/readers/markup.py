"""XML, read a record at a time. Nothing outside the file is fetched or expanded."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers.expat import ErrorString

from topsift.errors import FileError
from topsift.formats import limits
from topsift.formats.source import Source

# XML forbids these, but EndNote writes them.
_CONTROLS = re.compile(
    rb"&#(?i:x0{0,3}(?:[0-8bcef]|1[0-9a-f])|0{0,3}(?:[0-8]|1[124-9]|2\d|3[01]));"
)
_WITHOUT_CONTROLS = bytes(byte if byte >= 32 or byte in b"\t\n" else 32 for byte in range(256))
_PROLOG = re.compile(rb"<\?xml[^>]{0,200}>|<!DOCTYPE[^>\[]{0,500}>")
_children = itemgetter(slice(None))  # much quicker than iterating over an element


class DamagedXmlError(FileError):
    """The text is not well-formed XML."""


def records(source: Source, names: tuple[str, ...]) -> Iterator[tuple[int | None, Element]]:
    """Each element with one of these names, and the line on which it starts."""
    opening = re.compile(rf"<(?:{'|'.join(names)})[\s/>]")
    # Records are taken off the tree as it grows, which costs far less than an event for each tag.
    builder = TreeBuilder()
    tree = builder.start("tree", {})
    parser = XMLParser(target=builder)
    # Inside an element of our own, a file cannot declare entities: the parser refuses a DOCTYPE
    # there. It also lets several documents follow each other, as batched downloads do.
    parser.feed("<file>")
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
            parser.feed(_without_prolog(source, block))
            if _too_deep(tree[0]):
                raise source.error(limits.TOO_DEEP, starts[0] if starts else None)
            for record in _take_finished(tree, names):
                yield starts.popleft() if starts else None, record
                pending = 0
            if pending > limits.MAX_RECORD:
                raise source.error(limits.RECORD_TOO_LONG, starts[0] if starts else line)
        parser.feed("<end/></file>")
        parser.close()
    except ParseError as error:
        at = error.position[0]
        cause = "it may be cut short" if at == line else ErrorString(error.code)
        raise DamagedXmlError(source.name, f"the XML is damaged: {cause}", at) from error
    for record in _take_finished(tree, names):
        yield starts.popleft() if starts else None, record


def _blocks(source: Source) -> Iterator[str]:
    rest = ""
    for _, more in source.texts():
        block = rest + more
        end = block.rfind(">") + 1 or len(block)  # so that no tag is split
        block, rest = block[:end], block[end:]
        yield block
    yield rest


def _without_prolog(source: Source, block: str) -> bytes:
    data = block.encode().translate(_WITHOUT_CONTROLS)
    if b"<!" in data or b"<?" in data:
        if b"<!ENTITY" in data:
            raise source.error("the XML declares entities, which no search export does")
        data = _PROLOG.sub(lambda match: b"\n" * match[0].count(b"\n"), data)
    return _CONTROLS.sub(b" ", data) if b"&#" in data else data


def _too_deep(root: Element) -> bool:
    level = [root]
    for _ in range(limits.MAX_DEPTH):
        if not (level := list(filter(len, chain.from_iterable(map(_children, level))))):
            return False
    return True


def _take_finished(parent: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """Remove all but the last child at each level, which may still be open. Yield the records."""
    while len(parent) and name_of(parent) not in names:
        finished = parent[:-1]
        del parent[:-1]
        for child in finished:
            if name_of(child) in names:
                yield child
            else:
                yield from (inner for inner in child.iter() if name_of(inner) in names)
        parent = parent[-1]


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    """All the text in an element, whatever styling it has."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""
