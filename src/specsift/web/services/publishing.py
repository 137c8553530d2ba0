"""Reviewing what each attribute is published as, and writing products under that mapping."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, BinaryIO

from msgspec import Struct

from specsift.catalog import Catalog
from specsift.errors import FormatError, UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.conversion import measures_in
from specsift.normalize.internal import is_internal
from specsift.publish.formats import FORMATS, write_records
from specsift.publish.internal import under_own_name
from specsift.publish.layout import Layout
from specsift.publish.rdf.mapping import OWN_KINDS, OWN_TERMS, Choices, MappingRule, mapping_lines
from specsift.publish.rdf.schema import Schema
from specsift.publish.rdf.things import key_of, mapped_specs
from specsift.records import Product, Spec

_SETTING = "mapping"


class Proposal(Struct, frozen=True):
    """An attribute that so many `products` have. `rule` is `usual` unless the user changed it.

    One that `is_internal`, such as a cost, has no rule until the user gives it one.
    """

    attribute: str
    label: str
    example: Spec
    products: int
    units: tuple[str, ...]
    usual: MappingRule
    rule: MappingRule | None
    is_internal: bool = False


def saved_mapping(catalog: Catalog) -> AbstractContextManager[str | None]:
    """The path of the catalogue's mapping, if it keeps one, for a `with` block."""
    return _as_file(catalog.settings.get(_SETTING))


def saved_choices(catalog: Catalog, domain: Domain) -> Choices:
    """The mapping that the catalogue keeps."""
    with saved_mapping(catalog) as path:
        return Layout(domain, mapping=path).mapping


def proposals(products: Iterable[Product], choices: Choices, domain: Domain) -> list[Proposal]:
    """The attributes of these products, the commonest first."""
    layout = Layout(domain)
    schema, counts, examples = Schema(layout), Counter[str](), dict[str, Spec]()
    internal = set()
    for product in products:
        sheets = [product.specs, *(variant.specs for variant in product.variants)]
        if not product.kind:
            sheets = [
                tuple(under_own_name(each, domain.words) for each in sheet) for sheet in sheets
            ]
            internal |= {
                key_of(spec)
                for sheet in sheets
                for spec in sheet
                if is_internal(spec, domain.words)
            }
        specs = [pair for sheet in sheets for pair in mapped_specs(sheet, layout, axes=True)]
        schema.see(specs, schema.is_plain(product))
        counts.update(dict(specs).keys())
        for name, spec in specs:
            examples.setdefault(name, spec)
    properties, found = schema.properties(), []
    for name, count in counts.most_common():
        usual, example = MappingRule(properties[name].term, properties[name].kind), examples[name]
        rule = choices.rules.get(name, None if name in internal else usual)
        known = domain.attributes.get(name)
        printed = (domain.units.dimension(m.unit or "") for m in measures_in(example.parsed))
        dimension = (known and known.dimension) or next(printed, None)
        units = domain.units.symbols(dimension) if dimension else ()
        rule = rule and rule._replace(kind=rule.kind or usual.kind)
        if rule and rule.unit and rule.unit not in units:  # it was chosen for other products
            units = (*units, rule.unit)
        label = known.label if known else example.key
        found.append(Proposal(name, label, example, count, units, usual, rule, name in internal))
    return found


def choose(
    catalog: Catalog,
    domain: Domain,
    changed: Mapping[str, MappingRule | None],
    usual: Iterable[str],
) -> None:
    """Keep the `changed` rules, and forget those for `usual`. Raises `UsageError` for a mistake."""
    with catalog.transaction():
        choices, dropped = saved_choices(catalog, domain), set(usual)
        rules = {name: rule for name, rule in choices.rules.items() if name not in dropped}
        rules |= {name: rule and _on_one_line(name, rule) for name, rule in changed.items()}
        text = "".join(mapping_lines(choices.classes, ((*entry, "") for entry in rules.items())))
        try:
            with _as_file(text) as path:
                Layout(domain, mapping=path)
        except FormatError as error:
            attribute = text.splitlines()[error.line - 1].partition(":")[0]
            raise UsageError(f"{attribute}: {error.cause}") from error
        catalog.settings.set(_SETTING, text)


def write_products(
    catalog: Catalog,
    products: Iterable[Product],
    stream: BinaryIO,
    form: str,
    domain: Domain,
    **options: Any,
) -> list[str]:
    """Write as `export` does, with the kept mapping and those `options` that the format heeds."""
    if form not in FORMATS:
        raise UsageError(f"{form!r:.40} is no format; give one of {', '.join(FORMATS)}")
    with saved_mapping(catalog) as path:
        heeded: dict[str, Any] = {
            k: v for k, v in (options | {"mapping": path}).items() if k in FORMATS[form].options
        }
        return write_records(products, stream, form, Layout(domain, **heeded))


def _on_one_line(name: str, rule: MappingRule) -> MappingRule:
    """GoodRelations fixes the kind of its own properties, so another kind needs an own name."""
    term, kind, unit = (" ".join((part or "").replace("|", " ").split()) for part in rule)
    if term == OWN_TERMS.get(name) and kind != OWN_KINDS[term]:
        term = name
    return MappingRule(term or name, kind or None, unit or None)


@contextmanager
def _as_file(text: str | None) -> Iterator[str | None]:
    if text is None:
        yield None
        return
    with tempfile.TemporaryDirectory() as folder:
        with open(path := os.path.join(folder, "mapping.txt"), "w", encoding="utf-8") as file:
            file.write(text)
        yield path
