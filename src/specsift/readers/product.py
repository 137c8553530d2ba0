"""One page to one product record."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from specsift.document import Page, within_limits
from specsift.isolation import limited
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.readers.kinds import KIND_NOTES, classify, unless_stray
from specsift.readers.offer import Offer, Subject, find_subject, read_offer
from specsift.readers.offer.identity import read_identity
from specsift.readers.offer.offer import currency_shown
from specsift.readers.offer.presentation import read_category, read_description, read_image
from specsift.readers.offer.variants import with_own_offers
from specsift.readers.scripts import read_script_specs
from specsift.readers.specs import Sheet, read_sheet, read_sheets
from specsift.records import SURE_SHEET_PAIRS, Confidence, PageKind, Product, Spec

if TYPE_CHECKING:
    from specsift.readers.wrappers import WrapperResult

# A name for programs, such as `variationId`.
_FIELD_NAME = re.compile(r"[a-z]{2,}(?:[A-Z][a-z]+)+")


@within_limits
def read_product(
    page: Page, wrapped: "WrapperResult | None" = None, subject: Subject | None = None
) -> Product:
    """The page's main product with its specifications, or a note on why there are none.

    `wrapped` is what a wrapper read from this page; it takes the place of automatic extraction.
    `subject` is the page's, if the caller has found it already.
    """
    subject = subject or find_subject(page)
    sheet = wrapped.sheet if wrapped else read_sheet(page)
    product = _product(page, subject, read_offer(subject), sheet, wrapped)
    if wrapped is None or product.page_kind in ("error", "blocked"):
        return product
    if price := wrapped.parts.get("price"):
        product = replace(product, currency=currency_shown(subject, price) or product.currency)
    if product.confidence:  # The judges' chances say nothing of what a wrapper read.
        taught = dict.fromkeys(wrapped.parts.keys() & Confidence.__struct_fields__)
        product = replace(product, confidence=replace(product.confidence, **taught))
    return with_misfit(replace(product, **wrapped.parts), *wrapped.notes)


def read_products(pages: Sequence[Page]) -> list[Product]:
    """As `read_product` for each page with no wrapper, taking each step for all in turn."""
    return limited("these pages", max((page.size for page in pages), default=0), _products, pages)


def _products(pages: Sequence[Page]) -> list[Product]:
    subjects = [find_subject(page) for page in pages]
    offers = [read_offer(subject) for subject in subjects]
    return [*map(_product, pages, subjects, offers, read_sheets(pages))]


def with_misfit(product: Product, *notes: str) -> Product:
    """The product, marked as one that its wrapper did not fit, if there are notes on why."""
    if not notes:
        return product
    return replace(product, wrapper_missed=True, notes=(*product.notes, *notes))


def explained(product: Product, way: str) -> Product:
    """The product with a note on the way in which its page was read."""
    return replace(product, notes=(*product.notes, f"This page was read {way}."))


def _product(
    page: Page, subject: Subject, offer: Offer, sheet: Sheet, wrapped: "WrapperResult | None" = None
) -> Product:
    fit = wrapped.fit if wrapped else "stale"
    if fit in ("stale", "learnt"):
        sheet = unless_stray(sheet, subject, offer)
    kind = "product" if fit == "fits" else classify(page, subject, offer, sheet)
    if fit == "partial" and kind not in ("error", "blocked"):
        kind = "product"
    if kind not in ("product", "scripted"):
        return _without_product(page, subject, kind)
    is_selection = wrapped and wrapped.is_selection
    specs = sheet.specs if is_selection else _with_unshown_specs(page, subject, sheet.specs)
    if kind == "scripted" and not specs:
        return _without_product(page, subject, kind)
    identity = read_identity(page, subject, offer, specs)
    brand, sku = identity.brand, identity.sku
    return Product(
        source=page.source,
        url=subject.url,
        language=subject.language,
        page_kind="product",
        name=subject.name,
        brand=brand.value if brand else None,
        sku=sku.value if sku else None,
        mpn=identity.mpn,
        gtin=identity.gtin,
        price=offer.price,
        currency=offer.currency,
        availability=offer.availability,
        backorder=offer.backorder,
        category=subject.claim.category
        or read_category(page, subject.markup, subject.name, subject.url),
        image=read_image(page, subject.claim.image, subject.name, subject.url),
        description=read_description(page, subject.claim.description),
        variants=with_own_offers(sheet.variants, subject) or subject.claim.variants,
        confidence=Confidence(
            name=subject.headline.confidence if subject.name else None,
            brand=brand.confidence if brand else None,
            sku=sku.confidence if sku else None,
            price=offer.price_confidence,
            availability=offer.stock_confidence,
        ),
        notes=() if specs or sheet.variants else (KIND_NOTES[kind],),
        specs=specs,
    )


def _without_product(page: Page, subject: Subject, kind: PageKind) -> Product:
    return Product(
        source=page.source,
        url=subject.url,
        language=subject.language,
        page_kind=kind,
        # Publishing systems call their product pages articles too, so the heading is kept.
        name=subject.name if kind == "article" else None,
        notes=(KIND_NOTES[kind],),
    )


def _with_unshown_specs(page: Page, subject: Subject, shown: tuple[Spec, ...]) -> tuple[Spec, ...]:
    """The visible sheet, then what markup and scripts say under other keys."""
    specs = _extended(shown, subject.claim.specs, subject.claim.is_verbatim, words=page.words)
    if len(shown) >= SURE_SHEET_PAIRS:
        return specs
    unshown = read_script_specs(page, subject.name) or subject.claim.measures
    return _extended(specs, unshown, words=page.words)


def _extended(
    specs: tuple[Spec, ...], more: tuple[Spec, ...], is_sure: bool = False, *, words: Words
) -> tuple[Spec, ...]:
    if not more:
        return specs
    taken, non_spec = {fold_key(spec.key) for spec in specs}, words.non_spec_labels
    new = {
        (spec.key, spec.value): spec
        for spec in more
        if (key := fold_key(spec.key)) not in taken
        and (is_sure or (key not in non_spec and not _FIELD_NAME.fullmatch(spec.key)))
    }
    return (*specs, *new.values())
