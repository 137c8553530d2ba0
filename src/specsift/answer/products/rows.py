"""The products behind an answer, as rows and in words."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from specsift.answer.products.wording import PRICE
from specsift.answer.questions.sentences import Wording
from specsift.knowledge.domain import Domain
from specsift.normalize.cells import facts_of, field_spec, models_of, spec_source
from specsift.normalize.conversion import unit_text
from specsift.normalize.names import Fit, ModelName
from specsift.records import AnswerRow, Product, Spec

_FIELDS = (PRICE, "brand", "sku", "mpn", "gtin", "category", "availability")


def rows_of(
    product: Product, attributes: Sequence[str], named: Collection[str], domain: Domain
) -> list[AnswerRow]:
    """A row for a product or each of its models, or for the models named.

    A product that is named has all its specifications in its row, unless some are asked for.
    """
    models = list(models_of(product))
    meant = [
        m for m in models if any(ModelName(n).fit(m.name or "") >= Fit.DESCRIBED for n in named)
    ]
    rows = []
    for model in meant or models:
        facts = facts_of(model, domain)
        facts |= {field: [spec] for field in _FIELDS if (spec := field_spec(model, field))}
        specs = [replace(s, attribute=name) for name in attributes for s in facts.get(name, ())]
        row = AnswerRow(
            source=spec_source(product, specs[0]) if specs else model.source,
            id=model.id,
            product=model.name or model.source,
            category=model.category,
            price=model.price,
            currency=model.currency,
            specs=model.specs if named and not attributes else tuple(specs),
        )
        rows.append(row)
    return rows


def told(row: AnswerRow, say: Wording, domain: Domain) -> str:
    """A product's name and its values."""
    stated = [f"{label_of(s.attribute or s.key, say, domain)} {_value(s)}" for s in row.specs]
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
    return " ".join([*spec.value.split(), *filter(None, [unit_text(unit)])])
