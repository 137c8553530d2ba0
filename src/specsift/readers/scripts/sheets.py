"""The search through a page's embedded JSON for the main product's sheet."""

from functools import cache, lru_cache
from typing import Any

from specsift.document import Page
from specsift.knowledge.folding import fold_key, name_parts
from specsift.knowledge.words import Words
from specsift.readers.markup.loose_json import MAX_DEPTH, plain_text
from specsift.readers.offer.headline import likeness
from specsift.readers.scripts.pairs import is_worded, read_rows, sheet_pairs, text_value
from specsift.readers.scripts.payloads import payloads
from specsift.records import MIN_SHEET_PAIRS, Spec

# A shorter script cannot hold a sheet.
_MIN_SCRIPT = 80
# Data for scripts may never be shown, and its pairs are told by shape alone.
_CONFIDENCE = 0.8
# A product in the data whose name shares less than this with the page's is another one.
_SAME_PRODUCT = 0.7
# No key is longer, and no sheet has more rows in one list.
_MAX_KEY, _MAX_ROWS = 40, 500
# A longer list is a page's widgets, not a sheet's sections.
_MAX_SECTIONS = 30


def read_script_specs(page: Page, name: str | None) -> tuple[Spec, ...]:
    """The pairs in embedded JSON that describe the product called `name`."""
    search = _Search(name, page.words)
    specs: list[Spec] = []
    for script in page.select("script:not([src], [type*='ld+json'])"):
        text = script.text
        if len(text) < _MIN_SCRIPT or not _may_hold_sheet(text, page.words):
            continue
        for payload in payloads(text):
            search.visit(payload)
        where = script.xpath_path() if len(search.pairs) > len(specs) else None
        specs += [
            Spec(key=k, value=v, group=g, origin="script", where=where, confidence=_CONFIDENCE)
            for g, k, v in search.pairs[len(specs) :]
        ]
    return tuple(specs) if len(specs) >= MIN_SHEET_PAIRS else ()


def _may_hold_sheet(text: str, words: Words) -> bool:
    """Substring tests, which cost a hundredth of decoding."""
    return '":' in text and any(map(text.__contains__, words.terms("pages", "data", "hints")))


class _Search:
    """A walk over JSON values that gathers (group, key, value) in `pairs`."""

    def __init__(self, name: str | None, words: Words) -> None:
        self._words = words
        self.pairs: list[tuple[str | None, str, str]] = []
        self._name = name
        self._values: dict[str, str] = {}
        self._known = words.known_keys

    def visit(self, node: Any, announced: bool = False, group: Any = None, depth: int = 0) -> int:
        """Gather the sheets under a node, and count its known keys that are in no list yet."""
        if depth > MAX_DEPTH:
            return 0
        if type(node) is list:
            self._visit_list(node, announced, group, depth)
            return 0
        if type(node) is not dict or (("name" in node or "title" in node) and self._is_other(node)):
            return 0
        hits, known = 0, self._known
        for field, value in node.items():
            kind = type(value)
            if kind is str:
                if len(value) <= _MAX_KEY:
                    hits += value.lower() in known and not value.islower()
                elif value.startswith(('{"', '[{"')) and _role(field, self._words) != "skipped":
                    for inner in payloads(value):
                        self.visit(
                            inner,
                            _role(field, self._words) == "sheet",
                            None,
                            depth + MAX_DEPTH // 4,
                        )
            elif (
                (kind is dict or kind is list)
                and value
                and (role := _role(field, self._words)) != "skipped"
            ):
                if role == "sheet" and kind is dict:
                    self._add(_mapped_pairs(value, self._words), None)
                inherited = announced and (role != "" or len(node) <= MIN_SHEET_PAIRS + 1)
                hits += self.visit(value, role == "sheet" or inherited, node, depth + 1)
        return hits

    def _visit_list(self, nodes: list[Any], announced: bool, holder: Any, depth: int) -> None:
        found, hits, sections = len(self.pairs), 0, 0
        for node in nodes:
            if type(node) is dict or type(node) is list:
                before = len(self.pairs)
                hits += self.visit(node, announced, None, depth + 1)
                sections += len(self.pairs) > before
        if not announced and 1 < sections < len(nodes) <= _MAX_SECTIONS:
            # Several are a sheet's sections, so the rest need no further proof. Read all in order.
            for _, key, _ in self.pairs[found:]:
                del self._values[fold_key(key)]
            del self.pairs[found:]
            self._visit_list(nodes, True, holder, depth)
        # Where the records held sheets of their own, they are sections, and their titles no keys.
        if len(self.pairs) == found and hits >= (1 if announced else 2):
            records = [node for node in nodes[:_MAX_ROWS] if type(node) is dict]
            records = [record for record in records if not self._is_other(record)]
            self._add(read_rows(records, announced, self._words), holder)

    def _is_other(self, node: dict[str, Any]) -> bool:
        """Whether an object is a product, and not the page's."""
        if not self._name or _product_fields(self._words).isdisjoint(node):
            return False
        name = node.get("name") or node.get("title")
        return type(name) is str and likeness(name[: _MAX_KEY * 10], self._name) < _SAME_PRODUCT

    def _add(self, pairs: list[tuple[str, str]], holder: Any) -> None:
        """Keep the new pairs, unless most of them give known keys other values: another model's."""
        values = self._values
        keyed = [(fold_key(key), key, value) for key, value in pairs]
        if 2 * sum(values.get(folded, value) != value for folded, _, value in keyed) > len(pairs):
            return
        group = self._group(holder) if pairs and type(holder) is dict else None
        for folded, key, value in keyed:
            if folded not in values:
                values[folded] = value
                self.pairs.append((group, key, value))

    def _group(self, holder: dict[str, Any]) -> str | None:
        if _product_fields(self._words).isdisjoint(holder):
            for field, value in holder.items():
                titled = not self._words.terms("pages", "data", "key").isdisjoint(
                    name_parts(field)[-1:]
                )
                if titled and field[0] != "_" and is_worded(text := plain_text(value)):
                    return None if text == self._name else text
        return None


def _mapped_pairs(node: dict[str, Any], words: Words) -> list[tuple[str, str]]:
    """The pairs of an object whose field names are the keys, or whose values are rows."""
    if len(node) > _MAX_ROWS or len(node) < MIN_SHEET_PAIRS:
        return []
    if all(type(value) is dict for value in node.values()):
        return read_rows(list(node.values()), announced=False, words=words)
    if not any(map(is_worded, node)):
        return []
    pairs = [(plain_text(key), text_value(value)) for key, value in node.items()]
    known = sum(fold_key(key) in words.known_keys for key, _ in pairs)
    return sheet_pairs(pairs, announced=known >= MIN_SHEET_PAIRS, words=words)


@lru_cache(maxsize=8192)
def _role(field: str, words: Words) -> str:
    """What a field's name says that it holds: "skipped", "sheet" or "" for anything else."""
    parts = name_parts(field)
    roles = ("skipped", "sheet")
    return next((r for r in roles if not words.terms("pages", "data", r).isdisjoint(parts)), "")


@cache
def _product_fields(words: Words) -> frozenset[str]:
    return words.terms("pages", "data", "product")
