"""What each kind of feed or export calls things: the files of a pack's `feeds/` folder.

A file describes one dialect. A user's file of a shipped name adds to that dialect.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from specsift.knowledge.packfile import SHIPPED, Entry, as_name, pack_files, read_entries

#: The fields of a record, in the order in which they are read: a price needs its currency.
FIELDS = (
    *("name", "brand", "sku", "mpn", "gtin", "currency", "price", "availability", "category"),
    *("image", "description", "url"),
)
#: What else a column or element can say, from which fields and variants are worked out.
ROLES = (
    *FIELDS,
    *("model", "name_prefix", "sale_price", "sale_start", "sale_end", "sale_period"),
    *("price_factor", "price_unit", "stock", "tracked", "backorders", "dispatch_days"),
    *("id", "type", "group", "parent", "child", "children", "scope", "error"),
)
#: The dialect that is tried last.
FALLBACK = "other"

_PARTS = ("key", "value", "unit", "group")
_SWITCH = ("yes", "no")
# The names that each section allows; None allows any.
_SECTIONS: dict[str, tuple[str, ...] | None] = {
    "feed": (
        *("root", "item", "variant", "same", "signs", "needs", "rows", "decimal", "others"),
        *("escapes", "suffixes", "unit_codes", "lists", "no_option", "zero_is_blank"),
        *("variant_specs", "unsold_type", "variant_type", "parent_type"),
    ),
    "fields": ROLES,
    "defaults": FIELDS,
    "specs": None,
    "skip": ("columns",),
    "pairs": ("in", *_PARTS, "label", "detail", "form", "list", "ranges", "options"),
    "names": ("in", "id", "name", "parent", "for"),
    "codes": None,
}
_CHOICES = {
    "rows": ("variants", "parents"),
    "decimal": (".", ","),
    "needs": ROLES,
    "lists": FIELDS,
    "for": (*_PARTS, *FIELDS),
    **dict.fromkeys(("others", "escapes", "suffixes", "unit_codes", "options"), _SWITCH),
}
_NEEDED = {"pairs": ({"key", "value"}, {"in", "form"}), "names": ({"in", "id", "name", "for"},)}
_FORM = re.compile(r"(?:group:)?key[:=]value(?::_)?|text:_")

#: A section's lists by their names. A list that the section lacks is empty.
Lists = Mapping[str, Sequence[str]]


class Dialect(Struct, frozen=True, eq=False):
    """One kind of feed, by the sections of its file. `codes` has its codes in small letters."""

    name: str
    feed: Lists
    fields: Lists
    defaults: Lists
    specs: Lists
    skipped: Sequence[str]
    pairs: Sequence[Lists]
    names: Sequence[Lists]
    codes: Mapping[str, Mapping[str, str]]

    def setting(self, name: str) -> str | None:
        """A setting of `[feed]` that has one value. A later pack's replaces an earlier one's."""
        return values[-1] if (values := self.feed[name]) else None


def load_dialects(folders: tuple[str, ...] = ()) -> list[Dialect]:
    """The dialects in the order to try them: users' own first. Raises `FormatError`."""
    files: dict[str, list[Entry]] = {}
    for folder in (SHIPPED, *folders):
        added: dict[str, list[Entry]] = {}
        for path in pack_files(folder, "feeds"):
            name = os.path.splitext(os.path.basename(path))[0].lower()
            entries = files[name] if name in files else added.setdefault(name, [])
            entries += read_entries(path, names_as_written=True)
        files = added | files
    dialects = [_dialect(name, entries) for name, entries in files.items() if entries]
    return sorted(dialects, key=lambda dialect: dialect.name == FALLBACK)


def _dialect(name: str, entries: list[Entry]) -> Dialect:
    sections: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        kind, _, title = entry.section.lower().partition(" ")
        key = _checked_name(entry, kind, title)
        sections[kind, title][key] += _checked_items(entry, kind, key)
        first.setdefault((kind, title), entry)
    for (kind, title), entry in first.items():
        if (sets := _NEEDED.get(kind)) and not any(s <= sections[kind, title].keys() for s in sets):
            wanted = ", or ".join(" and ".join(sorted(names)) for names in sets)
            raise entry.mistake(f"this section is incomplete; give it {wanted}")
    feed = sections["feed", ""]
    if not (feed["signs"] or (feed["root"] and feed["item"])):
        raise entries[0].mistake("nothing tells this feed; give [feed] signs, or root and item")

    def titled(wanted: str) -> Iterable[tuple[str, dict[str, list[str]]]]:
        return [(title, lists) for (kind, title), lists in sections.items() if kind == wanted]

    return Dialect(
        name,
        feed,
        sections["fields", ""],
        sections["defaults", ""],
        sections["specs", ""],
        sections["skip", ""]["columns"],
        [lists for _, lists in titled("pairs")],
        [lists for _, lists in titled("names")],
        {
            role: {code.lower(): texts[-1] for code, texts in lists.items()}
            for role, lists in titled("codes")
        },
    )


def _checked_name(entry: Entry, kind: str, title: str) -> str:
    if kind not in _SECTIONS or (title and kind not in ("pairs", "names", "codes")):
        raise entry.unknown("section, in the heading above this line", entry.section, _SECTIONS)
    if kind == "codes" and title not in (*ROLES, *_PARTS):
        raise entry.unknown("field, in the heading above this line", title, (*FIELDS, *_PARTS))
    if (known := _SECTIONS[kind]) is None:
        return entry.name
    if (name := as_name(entry.name)) not in known:
        raise entry.unknown(f"name in [{kind}]", entry.name, known)
    return name


def _checked_items(entry: Entry, kind: str, name: str) -> list[str]:
    is_text = kind == "codes" or (kind == "pairs" and name in ("form", "list"))
    items = [entry.text] if is_text and entry.text else entry.items
    if not items:
        raise entry.mistake("this line lists nothing; write as in 'name: title | label'")
    if _SECTIONS[kind] is None:
        return items
    for item in items:
        if name in _CHOICES and item not in _CHOICES[name]:
            raise entry.unknown(f"value of {name}", item, _CHOICES[name])
        if name == "form" and not _FORM.fullmatch(item):
            raise entry.mistake("write key=value, key:value, key:value:_ or group:key:value")
    return items
