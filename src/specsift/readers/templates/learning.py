"""A template written from what the automatic readers found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec.structs import replace

from specsift.document import Element, Page
from specsift.document.excerpt import Excerpt
from specsift.document.xpath import elements_at
from specsift.errors import InputError
from specsift.knowledge.words import packed
from specsift.readers.addresses import base_of, resolved
from specsift.readers.listings import Listing, Tile
from specsift.readers.specs.wording import clean_key
from specsift.readers.templates.apply import TemplateLink, price_at, read_linked, read_records
from specsift.readers.templates.format import AS_TEXT, SELF, Target, Template, TemplateNode
from specsift.readers.templates.selectors import SelectorExample, find_chain
from specsift.records import Product

Nodes = tuple[TemplateNode, ...]

# A node is written only if it gives this much of what the automatic way gave.
_GOOD_FIT = 0.9
# A key stands within so many elements before its value.
_KEY_REACH = 12
# A record may be told by an element this far inside it.
_INWARDS = 3


def write_template(
    page: Page, listing: Listing, details: Sequence[tuple[Page, Product]]
) -> Template:
    """A template for a listing and some of its products' pages. Raises `InputError` if none fits.

    Where nodes cannot tell the specifications apart, it leaves them to the automatic reader.
    """
    tiles = [tile for tile in listing.tiles if len(tile.elements) == 1]
    pairs = _pair_nodes(details)
    drafts = (_draft(tiles, page, records, pairs) for records in _record_elements(tiles))
    scored = [(_agreement(draft, page, listing), draft) for draft in drafts if draft]
    fit, template = max(scored, key=lambda entry: entry[0], default=(0, None))
    if template is None or fit < _GOOD_FIT:
        cause = "its records have no tag or attribute that a template could tell them by; "
        raise InputError(page.source, "no_listing", cause + "crawl it without a template")
    turner = _next_node(page, listing)
    return replace(
        template,
        next_page=turner,
        finds_next=turner is None,
        falls_back=True,
        base_uri=(resolved("/", page.url) or "").rstrip("/") or None,
        page_uri=page.url and page.url.replace("}", "%7D"),
    )


def _record_elements(tiles: Sequence[Tile]) -> Iterator[list[Element]]:
    """The records' own elements, then ever smaller ones that still hold all their fields."""
    elements = [tile.elements[0] for tile in tiles]
    for _ in range(_INWARDS if tiles else 0):
        yield elements
        inner = [
            next((c for c in element.children if _holds(c, tile)), None)
            for element, tile in zip(elements, tiles, strict=True)
        ]
        elements = [element for element in inner if isinstance(element, Element)]
        if len(elements) < len(tiles):
            return


def _holds(node: object, tile: Tile) -> bool:
    return all(any(node == a for a in field.ancestors) for field in tile.fields.values())


def _draft(
    tiles: Sequence[Tile], page: Page, records: list[Element], pairs: Nodes
) -> Template | None:
    everywhere = [SelectorExample(page.root, records)]
    chain = find_chain(everywhere, first_only=False, longest=1)
    if chain is None or chain.fit < 1:
        chain = find_chain(everywhere, first_only=False, longest=2)
    if chain is None:
        return None

    def node(field: str, **settings: Any) -> TemplateNode | None:
        examples = [
            SelectorExample(record, [tile.fields[field]] if field in tile.fields else [])
            for record, tile in zip(records, tiles, strict=True)
        ]
        found = find_chain(examples, first_only=True, longest=2)
        return found.nested(**settings) if found and found.fit >= _GOOD_FIT else None

    def priced(price: TemplateNode) -> int:
        found = (price_at(price, record, page.words) for record in records)
        return sum(
            t.price is not None and p is not None and p.amount == t.price.amount
            for p, t in zip(found, tiles, strict=True)
        )

    prices = filter(None, (node("price", target="price"), TemplateNode(tag=SELF, target="price")))
    children = (
        node("name", target="title", method=_method(tiles, "name")),
        node("image", target="imgLink", method=_method(tiles, "image")),
        max(prices, key=priced) if any(tile.price for tile in tiles) else None,
        node("url", method="href", children=pairs, target=None if pairs else "page")
        or TemplateNode(tag="a", attribute="href", method="href", target="page"),
    )
    target = "record" if len(chain.nodes) > 1 else None
    return Template(root=chain.nested(children=tuple(filter(None, children)), target=target))


