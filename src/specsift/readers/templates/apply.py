"""Matching a template's nodes on a page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Element, Page, tidy
from specsift.document.excerpt import Excerpt
from specsift.knowledge.currencies import local_currency
from specsift.knowledge.words import Words
from specsift.normalize import Money, format_amount, parse_money
from specsift.readers.addresses import base_of, resolved
from specsift.readers.listings import Listing, read_listing
from specsift.readers.listings.prices import choose_prices, price_tags
from specsift.readers.listings.verdict import Reason
from specsift.readers.markup import Markup
from specsift.readers.offer.presentation import host_of, read_locale
from specsift.readers.offer.vicinity import Vicinity
from specsift.readers.templates.format import AS_TEXT, Target, Template, TemplateNode
from specsift.records import Listed, Spec
from specsift.tables.wording import clean_key


class TemplateLink(Struct, frozen=True):
    """A page to read with `nodes` or, if there are none, the automatic way."""

    url: str
    nodes: tuple[TemplateNode, ...]


class TemplateRecord(Struct, kw_only=True):
    """What one page gave for one product. `where` is the place of its record there."""

    source: str
    where: str | None = None
    locale: str = ""
    fields: dict[Target, str] = {}
    price: Money | None = None
    specs: list[Spec] = []
    links: list[TemplateLink] = []
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.fields or self.price or self.specs or self.links)


def product_of(template: Template, found: Sequence[TemplateRecord], words: Words) -> Listed:
    """One record from the findings on a listing and then on its linked pages. The first counts."""
    listed = found[0]
    fields = {name: text for page in reversed(found) for name, text in page.fields.items()}
    url = fields.get("url") or next((link.url for link in listed.links), None)
    price = next((page.price for page in found if page.price), None)
    locale = found[-1].locale or listed.locale
    specs = {(spec.key, spec.value): spec for page in found for spec in page.specs}
    return Listed(
        source=found[-1].source,
        url=url,
        language=locale.partition("-")[0] or None,
        name=fields.get("title"),
        brand=fields.get("brand"),
        sku=fields.get("productID"),
        price=format_amount(price.amount) if price else None,
        currency=local_currency(price.currencies, host_of(url), locale, words) if price else None,
        category=template.product_class,
        image=fields.get("imgLink"),
        description=fields.get("description"),
        notes=listed.notes,
        specs=tuple(specs.values()),
        where=listed.where,
    )


class NodeMatch(NamedTuple):
    """An element that a node matched, and the text taken from it."""

    element: Element
    text: str


def pair_up(
    names: Sequence[NodeMatch], values: Sequence[NodeMatch], scope: Element
) -> list[tuple[NodeMatch, list[NodeMatch]]]:
    """Each name with its values. A name without any gets none of its neighbour's."""
    if not names or not values:
        return []
    places = {element: n for n, element in enumerate((scope, *scope.select("*")))}
    ordered = sorted(
        [*((m, True) for m in names), *((m, False) for m in values)],
        key=lambda entry: places[entry[0].element],
    )
    runs = [[match for match, _ in run] for _, run in groupby(ordered, key=lambda e: e[1])]
    names_lead = ordered[0][1]
    # Each value may stand before its name.
    if not names_lead and len(runs) == len(ordered) == 2 * len(names):
        return [(name, [value]) for (value,), (name,) in zip(runs[::2], runs[1::2], strict=True)]
    runs = runs[not names_lead :]
    pairs = [pair for run in zip(runs[::2], runs[1::2], strict=False) for pair in _paired(*run)]
    if not pairs:
        return []
    reaches = Counter(_reach(name, own[0]) for name, own in pairs)
    usual = min(reaches, key=lambda reach: (-reaches[reach], reach))
    close = ((name, [v for v in own if _reach(name, v) <= usual]) for name, own in pairs)
    return [(name, own) for name, own in close if own]


def _paired(
    names: list[NodeMatch], values: list[NodeMatch]
) -> Iterator[tuple[NodeMatch, list[NodeMatch]]]:
    """A row of names above a row of as many values; otherwise the last name has them all."""
    if len(names) == len(values) and len({_reach(names[-1], value) for value in values}) == 1:
        yield from ((name, [value]) for name, value in zip(names, values, strict=True))
    else:
        yield names[-1], values


