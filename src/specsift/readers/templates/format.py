"""A template's text to a `Template`."""

import re
from collections.abc import Collection, Iterator
from typing import Any, Literal, get_args
from urllib.parse import urljoin

from msgspec import Struct

from specsift.document import Element
from specsift.errors import FormatError

# IRIS has all but the last four.
Target = Literal[
    "title",
    "description",
    "brand",
    "productID",
    "imgLink",
    "features",
    "includes",
    "propertyName",
    "propertyValue",
    "price",
    "url",
    "page",
    "record",
]
TARGETS: tuple[Target, ...] = get_args(Target)
AS_TEXT = "astext"
SELF = "self"
AUTO = "auto"


class TemplateNode(Struct, frozen=True, kw_only=True):
    """Elements of a tag whose `attribute` starts with `value`, and what to do with them.

    `method` is `AS_TEXT` or an attribute's name. Names are in lower case.
    """

    tag: str
    attribute: str | None = None
    value: str = ""
    order: int | None = None
    method: str = AS_TEXT
    target: Target | None = None
    children: tuple["TemplateNode", ...] = ()

    @property
    def follows(self) -> bool:
        """Whether its children are matched on the page that it links to."""
        return bool(self.children) and self.method != AS_TEXT

    def matches(self, context: Element) -> list[Element]:
        """The descendants of `context` that fit, in document order; with `order`, that one."""
        if self.tag == SELF:
            found = [context]
        else:
            found = context.select("*") if self.tag == "*" else context.find_all(self.tag)
        if self.attribute:
            values = ((element, element.attr(self.attribute)) for element in found)
            found = [e for e, value in values if value is not None and value.startswith(self.value)]
        return found if self.order is None else found[self.order : self.order + 1]


class Template(Struct, frozen=True, kw_only=True):
    """Each match of `root` is a product, unless an inner node has the target "record".

    The next page is the link `next_page`, or has the next `counter` in its address, or with
    `finds_next` is found the automatic way. With `falls_back`, so is whatever is on a page that
    the nodes no longer fit.
    """

    root: TemplateNode
    next_page: TemplateNode | None = None
    counter: str | None = None
    finds_next: bool = False
    first_page: int = 1
    last_page: int | None = None
    base_uri: str | None = None
    page_uri: str | None = None
    product_class: str | None = None
    falls_back: bool = False

    def number_of(self, address: str) -> int:
        """The number of the page at which a crawl starts: 1, unless it shows the first wanted."""
        shown = re.search(rf"(?i)(?:page|pg|p|seite|sayfa)[=/_-]?{self.first_page}(?!\w)", address)
        return self.first_page if shown else 1


# A template for a shop has a few dozen nodes, a few deep.
MAX_CHARACTERS, MAX_DEPTH = 100_000, 50

