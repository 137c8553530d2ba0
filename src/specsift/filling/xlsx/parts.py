"""The files within a workbook, and the links and types by which they are found."""

import io
import posixpath
import re
import zipfile
from itertools import count
from typing import BinaryIO
from xml.etree import ElementTree
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
BOOK = "xl/workbook.xml"
_TYPES = "[Content_Types].xml"
_NO_LINKS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    "</Relationships>"
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet reads "_x0041_" as "A", unless its underscore is written that way too.
_ESCAPE_LIKE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
# Excel's limit for a cell.
_LONGEST_TEXT = 32_767


class Parts:
    """A workbook's files as text, of which some are changed or added before it is written."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._changed: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def __getitem__(self, name: str) -> str:
        name = self._names[name.lower()]
        if name in self._changed:
            return self._changed[name]
        return self._archive.read(name).decode(errors="surrogateescape")

    def __setitem__(self, name: str, text: str) -> None:
        self._changed[self._names.setdefault(name.lower(), name)] = text

    def linked(self, owner: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part links to, by the link's id."""
        if (links := _links_of(owner)) not in self:
            return {}
        folder = "/" + posixpath.dirname(owner)
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))[1:]
            for link in ElementTree.fromstring(self[links].removeprefix("\ufeff"))
            if link.attrib["Type"].endswith(f"/{kind}")
        }

    def add(
        self, owner: str, kind: str, pattern: str, media_type: str, text: str
    ) -> tuple[str, str]:
        """Add a part under a free name like `pattern`. Gives the id of its link, and that name."""
        name = next(name for n in count(1) if (name := pattern.format(n)) not in self)
        self[name] = text
        override = f'Override PartName="/{name}" ContentType="{media_type}"/>'
        self[_TYPES] = append(
            self[_TYPES], "Types", f"<{prefix_of(self[_TYPES], 'Types')}{override}"
        )
        has_links = _links_of(owner) in self
        links = self[_links_of(owner)] if has_links else _NO_LINKS
        link_id = next(link_id for n in count(1) if (link_id := f"rIdFill{n}") not in links)
        target = posixpath.relpath(name, posixpath.dirname(owner))
        link = f'Relationship Id="{link_id}" Type="{LINKS}/{kind}" Target="{target}"/>'
        self[_links_of(owner)] = append(
            links, "Relationships", f"<{prefix_of(links, 'Relationships')}{link}"
        )
        return link_id, name

    def write(self, stream: BinaryIO) -> None:
        """Write the workbook."""
        packed = io.BytesIO()  # a pipe cannot be gone back in
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in self._names.values():
                text = self._changed.get(name)
                own = (
                    self._archive.read(name)
                    if text is None
                    else text.encode(errors="surrogateescape")
                )
                archive.writestr(name, own)
        stream.write(packed.getbuffer())


def prefix_of(text: str, element: str) -> str:
    """The namespace prefix with which an element is written, such as "x:"; mostly none."""
    found = re.search(rf"<(\w+:)?{element}[\s/>]", text)
    return found[1] or "" if found else ""


def append(text: str, element: str, children: str) -> str:
    """The XML with more children at the end of an element, which may be written as empty."""
    name = prefix_of(text, element) + element
    if (end := text.rfind(f"</{name}>")) >= 0:
        return text[:end] + children + text[end:]
    return re.sub(rf"(<{name}\b[^>]*)/>", lambda m: f"{m[1]}>{children}</{name}>", text, count=1)


def xml_text(text: str) -> str:
    """A text as the content of an element."""
    return escape(_ESCAPE_LIKE.sub("_x005F_", _NOT_XML.sub("\ufffd", text[:_LONGEST_TEXT])))


def _links_of(owner: str) -> str:
    folder, name = posixpath.split(owner)
    return f"{folder}/_rels/{name}.rels"
