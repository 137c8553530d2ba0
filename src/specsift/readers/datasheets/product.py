"""One PDF to one product record."""

from collections.abc import Iterable

from specsift.document.pdf import PdfPage, read_pdf
from specsift.errors import InputError
from specsift.readers.datasheets import reading
from specsift.readers.datasheets.blocks import Block
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.frames import frames_of
from specsift.readers.datasheets.identity import read_brand, read_language, read_name
from specsift.readers.datasheets.lists import read_lists
from specsift.readers.datasheets.runs import Run, runs_of
from specsift.readers.datasheets.seeds import chains_of, choose, model_chains
from specsift.readers.datasheets.tables import Tables, read_model_rows
from specsift.readers.offer.identity import tabled_identity
from specsift.records import Product, Spec, Variant

_NO_SPECS = "No specifications were found in this PDF."
# A page of the smallest print has a fifth as many.
MAX_WORDS = 20_000
# Fewer known keys than this, or a smaller share, are a manual's stray labels.
_FEWEST_KNOWN, _KNOWN_SHARE = 2, 0.15
# In points: blocks that begin within this of each other are in one column of the page.
_COLUMN = 130


def read_datasheet(content: bytes, source: str, url: str | None = None) -> Product:
    """The product of a data sheet. Raises `InputError` for a PDF that cannot be read."""
    pdf = read_pdf(content, source)
    canvases = [_canvas(page, source) for page in pdf.pages]
    tables = Tables()
    blocks = [block for canvas in canvases for block in _blocks(canvas, tables)]
    specs, variants = _distinct(spec for block in blocks for spec in block.specs), _variants(blocks)
    if not _describe_a_product([*specs, *(variants[0].specs if variants else ())]):
        specs, variants = (), ()
    name, identity = read_name(pdf, canvases), tabled_identity(specs)
    return Product(
        source=source,
        url=url,
        language=read_language(pdf, canvases),
        name=name,
        brand=read_brand(pdf, canvases, name),
        sku=identity.sku,
        mpn=identity.mpn,
        gtin=identity.gtin,
        variants=variants,
        notes=() if specs or variants else (_NO_SPECS,),
        specs=specs,
    )


def _canvas(page: PdfPage, source: str) -> Canvas:
    if len(page.words) > MAX_WORDS:
        cause = f"page {page.number} has over {MAX_WORDS:,} words; save the PDF without that page"
        raise InputError(source, "too_large", cause)
    return Canvas(page, runs_of(page))


def _blocks(canvas: Canvas, tables: Tables) -> list[Block]:
    """A page's tables and lists, column by column."""
    chains = chains_of(canvas)
    taken: set[Run] = set()
    frames = frames_of(canvas, model_chains(chains))
    blocks = [read_model_rows(canvas, frame, taken) for frame in frames]
    chains = [[link for link in chain if link.key not in taken] for chain in chains]
    frames = frames_of(canvas, choose(canvas, [chain for chain in chains if chain]))
    blocks += [tables.read(canvas, frame, taken) for frame in frames]
    blocks += read_lists(canvas, taken)
    margin = min((block.first.left for block in blocks), default=0.0)
    return sorted(blocks, key=lambda block: ((block.first.left - margin) // _COLUMN, block.first.y))


def _distinct(specs: Iterable[Spec]) -> tuple[Spec, ...]:
    kept: dict[tuple[str, str], Spec] = {}
    for spec in specs:
        kept.setdefault((spec.key.casefold(), " ".join(spec.value.split())), spec)
    return tuple(kept.values())


def _variants(blocks: list[Block]) -> tuple[Variant, ...]:
    models: dict[str, list[Spec]] = {}
    for block in blocks:
        for name, specs in block.models.items():
            models.setdefault(name, []).extend(specs)
    return tuple(_variant(name, _distinct(specs)) for name, specs in models.items() if specs)


def _variant(name: str, specs: tuple[Spec, ...]) -> Variant:
    identity = tabled_identity(specs)
    return Variant(name=name, sku=identity.sku, mpn=identity.mpn, gtin=identity.gtin, specs=specs)


def _describe_a_product(specs: list[Spec]) -> bool:
    known = [spec for spec in specs if reading.is_known(spec.key)]
    enough = len(known) >= max(_FEWEST_KNOWN, _KNOWN_SHARE * len(specs))
    return enough and any(reading.has_digit(spec.value) for spec in known)
