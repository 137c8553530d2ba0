"""Which of a document's models a row asks for, and whether the document has it at all."""

import re

from specsift.knowledge.folding import folded_words
from specsift.records import Product, Variant

_PIECE = re.compile(r"\d+|[^\W\d_]+")
_REMARK = re.compile(r"\([^()]*\)")
# A shorter name, such as "1" or "A", is part of a model's code by chance.
_SHORTEST_PART = 3


def variant_named(model: str, product: Product) -> Variant | None:
    """The one variant with this name or code, or whose name is this one's telling part.

    A table may call REC265PE "265", or KD-410 "Orla KD-410". But KD-410 is not KD-410X.
    """
    asked = _pieces(model)
    for variant in product.variants:
        names = (*re.split(r" / |, |\n", variant.name), variant.name, variant.sku, variant.mpn)
        if asked in (_pieces(name or "") for name in (*names, variant.gtin)):
            return variant
    named = [(_pieces(variant.name), variant) for variant in product.variants]
    ending = [v for name, v in named if name[-len(asked) :] == asked]
    if ending:
        return ending[0] if len(ending) == 1 else None
    within = [(len("".join(name)), v) for name, v in named if _is_part(name, asked)]
    longest = [v for size, v in within if size == max(size for size, _ in within)]
    return longest[0] if len(longest) == 1 else None


def is_mentioned(model: str, text: str, variant: Variant | None) -> bool:
    """Whether a document's folded text has each word of a model's name.

    Beside the name of its `variant`, the other parts of a code may stand apart: REC265PE is in a
    sheet of the REC...PE series with a column 265. But K200 is not in K200X.
    """
    bare = _REMARK.sub(" ", model).strip() or model
    if variant:
        names = (variant.name, variant.sku, variant.mpn, variant.gtin)
        own = {piece for name in names for piece in _pieces(name or "")}
        return all(piece in own or piece in text for piece in _pieces(bare))
    words = bare.split()
    if len(words) > 1 and words[-1].isdecimal() and len(words[-2]) <= _SHORTEST_PART:
        words[-2:] = [words[-2] + words[-1]]  # "XG 126" is one code
    return all(_whole(word).search(text) for word in words)


def _whole(word: str) -> re.Pattern[str]:
    """A word however it is spaced, unless it runs on into a longer one."""
    edge = r"[a-z\d]"
    return re.compile(rf"(?<!{edge}){' *'.join(map(re.escape, _pieces(word)))}(?!{edge})")


def _pieces(name: str) -> list[str]:
    return _PIECE.findall(" ".join(folded_words(name)))


def _is_part(name: list[str], asked: list[str]) -> bool:
    is_telling = len("".join(name)) >= _SHORTEST_PART
    return is_telling and any(asked[at : at + len(name)] == name for at in range(len(asked)))
