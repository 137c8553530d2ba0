"""Which of a document's models a row asks for, and whether the document has it at all."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from specsift.knowledge.folding import folded_words
from specsift.normalize.codes import is_model_code
from specsift.records import Product, Spec, Variant

_PIECE = re.compile(r"\d+|[^\W\d_]+")
_REMARK = re.compile(r"\([^()]*\)")
_CODE = re.compile(r"(?<![\w.-])[A-Z\d][A-Za-z\d]*(?:[-−.][A-Z\dx]+)*")
_THROUGH = re.compile(r" ?(?:thru|through|to|[-–~]|\.{2,}|…) ?", re.IGNORECASE)
# A shorter name, such as "1" or "A", is part of a model's code by chance.
_SHORTEST_PART = 3


def variant_named(model: str, product: Product) -> Variant | None:
    """The variant that a model's name or code means, if it means one."""
    return next(iter(variants_named(model, product)), None)


def variants_named(model: str, product: Product) -> list[Variant]:
    """The variant with this name or code, then those that name its type or series.

    A table may call REC265PE "265", TMP36GSZ "TMP36", or KD-410 "Orla KD-410". But KD-410 is not
    KD-410X.
    """
    asked = _pieces(model)
    exact = [v for v in product.variants if asked in map(_pieces, _names_of(v))]
    if not exact:
        exact = [v for v in product.variants if _pieces(v.name)[-len(asked) :] == asked]
        if len(exact) > 1:
            return []
    fits = [(_variant_fit(variant, model), variant) for variant in product.variants]
    wider = sorted(((n, v) for n, v in fits if n and v not in exact), key=lambda f: -f[0])
    if not exact and len(wider) > 1 and wider[0][0] == wider[1][0] and wider[0][1].name.isdecimal():
        return []
    return [*exact[:1], *(variant for _, variant in wider)]


def specs_of(variants: Sequence[Variant]) -> list[Spec]:
    """The specs of `variants_named`: the model's, and those of its series under other keys."""
    specs: list[Spec] = []
    for variant in variants:
        stated = {spec.key for spec in specs}
        specs += (spec for spec in variant.specs if spec.key not in stated)
    return specs


@lru_cache(maxsize=4096)
def fit(name: str, model: str) -> float:
    """The share of a model's code that a shorter name spells out, or 0 if it is another's."""
    own, asked = _pieces(name), _pieces(model)
    spelt, whole = "".join(own), "".join(asked)
    if len(spelt) < _SHORTEST_PART or not any(map(str.isdecimal, spelt)):
        return len(spelt) / len(whole) if _is_part(own, asked) else 0
    if whole.startswith(spelt) and not whole[len(spelt) - 1 :][:2].isdecimal():
        return len(spelt) / len(whole)
    rest = iter(asked)
    found = [p for p in own if any(_is_start(p, other, p is own[0]) for other in rest)]
    if "xx" in spelt:  # a series, as in "LM78xx"
        return 0.1 * whole.startswith(spelt.partition("xx")[0])
    return len(spelt) / len(whole) if found == own or spelt == whole else 0


def codes_in(text: str, model: str) -> dict[str, float]:
    """The codes of a model's family in a text, each with its `fit`. A range holds those between."""
    stem = "".join(_pieces(model))[:2]
    codes = [
        found
        for found in _CODE.finditer(text)
        if len(found[0]) > _SHORTEST_PART and found[0][:2].lower() == stem
        if any(map(str.isdecimal, found[0])) and not found[0].isdecimal()
    ]
    fits = {code[0]: fit(code[0], model) for code in codes}
    for low, high in pairwise(codes):
        is_range = _THROUGH.fullmatch(text, low.end(), high.start())
        if is_range and _order(low[0]) <= _order(model) <= _order(high[0]):
            fits[low[0]] = max(fits[low[0]], 0.5)
    return fits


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


def is_order_code(model: str, name: str | None) -> bool:
    """Whether a code only adds a grade or package to a part's name, as RT9193-33GB to RT9193."""
    rest = len("".join(_pieces(model))) - _SHORTEST_PART
    codes = codes_in(name or "", model)
    return any(
        share and _SHORTEST_PART < len("".join(_pieces(c))) <= rest for c, share in codes.items()
    )


def _variant_fit(variant: Variant, model: str) -> float:
    names = _names_of(variant)
    return max([*(fit(name, model) for name in names), *codes_in(variant.name, model).values()])


def _names_of(variant: Variant) -> list[str]:
    name = variant.name
    parts = (name, _REMARK.sub("", name), name.partition("/")[0], *re.split(r" / |, |\n", name))
    # A second row of names, as of an outdoor unit under its indoor one, opens the specs.
    seconds = (spec.value for spec in variant.specs[:1] if is_model_code(spec.value))
    return [each for each in (*parts, variant.sku, variant.mpn, variant.gtin, *seconds) if each]


def _whole(word: str) -> re.Pattern[str]:
    """A word however it is spaced, unless it runs on into a longer one."""
    edge = r"[a-z\d]"
    return re.compile(rf"(?<!{edge}){' *'.join(map(re.escape, _pieces(word)))}(?!{edge})")


def _pieces(name: str) -> list[str]:
    return _PIECE.findall(" ".join(folded_words(name)))


def _order(code: str) -> list[str]:
    return [piece.zfill(9) if piece.isdecimal() else piece for piece in _pieces(code)]


def _is_start(piece: str, other: str, is_first: bool) -> bool:
    return piece == other or (not is_first and piece.isalpha() and other.startswith(piece))


def _is_part(name: list[str], asked: list[str]) -> bool:
    is_telling = len("".join(name)) >= _SHORTEST_PART
    return is_telling and any(asked[at : at + len(name)] == name for at in range(len(asked)))