def _method(tiles: Sequence[Tile], field: str) -> str:
    """The text or the attribute in which most tiles have this field."""
    votes = Counter({AS_TEXT if field == "name" else "src": 0})
    for tile in tiles:
        if element := tile.fields.get(field):
            texts = {name: element.attr(name) or "" for name in element.attrs}
            if field == "name":
                texts[AS_TEXT] = Excerpt([element]).content(0)
            value = packed(getattr(tile, field))
            votes.update(name for name, text in texts.items() if packed(text) == value)
    return votes.most_common(1)[0][0]


def _agreement(template: Template, page: Page, listing: Listing) -> float:
    """F1 of the links that the template gives against those of the listing."""
    found = [{link.url for link in findings.links} for findings in read_records(template, page)]
    wanted = {record.url for record in listing.records}
    return 2 * len(wanted & set[str]().union(*found)) / (len(wanted) + len(found))


def _next_node(page: Page, listing: Listing) -> TemplateNode | None:
    """A link told by what it is. One told by its place would lead astray on later pages."""
    base = base_of(page)
    links = page.select("a[href], link[href]") if listing.next_page else []
    onward = {
        e for e in links if resolved((e.attr("href") or "").strip(), base) == listing.next_page
    }
    for link in filter(onward.__contains__, links):
        for name in "rel", "id", "class", "aria-label", "title":
            value = link.attr(name) or ""
            node = TemplateNode(tag=link.tag, attribute=name, value=value, method="href")
            is_writable = value and not any(c.isdecimal() or c in ")\r\n" for c in value)
            if (
                is_writable
                and not link.text.strip().isdecimal()
                and onward >= {*node.matches(page.root)}
            ):
                return node
    return None


def _pair_nodes(details: Sequence[tuple[Page, Product]]) -> Nodes:
    """Nodes for keys and for values, if they give the sheets that were found."""
    places = [(page, list(_pair_elements(page, product))) for page, product in details]
    targets: tuple[Target, Target] = "propertyName", "propertyValue"
    nodes = []
    for side, target in enumerate(targets):
        examples = [
            SelectorExample(page.root, [pair[side] for pair in pairs]) for page, pairs in places
        ]
        if not (chain := find_chain(examples, first_only=False)):
            return ()
        nodes.append(chain.nested(target=target))
    merged = _merged(*nodes)
    hits = size = 0
    for page, product in details:
        wanted = {(packed(spec.key), packed(spec.value)) for spec in product.specs}
        found = {
            (packed(s.key), packed(s.value))
            for s in read_linked(TemplateLink("", merged), page).specs
        }
        hits, size = hits + len(wanted & found), size + len(wanted) + len(found)
    return merged if 2 * hits >= _GOOD_FIT * size > 0 else ()


def _pair_elements(page: Page, product: Product) -> Iterator[tuple[Element, Element]]:
    for spec in product.specs:
        held = elements_at(spec.where, page.root) if spec.origin == "page" and spec.where else []
        for value in held[:1]:
            for outer in islice((value, *value.ancestors), _INWARDS + 1):
                before = islice(outer.previous_siblings, _KEY_REACH)
                key = next((e for e in before if isinstance(e, Element)), None)
                if key and packed(clean_key(Excerpt([key]).content(0))) == packed(spec.key):
                    yield key, outer if isinstance(outer, Element) else value
                    break


def _merged(one: TemplateNode, other: TemplateNode) -> Nodes:
    """Two nested chains, with the outer nodes that they share written once."""
    if one.children and other.children and replace(one, children=other.children) == other:
        return (replace(one, children=_merged(one.children[0], other.children[0])),)
    return one, other
