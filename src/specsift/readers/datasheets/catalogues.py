"""A PDF with a product on each page."""

from collections import Counter
from collections.abc import Sequence

from specsift.knowledge.words import Words
from specsift.readers.datasheets.blocks import Block
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.identity import display_texts
from specsift.readers.datasheets.variants import distinct, variant_of
from specsift.records import MIN_SHEET_PAIRS, Variant

# Of a product's keys, this share recur on other products' pages.
_RECURRING = 0.6


def products_by_page(
    canvases: Sequence[Canvas], pages: Sequence[list[Block]], words: Words
) -> tuple[Variant, ...]:
    """Each page's product, if most pages with pairs repeat the keys under a title of their own."""
    sheets = [distinct(spec for block in blocks for spec in block.specs) for blocks in pages]
    counts = Counter(key for specs in sheets for key in {spec.key for spec in specs})
    titles = [
        display_texts(canvas) if specs else []
        for canvas, specs in zip(canvases, sheets, strict=True)
    ]
    printed = Counter(text for own in titles for text in {*own})
    products = []
    for specs, own in zip(sheets, titles, strict=True):
        name = next((text for text in own if printed[text] == 1), None)
        recurring = sum(counts[spec.key] > 1 for spec in specs)
        if name and recurring >= max(MIN_SHEET_PAIRS, _RECURRING * len(specs)):
            products.append(variant_of(name, specs, words))
    others = sum(map(len, sheets)) - (own_specs := sum(len(each.specs) for each in products))
    is_limits = any(spec.symbol for each in products for spec in each.specs)
    has_models = any(block.models for blocks in pages for block in blocks)
    is_catalogue = len(products) > 1 and 4 * others < own_specs and not (is_limits or has_models)
    return tuple(products) if is_catalogue else ()
