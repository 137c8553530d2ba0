"""A set of products to the draft of a domain pack."""

import os
import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.records import Record, records_of
from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_words
from specsift.learning.pack_folders import new_folder, write_pack
from specsift.normalize.attributes import category_of
from specsift.normalize.synonyms import SynonymGroup, group_synonyms
from specsift.normalize.usage import UsageCounts
from specsift.publish.pack import pack_files
from specsift.records import Failure, Product
from specsift.sources.inputs import Source

# A key that one product uses says nothing about a domain, and neither does a category of one.
_MIN_PRODUCTS = 2
# An attribute is frequent in a category if this share of its products states it.
_FREQUENT = 0.3
_STEPS = re.compile(r"[>›»]| / ")


class LearntTerms(Struct, frozen=True, kw_only=True):
    """What was written: new attributes, keys taken for others, and each category's attributes."""

    products: int
    attributes: tuple[str, ...]
    synonyms: dict[str, tuple[str, ...]]
    categories: dict[str, tuple[str, ...]]
    failures: tuple[Failure, ...]


def learn_terms(
    session: Session,
    sources: Source | Iterable[Source | Record],
    folder: str | os.PathLike[str],
    *,
    category: str | None = None,
    encoding: str | None = None,
) -> LearntTerms:
    """Carry out `specsift.learn_terms`, which describes the arguments."""
    target, known = new_folder(folder), session.domain
    usage, failures = UsageCounts(known), list[Failure]()
    for record in records_of(replace(session, db=None), sources, encoding):
        if isinstance(record, Failure):
            failures.append(record)
        else:
            usage.add(record, _name(category) if category else _category(record, known))
    if usage.count < _MIN_PRODUCTS:
        raise UsageError(f"terms need {_MIN_PRODUCTS} products with specifications; give more")
    terms = [t for t in group_synonyms(usage.usages.values(), known.attributes) if _is_worthy(t)]
    categories = {
        name: frequent
        for name, members in sorted(usage.categories.items())
        if len(members) >= _MIN_PRODUCTS and (frequent := _frequent(terms, members))
    }
    write_pack(target, pack_files(target.resolve().name, terms, categories, known))
    names = [term.usages[0].name for term in terms]
    return LearntTerms(
        products=usage.count,
        attributes=tuple(name for name in names if name not in known.attributes),
        synonyms={
            name: tuple(usage.key for usage in term.usages)
            for name, term in zip(names, terms, strict=True)
            if term.reasons
        },
        categories={name: tuple(a for a, _ in shares) for name, shares in categories.items()},
        failures=tuple(failures),
    )


def _category(product: Product, domain: Domain) -> str | None:
    """A category of the terminology, or else the last step of the product's own."""
    known = category_of(product, domain)
    return known or _name(_STEPS.split(product.category or "")[-1])


def _name(text: str) -> str:
    return "_".join(folded_words(text))


def _is_worthy(term: SynonymGroup) -> bool:
    """A name such as `width_as_mass` marks a value that does not fit its key, and is no term."""
    name = term.usages[0].name
    is_misfit = name.endswith(f"_as_{term.usages[0].kind}")
    return len(term.products) >= _MIN_PRODUCTS and name.isidentifier() and not is_misfit


def _frequent(terms: list[SynonymGroup], members: set[int]) -> list[tuple[str, float]]:
    counts = [(term.usages[0].name, len(term.products & members)) for term in terms]
    least = max(_MIN_PRODUCTS, _FREQUENT * len(members))
    counts.sort(key=lambda entry: -entry[1])
    return [(name, count / len(members)) for name, count in counts if count >= least]
