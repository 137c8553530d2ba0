"""Which items of a feed are one product: by a shared group, or by naming a parent or children."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from unicodedata import normalize

from msgspec import Struct

from specsift.errors import InputError
from specsift.knowledge.dialects import Dialect
from specsift.knowledge.folding import words_of
from specsift.readers.feeds.items import Cell, Item, Rule, lowered
from specsift.readers.feeds.packed import assignments

#: A group is complete once so many other products have begun after it.
GROUP_REACH = 2_000
#: Shop systems write variations long after their parents. So many rows are searched together.
PARENT_REACH = 200_000

_NEXT_CHILD = re.compile(r"\|(?=\s*sku=)")
_SKU = Rule("sku", "sku")
_SOLD = frozenset({"sku", "gtin", "price", "sale_price"})
_OWN = frozenset({"name", "sku", "id", "parent", "gtin", "mpn"})


class Family(Struct, gc=False):
    """A product's items. `parent` says what holds for all `members`, or stands alone."""

    parent: Item | None
    members: list[Item]


def by_group(items: Iterable[Item | InputError], dialect: Dialect) -> Iterator[Family | InputError]:
    """The families in the order of their first items."""
    are_variants = dialect.setting("rows") == "variants"
    unsold = lowered(dialect.feed["unsold_type"])
    waiting: deque[tuple[str, Family | InputError]] = deque()
    groups: dict[str, Family] = {}
    group = ""
    for item in items:
        if isinstance(item, InputError):
            waiting.append(("", item))
        elif not (unsold and _types(item) & unsold):
            if "group" in item.cells or "name" in item.cells or not are_variants:
                group = item.text("group")
                if are_variants:  # Shopify makes a handle of any text, or else of the title
                    group = (
                        "-".join(words_of(normalize("NFKC", group or item.text("name")))) or group
                    )
            if item.variants or not group:
                waiting.append(("", Family(item, item.variants)))
            elif group in groups:
                groups[group].members.append(item)
            else:
                waiting.append((group, groups.setdefault(group, Family(None, [item]))))
        while waiting and (not waiting[0][0] or len(waiting) > GROUP_REACH):
            key, family = waiting.popleft()
            groups.pop(key, None)
            yield _without_pictures(family) if are_variants else family
    for _, family in waiting:
        yield _without_pictures(family) if are_variants else family


def _without_pictures(family: Family | InputError) -> Family | InputError:
    """Shopify has a row for each further picture, which repeats a variant or has none."""
    if isinstance(family, InputError) or family.parent:
        return family
    first = family.members[0]
    sold: dict[tuple[str, ...], Item] = {}
    for item in family.members:
        own = (item.text("sku"), item.text("gtin"), *(cell.text for cell in item.options))
        title = item.text("name") if item.text("name") != first.text("name") else ""
        if any(own) or ((title or not sold) and not _SOLD.isdisjoint(item.cells)):
            sold.setdefault((title, *own), item)
    members = list(sold.values())
    return Family(None if members and members[0] is first else first, members)


def by_parent(
    items: Iterable[Item | InputError], dialect: Dialect
) -> Iterator[Family | InputError]:
    """The families in the order of their parents. Variants that lack theirs stay together."""
    items = iter(items)
    while batch := list(islice(items, PARENT_REACH)):
        yield from _Parents(_merged(batch), dialect).families()


def _merged(batch: list[Item | InputError]) -> list[Item | InputError]:
    """Magento adds rows to a product: for a store view, or with no SKU to lengthen a list."""
    kept: list[Item | InputError] = []
    by_sku: dict[str, Item] = {}
    last: Item | None = None
    for item in batch:
        if isinstance(item, InputError):
            kept.append(item)
            continue
        is_addition = _OWN.isdisjoint(item.cells) or (
            "scope" in item.cells and "sku" not in item.cells
        )
        earlier = last if is_addition and "price" not in item.cells else None
        if same := by_sku.get(item.text("sku")):
            earlier = same if "scope" in item.cells or "scope" in same.cells else None
        if earlier is None:
            kept.append(last := item)
            if "sku" in item.cells:
                by_sku.setdefault(item.text("sku"), item)
        elif "scope" in earlier.cells and "scope" not in item.cells and not is_addition:
            earlier.cells, earlier.specs = earlier.cells | item.cells, item.specs
        else:
            children = [*earlier.cells.get("child", ()), *item.cells.get("child", ())]
            earlier.cells = item.cells | earlier.cells | ({"child": children} if children else {})
    return kept


