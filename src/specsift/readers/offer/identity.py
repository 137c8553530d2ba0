"""The main product's brand and identifiers."""

from msgspec import Struct

from specsift.document import Page
from specsift.readers.offer.brand import read_brand
from specsift.readers.offer.labels import find_labelled
from specsift.readers.offer.offer import Offer
from specsift.readers.offer.sku import read_sku
from specsift.readers.offer.subject import Subject
from specsift.records import Spec
from specsift.scoring.choice import Choice

# With no other sign of a product, a longer heading without a number is a story's, and has no brand.
_LONGEST_BARE_NAME = 4


class Identity(Struct, frozen=True):
    """Who makes a product, and the numbers that it is known by."""

    brand: Choice[str] | None
    sku: Choice[str] | None
    mpn: str | None
    gtin: str | None


def read_identity(page: Page, subject: Subject, offer: Offer, specs: tuple[Spec, ...]) -> Identity:
    """The likeliest brand and SKU, and the other numbers that markup or a label gives."""
    name = subject.name or ""
    is_story = len(name.split()) > _LONGEST_BARE_NAME and not any(map(str.isdecimal, name))
    is_product = subject.marked_up or any((specs, offer.price, offer.availability, not is_story))
    labelled, claim = find_labelled(subject.vicinity, specs), subject.claim
    first = {each.kind: each.value for each in reversed(labelled)}
    return Identity(
        brand=read_brand(
            page, subject, labelled, is_priced=bool(offer.price), is_product=is_product
        ),
        sku=read_sku(page, subject, labelled),
        mpn=claim.mpn or first.get("mpn"),
        gtin=claim.gtin or first.get("gtin"),
    )