def _reach(name: NodeMatch, value: NodeMatch) -> int:
    """How many levels above the name lies the element that holds both."""
    around = {value.element, *value.element.ancestors}
    return next(n for n, e in enumerate((name.element, *name.element.ancestors)) if e in around)


_LISTS: dict[Target, str] = {"features": "Features", "includes": "Includes"}
_ADDRESSES = ("url", "imgLink")
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")


#: What a record says if a page of it was read by a template's fallback.
OUTDATED = "The template no longer fits, so the page was read the automatic way; learn a new one."


def read_records(template: Template, page: Page) -> list[TemplateRecord]:
    """What each match of the root node holds. Its `links` are still to be followed."""
    reader, root = _Reader(page), template.root
    nodes = _matched([root], _roots(root, page), are_matches=True)
    outermost = next(nodes)
    node, records = next((pair for pair in nodes if pair[0].target == "record"), outermost)
    found = {element: reader.read([node], element, is_match=True) for element in records}
    kept = _unnested({element: findings for element, findings in found.items() if findings})
    seeks_title = any(inner.target == "title" for inner, _ in _matched([root], []))
    fits = any("title" in findings.fields for findings in kept) if seeks_title else kept
    return kept if fits or not template.falls_back else reader.listed(read_listing(page)) or kept


def read_templated(template: Template, page: Page) -> Listing:
    """What a template finds on a listing page alone."""
    if not (found := read_records(template, page)):
        return Listing(reason=Reason.NO_MATCH)
    onward = next_page_of(template, page)
    records = (product_of(template, [findings], page.words) for findings in found)
    named = (replace(record, source=page.source, next_page=onward) for record in records)
    return Listing(records=tuple(named), next_page=onward)


def read_linked(link: TemplateLink, page: Page) -> TemplateRecord:
    """What the page that a link led to holds. It may have links of its own."""
    return _Reader(page).read(link.nodes, page.root, is_match=False)


def next_page_of(template: Template, page: Page) -> str | None:
    """The address of the page after this one, if the template finds any."""
    if node := template.next_page:
        addresses = (_address(node, element, base_of(page)) for element in _roots(node, page))
        if (address := next(filter(None, addresses), None)) or not template.falls_back:
            return address
    if node or template.finds_next:
        return read_listing(page).next_page
    if not template.counter or not page.url:
        return None
    counter = re.compile(rf"(?<=[?&;/]){re.escape(template.counter)}=(\d{{1,9}})")
    address = page.url.partition("#")[0]
    if counter.search(address):
        return counter.sub(lambda found: f"{template.counter}={int(found[1]) + 1}", address, 1)
    return f"{address}{'&' if '?' in address else '?'}{template.counter}=2"


def price_at(node: TemplateNode, record: Element, words: Words) -> Money | None:
    """The price that a node, or the innermost of a chain, reads within a record."""
    *_, innermost = _matched([node], [record])
    return _first_price(*innermost, words=words)


def _roots(node: TemplateNode, page: Page) -> list[Element]:
    return [page.root] if node.tag == "html" else node.matches(page.root)


def _unnested(found: dict[Element, TemplateRecord]) -> list[TemplateRecord]:
    """A match that holds several like records is their frame. Other inner matches are parts."""
    holders = {e: next((a for a in e.ancestors if a in found), None) for e in found}
    shapes = Counter((holder, *found[e].fields) for e, holder in holders.items() if holder)
    frames = {shape[0] for shape, count in shapes.items() if count > 1 and len(shape) > 1}
    return [
        findings
        for element, findings in found.items()
        if element not in frames and (holders[element] is None or holders[element] in frames)
    ]