_FIELDS = ("SELECT", "ATTR", "VALUE", "ORDER", "GETMETHOD", "AS")
_SETTINGS = ("NEXT_PAGE", "PAGE_RANGE", "BASE_URI", "PAGE_URI", "CLASS", "FALLBACK")
_TARGETS = {f"product.{target}".lower(): target for target in TARGETS}
_GAP = re.compile(r"(?:[\s\ufeff]|#[^\r\n]*)*+")
_WORD = re.compile(r"[^\W\d]\w*")
_TAG = re.compile(r"\*|[^\W\d][\w:.-]*")
_ATTRIBUTE = re.compile(r"[^\s\"'<>/=,()]+")
_RANGE = re.compile(r"(\d{1,9})(?:\s*([-–])\s*(\d{1,9})?)?")
_COUNTER = re.compile(r"(?!select\b)\w+\s*=\s*\(\s*([\w\[\]-]+)=\d*\s*\)\s*(?=})", re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")


def parse_template(text: str, file: str) -> Template:
    """Raises `FormatError` with the line, the column and what was expected there."""
    if len(text) > MAX_CHARACTERS:
        raise FormatError(file, 1, f"it has over {MAX_CHARACTERS:,} characters, so is no template")
    return _TemplateParser(text, file).template()


class _TemplateParser:
    def __init__(self, text: str, file: str) -> None:
        self._text = text
        self._file = file
        self._at = 0

    def template(self) -> Template:
        root = self._node(1)
        if not root.children and not root.target:
            raise self._mistake("[ and the nodes that read a product's fields")
        self._takes(";")
        settings: dict[str, Any] = {}
        seen: set[str] = set()
        while self._skip() < len(self._text):
            name = self._keyword(_SETTINGS, seen)
            self._expect(":")
            self._expect("{")
            settings |= self._setting(name) if not self._sees("}") else {}
            self._expect("}")
        if settings.get("base_uri") and settings.get("page_uri"):
            settings["page_uri"] = urljoin(settings["base_uri"], settings["page_uri"])
        return Template(root=root, **settings)

    def _node(self, depth: int) -> TemplateNode:
        start = self._skip()
        fields = self._fields()
        children: list[TemplateNode] = []
        if self._takes("["):
            if depth == MAX_DEPTH:
                raise self._mistake(f"no more than {MAX_DEPTH} levels of nodes")
            while not (children and self._takes("]")):
                children.append(self._node(depth + 1))
                if not (self._takes(";") or children[-1].children or self._sees("]")):
                    raise self._mistake("a comma, ;, [ or ]")
        elif depth > 1 and "target" not in fields:
            raise self._mistake("AS=(product.title) or the like, or [ and further nodes")
        node = TemplateNode(**fields, children=tuple(children))
        if node.target in ("url", "page", "imgLink") and node.method == AS_TEXT:
            raise self._mistake("a GETMETHOD that names an attribute, in this node", start)
        return node

    def _fields(self) -> dict[str, Any]:
        start, fields, seen = self._skip(), dict[str, Any](), set[str]()
        while not seen or self._takes(","):
            name = self._keyword(_FIELDS, seen)
            self._expect("=")
            self._expect("(")
            at = self._at
            fields |= self._field(name, self._up_to(")"), at)
            self._expect(")")
        if "tag" not in fields:
            raise self._mistake("a SELECT in this node", start)
        if fields.get("value") and not fields.get("attribute"):
            raise self._mistake("an ATTR in this node, for its VALUE", start)
        return fields

    def _field(self, name: str, written: str, at: int) -> dict[str, Any]:
        text = written.strip().lower()
        if name == "VALUE":
            return {"value": written}  # a space at its end marks the end of a class's name
        if name == "SELECT":
            if not _TAG.fullmatch(text):
                raise self._mistake("a tag's name, such as div", at)
            return {"tag": text}
        if not text:
            return {}
        if name == "ORDER":
            if not (text.isdecimal() and len(text) < 10):
                raise self._mistake("a number from 0", at)
            return {"order": int(text)}
        if name == "AS":
            if text not in _TARGETS:
                raise self._mistake(_either([f"product.{target}" for target in TARGETS]), at)
            return {"target": _TARGETS[text]}
        if not _ATTRIBUTE.fullmatch(text):
            raise self._mistake("an attribute's name and )", at)
        return {"attribute" if name == "ATTR" else "method": text}

    def _setting(self, name: str) -> dict[str, Any]:
        at = self._skip()
        if name == "NEXT_PAGE":
            if counter := _COUNTER.match(self._text, at):
                self._at = counter.end()
                return {"counter": counter[1]}
            if self._text[at : at + len(AUTO)].lower() == AUTO:
                self._at += len(AUTO)
                return {"finds_next": True}
            fields = self._fields()
            fields.setdefault("method", "href")
            return {"next_page": TemplateNode(**fields)}
        text = self._up_to("}").strip()
        if name == "CLASS":
            return {"product_class": text}
        if name == "FALLBACK":
            if text.lower() != AUTO:
                raise self._mistake(AUTO, at)
            return {"falls_back": True}
        if name == "PAGE_RANGE":
            return self._range(text, at)
        try:
            urljoin(text, "page")
        except ValueError:
            raise self._mistake("a web address", at) from None
        return {name.lower(): text}

    def _range(self, text: str, at: int) -> dict[str, Any]:
        if pages := _RANGE.fullmatch(text):
            first = int(pages[1])
            last = int(pages[3]) if pages[3] else None if pages[2] else first
            if first and (last is None or last >= first):
                return {"first_page": first, "last_page": last}
        raise self._mistake("pages counted from 1, such as 1-3, 2- or 5", at)

    def _keyword(self, allowed: Collection[str], seen: set[str]) -> str:
        word = _WORD.match(self._text, self._skip())
        name = word[0].upper() if word else ""
        if not word or name not in allowed or name in seen:
            left = [keyword for keyword in allowed if keyword not in seen]
            raise self._mistake(_either(left) if left else "nothing more")
        self._at = word.end()
        seen.add(name)
        return name

    def _up_to(self, closer: str) -> str:
        """The text before `closer`, which must stand on the same line."""
        line_end = _LINE_END.search(self._text, self._at)
        limit = line_end.start() if line_end else len(self._text)
        end = self._text.find(closer, self._at, limit)
        if end < 0:
            raise self._mistake(closer, limit)
        text, self._at = self._text[self._at : end], end
        return text

    def _skip(self) -> int:
        if gap := _GAP.match(self._text, self._at):
            self._at = gap.end()
        return self._at

    def _sees(self, mark: str) -> bool:
        return self._text.startswith(mark, self._skip())

    def _takes(self, mark: str) -> bool:
        seen = self._sees(mark)
        self._at += seen
        return seen

    def _expect(self, mark: str) -> None:
        if not self._takes(mark):
            raise self._mistake(mark)

    def _mistake(self, expected: str, at: int | None = None) -> FormatError:
        at = self._at if at is None else at
        lines = _LINE_END.split(self._text[:at].removeprefix("\ufeff"))
        rest = _LINE_END.split(self._text[at : at + 20])[0]
        found = repr(rest) if rest else f"the end of the {'line' if self._text[at:] else 'file'}"
        cause = f"expected {expected}, but found {found}"
        return FormatError(self._file, len(lines), cause, len(lines[-1]) + 1)


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, (", ".join(choices[:-1]), choices[-1])))


