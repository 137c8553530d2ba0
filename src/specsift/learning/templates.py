"""Writing a template from a listing, live or saved."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any, NamedTuple

from msgspec.structs import replace

from specsift.batch.session import Session
from specsift.document import Element, Page
from specsift.document.excerpt import Excerpt
from specsift.document.xpath import elements_at
from specsift.errors import InputError
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.normalize.attributes import category_of
from specsift.readers import read_product
from specsift.readers.addresses import base_of, resolved
from specsift.readers.listings import Listing, Tile, read_listing
from specsift.readers.templates import template_text
from specsift.readers.templates.apply import TemplateLink, price_at, read_linked, read_records
from specsift.readers.templates.format import AS_TEXT, SELF, Target, Template, TemplateNode
from specsift.records import Html, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.fetcher import Fetcher
from specsift.tables.wording import clean_key

# So many products' pages show what their template has in common.
_SAMPLES = 3


def learn_template(session: Session, source: str | os.PathLike[str]) -> str:
    """Carry out `specsift.learn_template`, which describes the arguments."""
    name = os.fsdecode(source)
    if "://" in name:
        with session.fetcher() as fetcher:
            response = fetcher.submit(name, named=name).result()
            page, listing = _listing(
                response.as_html(without_credentials(name)), session.domain.words
            )
            details = list(_details(listing, fetcher, name, session.domain.words))
    else:
        (page, listing), details = _listing(read_file(name), session.domain.words), []
    first = listing.records[0]
    products = [*(product for _, product in details), first]
    category = next(filter(None, (category_of(p, session.domain) for p in products)), None)
    product_class = category and category.title().replace("_", "")
    return template_text(
        replace(write_template(page, listing, details), product_class=product_class)
    )


def _listing(html: Html, words: Words) -> tuple[Page, Listing]:
    listing = read_listing(page := open_page(html, read_listing, words=words))
    if listing.reason:
        raise InputError(html.name, "no_listing", listing.reason.value)
    return page, listing


def _details(
    listing: Listing, fetcher: Fetcher, named: str, words: Words
) -> Iterator[tuple[Page, Product]]:
    addresses = [record.url for record in listing.records[:_SAMPLES] if record.url]
    for address, pending in [(a, fetcher.submit(a, named=named)) for a in addresses]:
        with suppress(InputError):  # the other pages, or the automatic reader, stand in for it
            page = open_page(pending.result().as_html(address), words=words)
            yield page, read_product(page)


# Attributes that say what an element is, those that outlast a redesign first.
_TELLING = ("itemprop", "itemtype", "rel", "data-testid", "class", "id", "role", "aria-label")
# An element is told by itself or by one of so many of its ancestors.
_REACH = 8
# So many examples show the pattern, and bound the work.
_MAX_EXAMPLES = 24
_UNWRITABLE = re.compile(r"[)\r\n].*|[\s\d]+$", re.DOTALL)
_MAX_VALUE = 60


class SelectorExample(NamedTuple):
    """Within `context`, just these elements are wanted."""

    context: Element
    wanted: Sequence[Element]


class NodeChain(NamedTuple):
    """Nodes, each matched within the one before, and how well they do, from 0 to 1."""

    nodes: tuple[TemplateNode, ...]
    fit: float

    def nested(self, **fields: Any) -> TemplateNode:
        """The chain as one node, its innermost given `fields`."""
        node = replace(self.nodes[-1], **fields)
        for outer in reversed(self.nodes[:-1]):
            node = replace(outer, children=(node,))
        return node


def find_chain(
    examples: Sequence[SelectorExample], first_only: bool, longest: int = 3
) -> NodeChain | None:
    """The simplest chain that fits best. With `first_only`, later matches do no harm."""
    examples = examples[:_MAX_EXAMPLES]
    wanted = [element for example in examples for element in example.wanted]
    best: NodeChain | None = None
    for nodes in _chains(wanted, {example.context for example in examples}, longest):
        fit = _fit(nodes, examples, first_only)
        if fit > (best.fit if best else 0):
            best = NodeChain(nodes, fit)
        if fit == 1:
            break
    return best


def _chains(
    wanted: list[Element], contexts: set[Element], longest: int
) -> Iterator[tuple[TemplateNode, ...]]:
    if wanted and contexts.issuperset(wanted):
        yield (TemplateNode(tag=SELF),)
    own = _nodes(wanted)
    levels = [_nodes(level) for level in _ancestry(wanted, contexts)] if longest > 1 else []
    placed = [replace(node, order=order) for node in own for order in range(3)]
    yield from ((node,) for node in own if node.attribute)
    yield from ((o, n) for level in levels for o in level if o.attribute for n in own)
    yield from ((node,) for node in own if not node.attribute)
    yield from ((outer, node) for level in levels for outer in level for node in own + placed)
    yield from ((node,) for node in placed if longest > 1)
    if longest > 2 and levels:
        rows = levels[0][-1:]
        frames = [node for level in levels[1:] for node in level if node.attribute]
        yield from ((frame, row, node) for frame in frames for row in rows for node in placed)


def _ancestry(wanted: list[Element], contexts: set[Element]) -> Iterator[list[Element]]:
    level = wanted
    for _ in range(_REACH):
        parents = dict.fromkeys(element.parent for element in level)
        level = [p for p in parents if isinstance(p, Element) and p not in contexts]
        if level:
            yield level


def _nodes(elements: list[Element]) -> list[TemplateNode]:
    """Descriptions that fit all or most of the elements, the most telling first."""
    if not elements:
        return []
    ((tag, _),) = Counter(element.tag for element in elements).most_common(1)
    alike = [element for element in elements if element.tag == tag]
    named = (name for name in islice(alike[0].attrs, _REACH) if name.startswith("data-"))
    marks = [name for name in named if name.replace("-", "").isalnum()]
    nodes = [
        TemplateNode(tag=tag, attribute=name, value=value)
        for name in _TELLING
        for value in _beginnings([element.attr(name) or "" for element in alike])
    ]
    return [
        *nodes,
        *(TemplateNode(tag=tag, attribute=name) for name in marks),
        TemplateNode(tag=tag),
    ]


def _beginnings(values: list[str]) -> list[str]:
    """The commonest first word, what all values begin with, and the commonest whole value."""
    word = Counter(value.partition(" ")[0] for value in values).most_common(1)[0][0]
    whole = Counter(values).most_common(1)[0][0]
    starts = [_UNWRITABLE.sub("", s[:_MAX_VALUE]) for s in (word, _shared(values), whole)]
    return [start for start in dict.fromkeys([*starts, starts[0] + " "]) if start.strip()]


def _shared(values: list[str]) -> str:
    first, last = min(values), max(values)
    return first[: sum(1 for _ in takewhile(bool, map(str.__eq__, first, last)))]


def _fit(
    nodes: tuple[TemplateNode, ...], examples: Sequence[SelectorExample], first_only: bool
) -> float:
    hits = size = 0
    for context, wanted in examples:
        found = [context]
        for node in nodes:
            found = list(dict.fromkeys(e for outer in found for e in node.matches(outer)))
        found = found[:1] if first_only else found
        hits += len(set(found).intersection(wanted))
        size += len(found) + len(wanted)
    return 2 * hits / size if size else 0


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
    next_page = _next_node(page, listing)
    return replace(
        template,
        next_page=next_page,
        finds_next=next_page is None,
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