class _Reader:
    def __init__(self, page: Page) -> None:
        self._source = page.url or page.source
        self._base, self._words = base_of(page), page.words
        self._locale = read_locale(page, Markup(page))
        self._places = Excerpt(())

    def read(self, nodes: Sequence[TemplateNode], scope: Element, is_match: bool) -> TemplateRecord:
        """The findings of nodes within `scope`, or of a node that matched `scope` itself."""
        where = self._places.path_of(scope)
        findings = TemplateRecord(source=self._source, where=where, locale=self._locale)
        taken: defaultdict[Target, list[NodeMatch]] = defaultdict(list)
        for node, elements in _matched(nodes, [scope], is_match):
            if node.follows or node.target == "page":
                addresses = (_address(node, element, self._base) for element in elements)
                if url := next(filter(None, addresses), None):
                    findings.links.append(TemplateLink(url, node.children))
            if node.target == "price":
                findings.price = findings.price or _first_price(node, elements, self._words)
            elif node.target and node.target not in ("page", "record"):
                taken[node.target] += (NodeMatch(e, self._text(node, e)) for e in elements)
        findings.specs = [*self._pairs(taken, scope), *self._lists(taken)]
        for target, matches in taken.items():
            if text := next((match.text for match in matches if match.text), None):
                findings.fields[target] = (
                    text if target == "description" else " ".join(text.split())
                )
        return findings

    def listed(self, listing: Listing) -> list[TemplateRecord]:
        """The automatic way's records, with their pages left to it as well."""
        found = []
        for tile, record in zip(listing.tiles, listing.records, strict=True):
            texts: dict[Target, str | None] = {"title": record.name, "imgLink": record.image}
            findings = TemplateRecord(
                source=self._source,
                where=record.where,
                locale=self._locale,
                fields={target: text for target, text in texts.items() if text},
                price=tile.price,
                links=[TemplateLink(record.url or tile.url, ())],
                notes=(OUTDATED,),
            )
            found.append(findings)
        return found

    def _text(self, node: TemplateNode, element: Element) -> str:
        if node.target in _ADDRESSES:
            return _address(node, element, self._base) or ""
        return _taken(node, element)

    def _pairs(self, taken: dict[Target, list[NodeMatch]], scope: Element) -> Iterator[Spec]:
        names, values = taken.pop("propertyName", []), taken.pop("propertyValue", [])
        for name, own in pair_up(names, values, scope):
            if key := clean_key(name.text):
                yield from self._spec(key, own)

    def _lists(self, taken: dict[Target, list[NodeMatch]]) -> Iterator[Spec]:
        for target, key in _LISTS.items():
            yield from self._spec(key, taken.pop(target, []))

    def _spec(self, key: str, matches: list[NodeMatch]) -> Iterator[Spec]:
        if lines := [match.text for match in matches if match.text]:
            where = self._places.path_of(matches[0].element)
            yield Spec(key=key, value="\n".join(lines), where=where)


def _matched(
    nodes: Sequence[TemplateNode], contexts: list[Element], are_matches: bool = False
) -> Iterator[tuple[TemplateNode, list[Element]]]:
    """Each node on this page with its elements, each element once however its contexts nest."""
    for node in nodes:
        found = (e for context in contexts for e in node.matches(context))
        elements = contexts if are_matches else list(dict.fromkeys(found))
        yield node, elements
        if not node.follows:
            yield from _matched(node.children, elements)


def _taken(node: TemplateNode, element: Element) -> str:
    if node.method == AS_TEXT:
        return Excerpt([element]).content(0)
    return tidy(element.attr(node.method) or "")


def _address(node: TemplateNode, element: Element, base: str | None) -> str | None:
    written = (element.attr(node.method) or "").strip()
    return None if written.lower().startswith(_NO_PAGE) else resolved(written, base)


def _first_price(node: TemplateNode, elements: list[Element], words: Words) -> Money | None:
    return next(filter(None, (_price(node, element, words) for element in elements)), None)


def _price(node: TemplateNode, element: Element, words: Words) -> Money | None:
    """The current price in an element, which may also show a former one or raised cents."""
    if node.method == AS_TEXT:
        excerpt = Excerpt([element])
        if tags := price_tags(excerpt, words):
            (price,) = choose_prices([Vicinity(excerpt, -1, words)], [tags])
            return price.money if price else None
    return parse_money(_taken(node, element), words)