def template_text(template: Template) -> str:
    """Text that `parse_template` reads back as the same template."""
    next_page = (
        f"COUNTER=({template.counter}=1)" if template.counter else AUTO * template.finds_next
    )
    settings = {
        "NEXT_PAGE": _fields(template.next_page) if template.next_page else next_page,
        "PAGE_RANGE": f"{template.first_page}-{template.last_page or ''}",
        "BASE_URI": template.base_uri,
        "PAGE_URI": template.page_uri,
        "CLASS": template.product_class,
    }
    lines = [f"{name}:{{{text or ''}}}" for name, text in settings.items()]
    lines += [f"FALLBACK:{{{AUTO}}}"] * template.falls_back
    return "\n".join([*_lines(template.root, "", ""), *lines, ""])


def _lines(node: TemplateNode, indent: str, end: str) -> Iterator[str]:
    if not node.children:
        yield indent + _fields(node) + end
        return
    yield indent + _fields(node)
    yield indent + "["
    for number, child in enumerate(node.children, 1):
        yield from _lines(child, indent + "  ", ";" * (number < len(node.children)))
    yield f"{indent}]{end}"


def _fields(node: TemplateNode) -> str:
    reads_text = node.target not in (None, "record")
    method = node.method if node.method != AS_TEXT else "asText" if reads_text else None
    fields = {
        "SELECT": node.tag,
        "ATTR": node.attribute,
        "VALUE": node.value or None,
        "ORDER": node.order,
        "GETMETHOD": method,
        "AS": node.target and f"product.{node.target}",
    }
    return ", ".join(f"{name}=({text})" for name, text in fields.items() if text is not None)
