"""A JSON-LD file as pages: one for each product, holding nothing but its markup."""

import json
from collections.abc import Iterator

from specsift.errors import InputError
from specsift.records import Html
from specsift.sources.limits import MAX_BYTES, too_large
from specsift.sources.streams import Stream


def pages_in(stream: Stream) -> Iterator[Html]:
    """A page for a lone object, or for each of an array. Raises `InputError` if it is no JSON."""
    if len(content := stream.body.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise too_large(stream.name)
    try:
        document = json.loads(content, parse_float=str)  # a price keeps its digits
    except (ValueError, RecursionError) as error:
        cause = f"this JSON-LD cannot be read ({error}); correct it"
        raise InputError(stream.name, "corrupt", cause) from None
    products: list[list[str]] = []
    for item in document if isinstance(document, list) else [document]:
        text = json.dumps(item).replace("<", "\\u003c")
        if products and '"gr:isVariantOf":' in text:  # GoodRelations lists variants apart
            products[-1].append(text)
        else:
            products.append([text])
    for number, items in enumerate(products, 1):
        name = f"{stream.name}#item={number}" if len(products) > 1 else stream.name
        yield Html(f'<script type="application/ld+json">[{",".join(items)}]</script>', source=name)
