"""The notes that appear over a cell. Each is a comment, and a shape in the sheet's VML drawing."""

import re
from collections.abc import Mapping

from specsift.document.table import column_letters
from specsift.filling.xlsx.cells import Place
from specsift.filling.xlsx.parts import LINKS, MAIN, Parts, append, prefix_of, xml_text

_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.comments+xml"
_DRAWING_TYPE = "application/vnd.openxmlformats-officedocument.vmlDrawing"
_NO_COMMENTS = f'<comments xmlns="{MAIN}"><authors></authors><commentList></commentList></comments>'
_NO_SHAPES = (
    '<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
    ' xmlns:x="urn:schemas-microsoft-com:office:excel"></xml>'
)
_NOTE_TYPE = (
    '<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202"'
    ' path="m,l,21600r21600,l21600,xe">'
    '<v:stroke joinstyle="miter"/><v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)
_SHAPE = (
    '<v:shape id="_x0000_s{number}" type="#_x0000_t202" fillcolor="#ffffe1"'
    ' style="position:absolute;width:260pt;height:80pt;visibility:hidden">'
    '<v:textbox/><x:ClientData ObjectType="Note">'
    "<x:MoveWithCells/><x:SizeWithCells/><x:Anchor>{left},15,{row},2,{right},15,{bottom},4</x:Anchor>"
    "<x:AutoFill>False</x:AutoFill><x:Row>{row}</x:Row><x:Column>{column}</x:Column>"
    "</x:ClientData></v:shape>"
)
# The elements that a worksheet's `legacyDrawing` must come before.
_AFTER_DRAWING = re.compile(
    r"<(?:\w+:)?(?:legacyDrawingHF|drawingHF|picture|oleObjects|controls|webPublishItems|tableParts"
    r"|AlternateContent)\b|<(?:\w+:)?extLst\b(?!.*</(?:\w+:)?cfRule>)|</(?:\w+:)?worksheet>",
    re.DOTALL,
)
# Excel numbers shapes in blocks of 1,024, a few to each sheet. These are far from its own.
_FIRST_SHAPE = 1024 * 500


def add_notes(parts: Parts, sheet: str, notes: Mapping[Place, str]) -> None:
    """Give cells of a worksheet's part their notes. A note that a cell has already stays."""
    if not notes:
        return
    name = next(iter(parts.linked(sheet, "comments").values()), None)
    name = (
        name or parts.add(sheet, "comments", "xl/comments{}.xml", _COMMENTS_TYPE, _NO_COMMENTS)[1]
    )
    comments = parts[name]
    p, taken = prefix_of(comments, "commentList"), set(re.findall(r"""\bref=["'](\w+)""", comments))
    author = len(re.findall(r"<(?:\w+:)?author[\s/>]", comments))
    new = {
        place: ref
        for place in notes
        if (ref := f"{column_letters(place[1])}{place[0]}") not in taken
    }
    listed = "".join(
        f'<{p}comment ref="{ref}" authorId="{author}"><{p}text><{p}t xml:space="preserve">'
        f"{xml_text(notes[place])}</{p}t></{p}text></{p}comment>"
        for place, ref in new.items()
    )
    comments = append(comments, "authors", f"<{p}author>specsift</{p}author>")
    parts[name] = append(comments, "commentList", listed)
    _add_shapes(parts, sheet, list(new))


def _add_shapes(parts: Parts, sheet: str, places: list[Place]) -> None:
    drawing = parts[name := _drawing_of(parts, sheet)]
    first = max([_FIRST_SHAPE, *map(int, re.findall(r"_x0000_s(\d+)", drawing))]) + 1
    shapes = "".join(
        _SHAPE.format(
            number=n, row=row - 1, column=column, left=column + 1, right=column + 5, bottom=row + 4
        )
        for n, (row, column) in enumerate(places, first)
    )
    # Other writers bind other prefixes, so ours are declared where they are used.
    declared = _NO_SHAPES.removeprefix("<xml").removesuffix("></xml>")
    added = _NOTE_TYPE * ('id="_x0000_t202"' not in drawing) + shapes
    if not all(binding in drawing for binding in declared.split()):
        added = re.sub(r"<v:shape(?:type)? ", lambda found: f"{found[0]}{declared} ", added)
    parts[name] = append(drawing, "xml", added)


def _drawing_of(parts: Parts, sheet: str) -> str:
    text = parts[sheet]
    if used := re.search(r"""<(?:\w+:)?legacyDrawing\s[^>]*?\bid=["']([^"']+)""", text):
        return parts.linked(sheet, "vmlDrawing")[used[1]]
    link, name = parts.add(
        sheet, "vmlDrawing", "xl/drawings/vmlDrawing{}.vml", _DRAWING_TYPE, _NO_SHAPES
    )
    following = _AFTER_DRAWING.search(text, text.rfind("sheetData"))
    at = following.start() if following else len(text)
    element = f'<{prefix_of(text, "sheetData")}legacyDrawing xmlns:r="{LINKS}" r:id="{link}"/>'
    parts[sheet] = text[:at] + element + text[at:]
    return name
