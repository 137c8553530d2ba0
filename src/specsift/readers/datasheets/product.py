"""One PDF to one product record."""

import re
from collections import Counter

from specsift.document import TextLine
from specsift.document.pdf import SECONDS_PER_PAGE, Pdf, PdfPage, read_pdf
from specsift.errors import InputError
from specsift.isolation import allow_seconds, isolated
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.readers.datasheets.blocks import Block
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.catalogues import products_by_page
from specsift.readers.datasheets.frames import frames_of
from specsift.readers.datasheets.identity import read_brand, read_language, read_name
from specsift.readers.datasheets.key_columns import chains_of, choose
from specsift.readers.datasheets.lists import read_lists
from specsift.readers.datasheets.runs import Run, runs_of
from specsift.readers.datasheets.tables import PdfTableReader
from specsift.readers.datasheets.text_lines import text_lines
from specsift.readers.datasheets.variants import sort_by_model
from specsift.readers.offer.labels import tabled_identity
from specsift.records import Product, Spec, Variant
from specsift.tables import texts as reading

_DIGITS = re.compile(r"\d+")


def running_lines(pages: list[list[Run]], words: Words) -> set[Run]:
    """The first and last lines that recur on other pages, but for their figures."""
    lines = [line for runs in pages if runs for line in _outer_lines(runs, words)]
    counts = Counter(map(_pattern, lines))
    return {run for line in lines if counts[_pattern(line)] > 1 for run in line}


def _outer_lines(runs: list[Run], words: Words) -> list[list[Run]]:
    """A table's titles and keys may recur too, and stay."""
    lines = ([run for run in runs if run.level_with(end)] for end in {runs[0], runs[-1]})
    firsts = ((line, min(line, key=lambda run: run.left).text) for line in lines)
    return [
        line
        for line, first in firsts
        if reading.keyness(first, words) < 0.8
        and not reading.titles(first, "key", "model", words=words)
        if not any(reading.has_measure(run.text) for run in line)
    ]


def _pattern(line: list[Run]) -> tuple[int, str]:
    return round(line[0].y), _DIGITS.sub("0", " ".join(run.text for run in line))


_NO_SPECS = "No specifications were found in this PDF."
_PICTURES = (
    "Some of its pages are only pictures; save those as a PDF of their own to have them read."
)
_RECOGNISED = "It is a scan, whose text was recognised by machine; check the figures."
_DOUBTFUL = "Its tables were hard to read; check the values against the PDF."
_SURE = 0.75
_SEVERAL = "The same keys recur on several pages with other values; this may be several products."
# A few keys may recur in one product's sheet, as for its main unit and its charger.
_REPEATS = 4
# A page of the smallest print has a fifth as many. Within a page, time grows faster than they.
MAX_WORDS, MAX_TEXTS = 20_000, 5_000
# With fewer known keys and measures than this, or a smaller share, pairs are a text's stray labels.
_FEWEST_SIGNS, _SIGN_SHARE = 3, 0.25
# Pairs without any measure need this many times as many.
_WITHOUT_MEASURES = 1.3
# A longer document is a manual or a brochure, most of whose pages hold no specifications.
_SHEET_PAGES = 6
# In points: blocks that begin within this of each other are in one column of the page.
_COLUMN = 130


def read_datasheet(content: bytes, source: str, url: str | None = None, *, words: Words) -> Product:
    """The product of a data sheet. Raises `InputError` for a PDF that cannot be read.

    It is read in a child process: nothing in a PDF's bytes tells what PDFium will make of them.
    """
    return isolated(source, len(content), _read, content, source, url, words, False)[0]


def read_datasheet_with_text(
    content: bytes, source: str, url: str | None = None, *, words: Words
) -> tuple[Product, list[TextLine]]:
    """As `read_datasheet`, with the lines of the whole document."""
    return isolated(source, len(content), _read, content, source, url, words, True)