class _Parents:
    def __init__(self, batch: list[Item | InputError], dialect: Dialect) -> None:
        self._unsold, self._variant, self._variable = (
            lowered(dialect.feed[f"{kind}_type"]) for kind in ("unsold", "variant", "parent")
        )
        self._batch = [
            i for i in batch if isinstance(i, InputError) or not _types(i) & self._unsold
        ]
        self._items = [item for item in self._batch if isinstance(item, Item)]
        self._by_key: dict[str, Item] = {}
        for item in sorted(self._items, key=lambda item: "parent" in item.cells):
            for key in filter(
                None, (item.text("sku"), "id" in item.cells and f"id:{item.text('id')}")
            ):
                self._by_key.setdefault(str(key), item)
        self._members: dict[int, list[Item]] = {}
        self._placed: set[int] = set()
        self._orphans: dict[str, list[Item]] = {}

    def families(self) -> Iterator[Family | InputError]:
        last: Item | None = None
        for item in self._items:
            for child in self._children(item):
                self._adopt(item, child)
        for item in self._items:
            last = item if _types(item) & self._variable else last
            self._find_parent(item, last)
        for each in self._batch:
            if isinstance(each, InputError):
                yield each
            elif id(each) not in self._placed:
                siblings = self._orphans.get(each.text("parent"), [])
                if siblings and siblings[0] is each:
                    yield Family(None, siblings)
                else:
                    yield Family(each, self._members.get(id(each), []))

    def _children(self, item: Item) -> Iterator[Item]:
        """The items that a parent lists. One that has no row is known by its SKU and options."""
        for cell in item.cells.get("child", ()):
            skus = map(str.strip, cell.text.split(","))
            yield from (self._by_key[sku] for sku in skus if sku in self._by_key)
        for cell in item.cells.get("children", ()):
            listed: dict[str, dict[str, str]] = {}
            for text in _NEXT_CHILD.split(cell.text):
                options = dict(assignments(text))
                if sku := options.pop("sku", "").strip():
                    listed.setdefault(sku, {}).update(options)
            for sku, options in listed.items():
                child = self._by_key.get(sku) or Item(item.source, {"sku": [Cell(_SKU, sku, "")]})
                stated = {spec.rule.key: spec for spec in child.specs}
                child.options = [
                    stated.get(key) or Cell(Rule(key), text, cell.where)
                    for key, text in options.items()
                    if text and key not in ("price", "default")
                ]
                child.specs = [spec for spec in child.specs if spec.rule.key not in options]
                yield child

    def _find_parent(self, item: Item, last: Item | None) -> None:
        key, types = item.text("parent").removesuffix(".0"), _types(item)
        is_variant = bool(types & self._variant)
        if types and not is_variant and self._variant:
            return
        parent = self._by_key.get(key.replace("id: ", "id:")) or self._by_key.get(f"id:{key}")
        is_named_after = (
            last and "name" in last.cells and item.text("name").startswith(last.text("name"))
        )
        if parent := parent or (last if is_variant and (not key or is_named_after) else None):
            self._adopt(parent, item)
        elif key not in ("", "0"):
            siblings = self._orphans.setdefault(item.text("parent"), [])
            self._placed.update([id(item)] if siblings else [])
            siblings.append(item)

    def _adopt(self, parent: Item, child: Item) -> None:
        """A family has two levels, and a child one parent."""
        is_free = id(child) not in self._placed and id(child) not in self._members
        if is_free and parent is not child and id(parent) not in self._placed:
            self._members.setdefault(id(parent), []).append(child)
            self._placed.add(id(child))


def _types(item: Item) -> set[str]:
    """The words of `simple, downloadable, virtual`."""
    return {
        word.strip() for cell in item.cells.get("type", ()) for word in cell.text.lower().split(",")
    }
