"""A sheet's models: which names are those of models, and which of them mean the same."""

import re
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.readers.datasheets.blocks import Block
from specsift.readers.offer.labels import tabled_identity
from specsift.records import Spec, Variant
from specsift.tables.traits import is_name_code

_NEXT_NAME = re.compile(r", ?| ?/ ?| & | ")
_NUMBER = re.compile(r"\d+")
_RATING = re.compile(r"(\d{2,})(?:\.0)? ?(?:Wp?)?")
# So many letters and digits of a model's name are those of its family.
_STEM = 3


def sort_by_model(
    blocks: list[Block], naming: str | None, words: Words
) -> tuple[tuple[Spec, ...], tuple[Variant, ...]]:
    """The product's specs, and its models with theirs.

    `naming` is the text that names the product. If it bears out none of a table's names, they are
    those of packages, pins or modes, and become conditions. Without it, all names are models'.
    """
    specs: list[Spec] = []
    models: dict[str, list[Spec]] = {}
    for block in blocks:
        specs += block.specs
        is_supported = naming is None or _are_supported(block.models, naming)
        for name, own in block.models.items():
            if is_supported:
                for each in _names_in(name):
                    models.setdefault(each, []).extend(own)
            else:
                specs += (_under(name, spec) for spec in own)
    merged: dict[str, list[Spec]] = {}
    for name, own in models.items():
        merged.setdefault(_fullest(name, models), []).extend(own)
    variants = (variant_of(name, distinct(own), words) for name, own in merged.items() if own)
    return distinct(specs), tuple(variants)


def distinct(specs: Iterable[Spec]) -> tuple[Spec, ...]:
    """The specs without repeats."""
    kept: dict[tuple[str | None, ...], Spec] = {}
    for spec in specs:
        group = spec.group if spec.condition else None
        kept.setdefault(
            (spec.key.casefold(), " ".join(spec.value.split()), spec.condition, group), spec
        )
    return tuple(kept.values())


def _are_supported(names: Collection[str], naming: str) -> bool:
    """Whether the product's name bears them out, or they are a series of long codes."""
    stems = [packed(each)[:_STEM] for name in names for each in _names_in(name)]
    is_series = len(names) > 2 and all(
        len(name) > 2 * _STEM - 1 and is_name_code(name) for name in names
    )
    return is_series or any(stem in naming for stem in stems)


def _names_in(title: str) -> list[str]:
    """The codes of a title such as "LM35C, LM35D", or else the title."""
    names = _NEXT_NAME.split(title)
    are_akin = len({name[:2] for name in names}) == 1
    return names if are_akin and all(map(is_name_code, names)) else [title]


def _under(name: str, spec: Spec) -> Spec:
    return replace(spec, condition=", ".join(filter(None, (name, spec.condition))))


def _fullest(name: str, names: Iterable[str]) -> str:
    """The first name that is spelt like this one, or the one code of a rating such as "250"."""
    rating = _RATING.fullmatch(name)
    if rating and len(codes := [n for n in names if _has_rating(n, rating[1])]) == 1:
        return codes[0]
    return next(other for other in names if packed(other) == packed(name))


def _has_rating(name: str, rating: str) -> bool:
    return rating in _NUMBER.findall(name) and not _RATING.fullmatch(name)


def variant_of(name: str, specs: tuple[Spec, ...], words: Words) -> Variant:
    """A model with the codes that its specs state."""
    identity = tabled_identity(specs, words)
    return Variant(name=name, sku=identity.sku, mpn=identity.mpn, gtin=identity.gtin, specs=specs)
