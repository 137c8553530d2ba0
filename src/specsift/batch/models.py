"""Records of single models: those of a catalogue's pages, and those that a user asks for."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from specsift.batch.failures import failure_of
from specsift.errors import InputError
from specsift.records import Failure, Product

# An error names so many of a document's models.
_NAMED_MODELS = 8


def single_models(
    records: Iterable[Product | Failure], models: Sequence[str] = ()
) -> Iterator[Product | Failure]:
    """The records, with one for each product of a PDF that has a product on each page.

    With `models`, a record of several gives one for each of those, and fails if it has none.
    """
    for record in records:
        if isinstance(record, Failure) or not record.variants:
            yield record
        elif models:
            yield from _chosen(record, models)
        elif record.page_kind == "listing":
            yield from _by_page(record)
        else:
            yield record


def names_of(models: str | Iterable[str]) -> tuple[str, ...]:
    """One model's name, or several."""
    return (models,) if isinstance(models, str) else tuple(models)


def lacking(model: str, product: Product) -> InputError:
    """The error for a model that a document does not have."""
    names = ", ".join(variant.name for variant in product.variants[:_NAMED_MODELS])
    advice = f"its models include {names}" if names else "check the row's model and source"
    return InputError(product.source, "model_not_found", f"has no model {model!r}; {advice}")


def _chosen(product: Product, models: Sequence[str]) -> Iterator[Product | Failure]:
    from specsift.normalize.cells import variants_of
    from specsift.normalize.models import specs_of, variants_named

    named = filter(None, (variants_named(model, product) for model in models))
    variants = tuple(replace(each[0], specs=tuple(specs_of(each))) for each in named)
    if not variants:
        yield failure_of(product, lacking(" or ".join(models), product))
    kind = None if product.page_kind == "listing" else product.page_kind
    yield from variants_of(replace(product, variants=variants, page_kind=kind))


def _by_page(catalogue: Product) -> Iterator[Product]:
    """Each is named as its page is, after RFC 8118."""
    from specsift.normalize.cells import variants_of

    for product in variants_of(catalogue):
        page = "#" + (product.specs[0].where or "").replace(" ", "=")
        url = product.url and product.url + page
        yield replace(product, source=product.source + page, url=url, page_kind=None)