def _read(
    content: bytes, source: str, url: str | None, words: Words, with_text: bool
) -> tuple[Product, list[TextLine]]:
    pdf = read_pdf(content, source)
    allow_seconds(SECONDS_PER_PAGE * len(pdf.pages))
    canvases = [_canvas(page, source, words) for page in pdf.pages]
    tables = PdfTableReader(words)
    running = running_lines([canvas.runs for canvas in canvases], words)
    pages = [_blocks(canvas.without(running), tables) for canvas in canvases]
    blocks = _of_a_product([blocks for blocks, _ in pages], words)
    name = read_name(pdf, canvases, words)
    specs, variants = sort_by_model(blocks, _naming(name, canvases, running), words)
    if products := products_by_page(canvases, [blocks for blocks, _ in pages], words):
        specs, variants = (), products
    identity = tabled_identity(specs, words)
    product = Product(
        source=source,
        url=url,
        language=read_language(pdf, canvases, words),
        page_kind="listing" if products else None,
        name=None if products else name,
        brand=read_brand(pdf, canvases, name, words),
        sku=identity.sku,
        mpn=identity.mpn,
        gtin=identity.gtin,
        variants=variants,
        notes=_notes(pdf, specs, variants),
        specs=specs,
    )
    rest = (
        [canvases[0].without({*canvases[0].runs} - running), *(rest for _, rest in pages)]
        if with_text
        else []
    )
    return product, [line for canvas in rest for line in text_lines(canvas)]


def _naming(name: str | None, canvases: list[Canvas], running: set[Run]) -> str | None:
    """The text that names a long sheet's product. A short sheet has tables of nothing else."""
    if canvases[-1].number <= _SHEET_PAGES:
        return None
    return packed(" ".join((name or "", *(run.text for run in (*canvases[0].runs, *running)))))


def _canvas(page: PdfPage, source: str, words: Words) -> Canvas:
    if len(page.words) > MAX_WORDS or len(runs := runs_of(page)) > MAX_TEXTS:
        limit = f"{MAX_WORDS:,} words or {MAX_TEXTS:,} separate texts"
        cause = f"page {page.number} has over {limit}; save the PDF without that page"
        raise InputError(source, "too_large", cause)
    return Canvas(page, runs, words)


def _blocks(canvas: Canvas, tables: PdfTableReader) -> tuple[list[Block], Canvas]:
    """A page's tables and lists, column by column, and the page less its wide tables."""
    taken: set[Run] = set()
    blocks = tables.grids(canvas, taken)
    rest = canvas.without(taken)
    frames = frames_of(rest, choose(rest, chains_of(rest)))
    blocks += [tables.pairs(rest, frame, taken) for frame in frames]
    blocks += read_lists(canvas, taken)
    margin = min((block.first.left for block in blocks), default=0.0)
    blocks.sort(key=lambda block: ((block.first.left - margin) // _COLUMN, block.first.y))
    return blocks, canvas.without({run for block in blocks for run in block.runs})


def _notes(pdf: Pdf, specs: tuple[Spec, ...], variants: tuple[Variant, ...]) -> tuple[str, ...]:
    if not specs and not variants:
        return (_NO_SPECS, _PICTURES) if pdf.pictures else (_NO_SPECS,)
    places = {(spec.group, spec.key, spec.where) for spec in specs}
    repeats = len(places) - len({(group, key) for group, key, _ in places})
    every = [*specs, *(spec for variant in variants for spec in variant.specs)]
    applies = {
        _SEVERAL: repeats >= max(_REPEATS, len(specs) / 4),
        _DOUBTFUL: 3 * sum(spec.confidence < _SURE for spec in every) > len(every),
        _RECOGNISED: pdf.recognised,
    }
    return tuple(note for note, is_so in applies.items() if is_so)


def _of_a_product(pages: list[list[Block]], words: Words) -> list[Block]:
    """The blocks, if they specify a product. Of a manual's, those on and after such pages."""
    if len(pages) > _SHEET_PAGES:
        sure = [False, *(_specify(each, words) for each in pages)]
        pages = [page for n, page in enumerate(pages) if sure[n] or sure[n + 1]]
    blocks = [block for page in pages for block in page]
    return blocks if _specify(blocks, words) else []


def _specify(blocks: list[Block], words: Words) -> bool:
    lists = (specs for block in blocks for specs in (block.specs, *block.models.values()))
    pairs = {spec.key: spec.value for specs in lists for spec in specs}
    known = sum(reading.is_known(key, words) for key in pairs)
    measured = sum(
        reading.has_measure(value) or reading.ends_in_unit(key) for key, value in pairs.items()
    )
    doubt = 1 if measured else _WITHOUT_MEASURES
    return known + measured >= doubt * max(_FEWEST_SIGNS, _SIGN_SHARE * len(pairs))
