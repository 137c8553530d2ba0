"""One page to one product record."""

from functools import partial

from msgspec.structs import replace

from specsift.document import Page
from specsift.knowledge import fold_key
from specsift.readers.offer import Kind, Scene, kind_of, read_offer
from specsift.readers.offer.titles import agrees
from specsift.readers.scripts import read_script_specs
from specsift.readers.specs import read_sheet
from specsift.records import Product, Spec

# A page that shows fewer pairs than this may hold its sheet in a script.
_THIN_SHEET = 4


def read_product(page: Page) -> Product:
    """The page's main product with its specifications, or notes on why it has none."""
    sheet = read_sheet(page)
    scene = Scene(page)
    specs = _extended(sheet.specs, scene.claim.specs)
    if len(specs) < _THIN_SHEET and not sheet.variants:
        specs = _extended(specs, read_script_specs(page, partial(agrees, scene.name)))
    product = read_offer(scene, specs)
    kind = Kind.PRODUCT if sheet.variants else kind_of(scene, product, specs)
    if kind not in (Kind.PRODUCT, Kind.UNBUILT):
        return Product(source=page.source, url=product.url, language=product.language, notes=(kind.value,))
    notes = () if specs or sheet.variants else (kind.value,)
    return replace(product, specs=specs, variants=sheet.variants or scene.claim.variants, notes=notes)


def _extended(specs: tuple[Spec, ...], more: tuple[Spec, ...]) -> tuple[Spec, ...]:
    """`specs`, and those of `more` whose keys it lacks: what the page shows outranks its data."""
    if not more:
        return specs
    known = {fold_key(spec.key) for spec in specs}
    added = {(spec.key, spec.value): spec for spec in more if fold_key(spec.key) not in known}
    return (*specs, *added.values())
