"""Which product a row names, and which rows a document describes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from specsift.document import Page
from specsift.filling.cells import Text
from specsift.knowledge.folding import folded_packed, folded_words
from specsift.normalize.codes import is_distinct
from specsift.normalize.models import variant_named
from specsift.normalize.names import Fit, ModelName
from specsift.records import Product, Variant

# A model's name has no more words, so longer runs of a title are not looked up.
_NAME_WORDS = 4
# A data sheet lists the models that it covers within so many lines of its start.
_OPENING_LINES = 40


class RowKey(Struct, frozen=True, kw_only=True):
    """What a row says of its product. `code` is a GTIN, a part number or an SKU."""

    source: str | None = None
    maker: str | None = None
    model: str | None = None
    code: str | None = None
    site: str | None = None

    @property
    def name(self) -> str | None:
        """What to seek."""
        return self.model or self.code

    @property
    def title(self) -> str:
        """How messages refer to the product."""
        return " ".join(filter(None, (self.maker, self.name))) or self.source or ""


class RowIndex:
    """Rows by their codes and names, so that a document is compared with only a few of them."""

    def __init__(self, keys: Iterable[RowKey]) -> None:
        self._by_code: defaultdict[str, list[RowKey]] = defaultdict(list)
        self._by_core: defaultdict[str, list[RowKey]] = defaultdict(list)
        for key in keys:
            for code in {_code(text) for text in (key.code, key.model) if text}:
                self._by_code[code].append(key)
            if key.name:
                self._by_core[_model_name(key).core].append(key)

    def described(self, product: Product, text: Text) -> list[tuple[RowKey, str | None]]:
        """The rows that a record describes, each with the name of its variant, if it is one."""
        found: dict[RowKey, str | None] = {}
        owners: list[Product | Variant] = [*product.variants, product]
        for owner in owners:
            variant = owner.name if isinstance(owner, Variant) else None
            for key in self._named_by(owner, product):
                if _agrees(key, owner, product):
                    found.setdefault(key, variant)
        if text and not isinstance(text, Page):
            opening = " ".join(line.text for line in text[:_OPENING_LINES])
            for key in self._within(opening):
                is_coded = is_distinct(_model_name(key).core) and _agrees(key, product, product)
                if is_coded and (not product.variants or variant_named(key.name or "", product)):
                    found.setdefault(key, key.name)
        return list(found.items())

    def _named_by(self, owner: Product | Variant, product: Product) -> Iterator[RowKey]:
        models = (spec.value for spec in owner.specs if spec.attribute in ("model", "mpn"))
        for code in filter(None, (owner.gtin, owner.mpn, owner.sku, owner.name, *models)):
            yield from self._by_code.get(_code(code), ())
        title = owner.name or ""
        if owner is not product:
            title = f"{title} {product.name or ''}"
        for key in self._within(title):
            if _model_name(key).fit(owner.name or "", folded_packed(title)) > Fit.OTHER:
                yield key

    def _within(self, text: str) -> Iterator[RowKey]:
        words = folded_words(text)
        for start in range(len(words)):
            for end in range(start + 1, min(start + _NAME_WORDS, len(words)) + 1):
                yield from self._by_core.get("".join(words[start:end]), ())


def _agrees(key: RowKey, owner: Product | Variant, product: Product) -> bool:
    """Whether nothing shows the row to be another maker's, or to have another GTIN."""
    code = _code(key.code or "")
    if owner.gtin and code.isdecimal() and len(code) > 10 and code != _code(owner.gtin):
        return False
    if not key.maker or not product.brand:
        return True
    stated = folded_packed(f"{product.brand} {product.name or ''}")
    return "".join(folded_words(key.maker)[:1]) in stated


def _code(text: str) -> str:
    code = folded_packed(text) + "+" * text.count("+")
    return code.lstrip("0") if code.isdecimal() else code


@lru_cache(maxsize=256)
def _model_name(key: RowKey) -> ModelName:
    return ModelName(key.name or "", key.maker or "")
