"""All that a search needs to know of a page, whichever model is sought."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Element, Page, text_of
from specsift.finder import named_models
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.normalize.terms import fold_name
from specsift.readers import read_product
from specsift.records import Html, Product, Variant
from specsift.sources.content import open_page, read_page
from specsift.sources.sites.link_words import text_topics, url_topics
from specsift.sources.sites.links import PageLink, links_of, search_address
from specsift.sources.sites.urls import ending_of, is_file, page_key, segments_of

# Some templates make every heading an h1. The product's is among the first.
_MAX_HEADINGS = 4
# A line of this many bytes is a sentence in any script. Slogans may precede the description.
_SENTENCE_BYTES, _LEAD_LINES, _LEAD_CHARS = 50, 8, 120
# Three rows of two: less is a table that only lays out the page.
_TABLE_CELLS = 6
# A code among a sheet's first pairs is the product's own, even if a tile repeats it.
_SHEET_TOP = 3


class PageSummary(Struct, frozen=True, kw_only=True):
    """A page, read once. `lead` is how its first paragraphs begin, `text` all of it, folded."""

    url: str
    language: str = ""
    title: str = ""
    headings: tuple[str, ...]
    codes: tuple[str, ...]
    models: tuple[Variant, ...]
    accessory_tables: tuple[str, ...] = ()
    sections: tuple[Variant, ...] = ()
    product: Product
    captions: tuple[str, ...] = ()
    lead: tuple[str, ...] = ()
    has_table: bool = False
    text: str
    links: tuple[PageLink, ...] = ()
    pdfs: tuple[PageLink, ...] = ()
    search: str | None = None
    is_scripted: bool = False


def summarize(
    html: Html, read: Callable[[Page], Product] = read_product, *, words: Words
) -> PageSummary:
    """Read a fetched page. Raises `InputError` if it is no HTML."""
    read_summary = partial(_summarize, replace(html, content=b""), read)
    # Any other reader uses a catalogue, which stays in this process.
    return (
        read_page(html, read_summary, words)
        if read is read_product
        else read_summary(open_page(html, words=words))
    )


def _summarize(html: Html, read: Callable[[Page], Product], page: Page) -> PageSummary:
    product, outline = replace(read(page), fetched_at=html.fetched_at), page.outline
    root, title = page.select_one("html"), page.select_one("title")
    tabled = [*product.variants, *named_models.tabled_models(outline, page.words)]
    exits = links_of(page, with_files=True)
    links = tuple(link for link in exits if not is_file(link.url))
    tiles = _tiles(links, html.name, page.words)
    headings = _headings(page, product)
    codes = named_models.labelled_codes(outline, product, headings, page.words)
    first = [spec.value for spec in product.specs[:_SHEET_TOP] if spec.value in codes]
    return PageSummary(
        url=html.name,
        language=(root.attr("lang") if root is not None else None) or product.language or "",
        title=" ".join(title.text.split()) if title is not None else "",
        headings=headings,
        codes=tuple(dict.fromkeys([*first, *_own(codes, tiles)])),
        models=(*tabled, *named_models.repeated_models(product.specs, page.words)),
        accessory_tables=named_models.accessory_tables(outline, page.words),
        sections=tuple(named_models.sections(outline, product.specs)),
        product=product,
        captions=_own(named_models.captions(outline, product.specs), tiles),
        lead=_lead(outline.plain) if product.page_kind != "listing" else (),
        has_table=len(page.select("td")) >= _TABLE_CELLS,
        text=fold_name(outline.plain),
        links=links,
        pdfs=tuple(link for link in exits if ending_of(link.url) == "pdf"),
        search=search_address(page),
        is_scripted=product.page_kind == "scripted",
    )


def _tiles(links: tuple[PageLink, ...], url: str, words: Words) -> list[str]:
    """The texts around links to the page's neighbours, which describe those and not it."""
    folder = segments_of(url)[:-1]
    return [
        link.card
        for link in links
        if link.card and segments_of(link.url)[:-1] == folder
        if page_key(link.url) != page_key(url)
        if not (
            url_topics(link.url, words).is_off_topic or text_topics(link.text, words).is_off_topic
        )
    ]


def _own(names: tuple[str, ...], tiles: list[str]) -> tuple[str, ...]:
    """The names, less those that stand whole in a tile."""
    return tuple(name for name in names if not any(f" {name} " in f" {tile} " for tile in tiles))


def _lead(text: str) -> tuple[str, ...]:
    lines = [line for line in text.split("\n") if len(line.encode()) >= _SENTENCE_BYTES]
    return tuple(line[:_LEAD_CHARS] for line in lines[:_LEAD_LINES])


def _headings(page: Page, product: Product) -> tuple[str, ...]:
    texts = list(map(_heading, page.select("h1")[:_MAX_HEADINGS]))
    # The reader's name may come from the title, which must not pass for a heading against one.
    named = [] if any(map(has_code, texts)) else [product.name or ""]
    return tuple(dict.fromkeys(filter(None, [*texts, *named])))


def _heading(h1: Element) -> str:
    """Styles set a heading's parts apart where its markup does not, and a picture may be all."""
    has_source = h1.select_one("style, script") is not None  # only `text_of` leaves it out
    text = text_of(h1) if has_source else " ".join(h1.stripped_strings)
    is_logo = h1.select_one("a") is not None
    picture = None if text or is_logo else h1.select_one("img[alt]")
    return " ".join((text if picture is None else picture.attr("alt") or "").split())
