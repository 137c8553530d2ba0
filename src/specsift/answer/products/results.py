"""The products behind an answer, as rows and in words."""

from collections.abc import Sequence

from msgspec.structs import replace

from specsift.answer.products.properties import Property, specs_of
from specsift.answer.questions.sentences import Wording
from specsift.catalog.agreement import values_of
from specsift.knowledge.domain import Domain
from specsift.normalize.cells import spec_source
from specsift.normalize.conversion import unit_text
from specsift.records import AnswerRow, Boolean, Product, Quantity, Range, Spec


def row_of(model: Product, columns: Sequence[Sequence[Property]], domain: Domain) -> AnswerRow:
    """A product with what it states of some properties."""
    held = list(specs_of(model, domain))
    specs = [
        replace(spec, attribute=each.name)
        for each in dict.fromkeys(each for column in columns for each in column)
        for name, spec in held
        if name in each.keys
    ]
    return AnswerRow(
        source=spec_source(model, specs[0]) if specs else model.source,
        id=model.id,
        product=model.name or model.source,
        category=model.category,
        price=model.price,
        currency=model.currency,
        specs=tuple(specs),
    )


def sole_quantity(rows: Sequence[AnswerRow]) -> Quantity | None:
    """The amount that one product states of one property. Of a range, that is its top."""
    specs = [spec for row in rows for spec in row.specs]
    is_one = len({spec.attribute for spec in specs}) == 1
    # The weight "with stand" is also the first of the weights under its key.
    if rows[1:] or not (is_one or len({next(iter(values_of(s)), None) for s in specs}) == 1):
        return None
    if len({spec.key for spec in specs}) > 1 and len({spec.parsed for spec in specs}) > 1:
        return None  # a rated and a peak power
    for value in (value for spec in specs for value in values_of(spec)):
        match value:
            case Quantity():
                return value
            case Range(min=0):
                return Quantity(value.max, value.unit)
    return None


def told(row: AnswerRow, say: Wording, domain: Domain) -> str:
    """A product's name and its values."""
    values: dict[str, dict[str, None]] = {}
    for spec in row.specs:
        label = label_of(spec.attribute or spec.key, say, domain)
        if isinstance(spec.parsed, Boolean):
            label = spec.key  # a "no" answers the shop's own words
        values.setdefault(label, {})[_value(spec)] = None
    stated = [f"{label} {' | '.join(texts)}" for label, texts in values.items()]
    return say("has", subject=row.product, names=stated) if stated else row.product


def label_of(attribute: str, say: Wording, domain: Domain) -> str:
    """An attribute's name within a sentence."""
    terms = domain.vocabulary("zh").attributes.items() if say.language == "zh" else ()
    known = domain.attributes.get(attribute)
    label = known.label if known else attribute.replace("_", " ")
    english = label if label[1:2].isupper() else label[:1].lower() + label[1:]
    return next((term for term, meant in terms if meant == attribute), english)


def _value(spec: Spec) -> str:
    """A value with its unit, even if the page has that in the key."""
    unit = getattr(spec.parsed, "unit", None) if spec.value[-1:].isdecimal() else None
    text = " ".join([*spec.value.split(), *filter(None, [unit_text(unit)])])
    if isinstance(spec.parsed, Quantity) and sum(map(str.isdecimal, text.split())) != 1:
        own = f"{spec.parsed.value:g} {unit_text(spec.parsed.unit)}".strip()
        is_part = any(mark in text for mark in ("x", "×", "*", "),"))
        return f"{own} ({text})" if is_part and not text.startswith(own[:1] + " x") else text
    return text
