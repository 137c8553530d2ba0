"""What a template says."""

import re
from typing import Literal, get_args

from msgspec import Struct

from specsift.document import Element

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


class Node(Struct, frozen=True, kw_only=True):
    """Elements of a tag whose `attribute` starts with `value`, and what to do with them.

    `method` is `AS_TEXT` or an attribute's name. Names are in lower case.
    """

    tag: str
    attribute: str | None = None
    value: str = ""
    order: int | None = None
    method: str = AS_TEXT
    target: Target | None = None
    children: tuple["Node", ...] = ()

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

    root: Node
    next_page: Node | None = None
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
