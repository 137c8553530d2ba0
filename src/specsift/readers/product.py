"""One page to one product record."""

from specsift.document import Page
from specsift.readers.specs import read_sheet
from specsift.records import Product


def read_product(page: Page) -> Product:
    """The page's main product with its specifications."""
    sheet = read_sheet(page)
    return Product(source=page.source, url=page.url, specs=sheet.specs, variants=sheet.variants)
