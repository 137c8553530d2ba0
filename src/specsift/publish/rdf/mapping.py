"""What each attribute and category becomes, and the file in which a user can change that."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from specsift.errors import FormatError
from specsift.knowledge.domain import Domain
from specsift.knowledge.packfile import Entry, as_name, read_entries
from specsift.knowledge.unit_codes import unit_symbols
from specsift.publish.rdf.terms import class_name, property_name, safe_name

QUANTITATIVE, QUALITATIVE, DATATYPE = KINDS = "quantitative", "qualitative", "datatype"
BRAND = "gr:hasBrand"

#: The attributes that GoodRelations has a property for.
OWN_TERMS = {
    **{name: f"gr:{name}" for name in ("weight", "width", "height", "depth")},
    **{name: f"gr:{name}" for name in ("color", "condition", "category")},
    "brand": BRAND,
    "mpn": "gr:hasMPN",
    "sku": "gr:hasStockKeepingUnit",
}
#: The kind of each of GoodRelations' properties that an attribute can be mapped to.
OWN_KINDS = {
    **dict.fromkeys((*OWN_TERMS.values(), "gr:name", "gr:description"), DATATYPE),
    **dict.fromkeys(("gr:weight", "gr:width", "gr:height", "gr:depth"), QUANTITATIVE),
    BRAND: QUALITATIVE,
}

_FORMAT = "1"
_LEFT_OUT = "leave out"
_PREAMBLE = f"""\
# Edit this file, and name it with --mapping. What it does not list is mapped as usual.
#
#   attribute: property | kind | unit
#   attribute: {_LEFT_OUT}
#
# The property is a name of your own, or one of GoodRelations', such as gr:color. The kind is
# {", ".join(KINDS[:2])} or {KINDS[2]}. With a unit, values are converted to it.
format: {_FORMAT}
"""


class MappingRule(NamedTuple):
    """What an attribute becomes. A kind that is None is chosen from the values."""

    term: str
    kind: str | None = None
    unit: str | None = None


class Choices(Struct, frozen=True):
    """A mapping file's content. An attribute whose rule is None is left out."""

    classes: dict[str, str] = {}
    rules: dict[str, MappingRule | None] = {}


def read_mapping(path: str, domain: Domain) -> Choices:
    """The choices in a mapping file. Raises `FormatError` for a mistake in it."""
    choices, kinds, is_marked = Choices(), dict[str, str](), False
    for entry in read_entries(path):
        section = entry.section.lower()
        if not section and entry.name == "format":
            if entry.text != _FORMAT:
                raise entry.mistake(f"this specsift reads only format {_FORMAT}; upgrade it")
            is_marked = True
        elif section not in ("classes", "attributes"):
            raise entry.mistake("this line is under neither [classes] nor [attributes]; move it")
        elif entry.name in (choices.classes if section == "classes" else choices.rules):
            raise entry.mistake(f"{entry.name} is mapped twice; remove one line")
        elif section == "classes":
            if not any(map(str.isalnum, entry.text)):
                raise entry.mistake("the class has no name; write as in 'Notebooks: Laptop'")
            choices.classes[entry.name] = _class(entry.text)
        else:
            rule = choices.rules[entry.name] = _rule(entry, domain)
            if rule and rule.kind and kinds.setdefault(rule.term, rule.kind) != rule.kind:
                cause = f"an earlier line makes this property {kinds[rule.term]}"
                raise entry.mistake(f"{cause}; give both one kind, or two names")
    if not is_marked:
        cause = "this is no mapping; write one with --format mapping, or add 'format: 1'"
        raise FormatError(path, 1, cause)
    return choices


def mapping_lines(
    classes: Mapping[str, str], rules: Iterable[tuple[str, MappingRule | None, str]]
) -> Iterator[str]:
    """A mapping file, from each attribute's name, its rule, and a remark to stand above it."""
    yield f"{_PREAMBLE}\n[classes]\n"
    yield from (f"{name}: {classes[name]}\n" for name in sorted(classes))
    yield "\n[attributes]\n"
    for name, rule, remark in rules:
        text = " | ".join(part or "" for part in rule).lstrip(":") if rule else _LEFT_OUT
        yield f"# {remark}\n" * bool(remark) + f"{name}: {text.rstrip(' |')}\n"


def _class(text: str) -> str:
    return text if safe_name(text) == text else class_name(text)


def _rule(entry: Entry, domain: Domain) -> MappingRule | None:
    if as_name(entry.text) == as_name(_LEFT_OUT):
        return None
    name, kind, spelling, *more = map(str.strip, f"{entry.text}||".split("|"))
    if any(more) or "," in name or "#" in name or (name.lower() in KINDS and kind not in KINDS):
        raise entry.mistake("expected a property, a kind and a unit: 'mass | quantitative | kg'")
    if (kind := kind.lower()) and kind not in KINDS:
        raise entry.unknown("kind", kind, KINDS)
    if ":" in name.lstrip(":"):
        if name not in OWN_KINDS:
            raise entry.unknown("GoodRelations property of products", name, OWN_KINDS)
        if kind not in ("", OWN_KINDS[name]):
            cause = f"{name} is {OWN_KINDS[name]}; keep that kind, or give a name of your own"
            raise entry.mistake(cause)
        return MappingRule(name, OWN_KINDS[name], _unit(entry, spelling, domain))
    term = f":{property_name(name.lstrip(':') or entry.name)}"
    return MappingRule(term, kind or None, _unit(entry, spelling, domain))


def _unit(entry: Entry, spelling: str, domain: Domain) -> str | None:
    if not spelling:
        return None
    units, attribute = domain.units, domain.attributes.get(entry.name)
    fitting = units.symbols(attribute.dimension or "") if attribute else ()
    if not (unit := units.symbol(spelling) or unit_symbols().get(spelling)):
        advice = "" if fitting else "write a symbol such as kg, or a code such as KGM"
        raise entry.unknown("unit", spelling, fitting, advice)
    if attribute and attribute.dimension not in (None, units.dimension(unit)):
        raise entry.unknown(f"unit of {entry.name}", spelling, fitting)
    return unit
