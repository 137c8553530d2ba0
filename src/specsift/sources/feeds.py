"""An XML feed's elements, one at a time and in flat memory.

No entity is expanded and nothing is fetched. Prefixes stay part of the names, since feeds often use
`g:` without declaring it.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString, ExpatError, ParserCreate

from specsift.errors import InputError
from specsift.sources.encodings import detected_encoding
from specsift.sources.limits import MAX_FEED_DEPTH, MAX_RECORD_CHARS
from specsift.sources.streams import BLOCK_BYTES, Stream

_DECLARED = re.compile(r"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# What XML forbids, and descriptions pasted from a word processor hold all the same.
_CONTROLS = bytes(set(range(32)) - {9, 10, 13})
_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_STRAY = re.compile(
    rb"&(?!(?:amp|lt|gt|quot|apos|#0*(?:9|1[03]|3[2-9]|[4-9]\d|[1-9]\d\d+)"
    rb"|#x0*(?:[9aAdD]|[2-9a-fA-F][0-9a-fA-F]|[1-9a-fA-F][0-9a-fA-F]{2,}));)(#?\w{1,32};)?"
)
_CDATA = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_CDATA_START, _CDATA_END = b"<![CDATA[", b"]]>"


def elements_in(
    stream: Stream, is_wanted: Callable[[Element], bool], encoding: str | None = None
) -> Iterator[Element]:
    """Each wanted element that is in no other, whole, in order.

    Where the XML breaks, what was complete is given, and then `InputError` is raised.
    """
    builder = TreeBuilder()
    top = builder.start("", {})
    parser = ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data

    def refuse(*_: object) -> None:
        cause = "it declares XML entities, which are not expanded; export it without a DOCTYPE"
        raise InputError(stream.name, "corrupt", cause)

    parser.EntityDeclHandler = refuse
    harvest, held, skipped_lines = _Harvest(stream.name, is_wanted), 0, 0
    try:
        for number, block in enumerate(_mended(_in_utf8(stream, encoding))):
            if not number:  # templates print blank lines before the declaration
                start = block.removeprefix(codecs.BOM_UTF8).lstrip()
                skipped_lines, block = block.count(b"\n") - start.count(b"\n"), start
            parser.Parse(block)
            before = harvest.count
            yield from harvest.taken_from(top, is_closed=False)
            if (held := 0 if harvest.count > before else held + len(block)) > MAX_RECORD_CHARS:
                raise _too_large(f"{stream.name}#line={parser.CurrentLineNumber}")
        parser.Parse(b"", True)
    except ExpatError as error:
        builder.start(
            "", {}
        )  # after it, only elements that were left open are last in their parent
        yield from harvest.taken_from(top, is_closed=False)
        cause = (
            f"its XML breaks in column {error.offset + 1} ({ErrorString(error.code)}), "
            "so the rest was not read; correct it, or export or download the feed again"
        )
        place = f"{stream.name}#line={error.lineno + skipped_lines}"
        raise InputError(place, "corrupt", cause) from None
    yield from harvest.taken_from(top, is_closed=True)


class _Harvest:
    """Empties a tree that is still growing. `count` is of the elements taken out."""

    def __init__(self, source: str, is_wanted: Callable[[Element], bool]) -> None:
        self._source, self._is_wanted, self.count = source, is_wanted, 0

    def taken_from(self, parent: Element, is_closed: bool, depth: int = 0) -> Iterator[Element]:
        if depth > MAX_FEED_DEPTH:
            cause = f"its elements nest more than {MAX_FEED_DEPTH} deep; check that it is a feed"
            raise InputError(self._source, "too_deep", cause)
        children = parent[:]
        last = children.pop() if children and not is_closed else None
        del parent[: len(children)]
        self.count += len(children)
        for child in children:
            if depth and self._is_wanted(child):
                yield child
            elif len(child):
                yield from self.taken_from(child, True, depth + 1)
        if last is not None and len(last) and not (depth and self._is_wanted(last)):
            yield from self.taken_from(last, False, depth + 1)


def _in_utf8(stream: Stream, stated: str | None) -> Iterator[bytes]:
    """Valid UTF-8 outranks the declaration, which stays as it was when an editor saves the file."""
    raw: Iterator[bytes] = iter(lambda: stream.body.read(BLOCK_BYTES), b"")
    if stream.encoding != "utf-8":
        yield from _cut(map(str.encode, codecs.iterdecode(raw, stream.encoding, "replace")), stream)
        return
    codec = stated or _declared(stream.opening)
    for block in _cut(raw, stream):
        if not block.isascii():
            try:
                block.decode()
            except UnicodeDecodeError:
                codec = codec or _guessed(block, stream.name)
                block = block.decode(codec, "replace").encode()
        yield block


def _guessed(block: bytes, source: str) -> str:
    """Feeds cut long texts in the middle of a character, which makes no other encoding."""
    text = block.decode(errors="replace")
    broken = text.count("\ufffd")
    is_utf8 = len(text) - len(text.encode("ascii", "ignore")) > 2 * broken
    return "utf-8" if is_utf8 else detected_encoding(block, source)


def _declared(opening: str) -> str | None:
    try:
        name = codecs.lookup(found[1]).name if (found := _DECLARED.match(opening)) else "utf-8"
        is_ascii_kin = b"<a>".decode(name, "replace") == "<a>"
    except (LookupError, ValueError):
        return None
    if name in ("utf-8", "ascii") or not is_ascii_kin:
        return None
    return "cp1252" if name == "iso8859-1" else name


def _cut(blocks: Iterator[bytes], stream: Stream) -> Iterator[bytes]:
    """Blocks that end in `>`, so that none ends within a character, a reference or a marker."""
    rest = bytearray()
    for block in blocks:
        if end := block.rfind(b">") + 1:
            yield bytes(rest) + block[:end]
            rest.clear()
        rest += block[end:]
        if len(rest) > MAX_RECORD_CHARS:
            raise _too_large(stream.name)
    yield bytes(rest).rstrip(b"\x1a")


def _mended(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Control characters become spaces, and a bare `&` or an `&nbsp;` what a browser shows."""
    in_cdata = False
    for raw in blocks:
        block = raw.translate(_SPACES)
        opening = _CDATA_START if in_cdata else b""
        if _STRAY.search(block):
            parts = _CDATA.split(opening + block)
            parts[::2] = [_STRAY.sub(_reference, part) for part in parts[::2]]
            block = b"".join(parts)[len(opening) :]
        if (start := block.rfind(_CDATA_START)) >= 0 or in_cdata:
            in_cdata = block.find(_CDATA_END, max(start, 0)) < 0
        yield block


def _reference(found: re.Match[bytes]) -> bytes:
    name = found[1] or b""
    if name.startswith(b"#"):  # of a control character
        return b" "
    if text := html5.get(name.decode()):
        return b"".join(b"&#%d;" % ord(char) for char in text)
    return b"&amp;" + name


def _too_large(place: str) -> InputError:
    cause = f"one element holds over {MAX_RECORD_CHARS >> 20} MB; check that it is a feed"
    return InputError(place, "too_large", cause)
