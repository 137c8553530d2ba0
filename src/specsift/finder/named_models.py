"""The models that a page names beside its title: under a label, in a table, or by section."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from specsift.document import LINE, Outline, any_tile, grid_of
from specsift.knowledge.folding import fold_key, packed, words_of
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.records import Product, Spec, Variant
from specsift.sources.sites.link_words import says_specs

# Longer than any model's name: what follows the label is then a sentence.
_NAME_CHARS = 60
# The row or column of models is the first, or follows a title or a running number.
_EDGE = 3
# As for the reader's own tables, which are also read by rule.
_CONFIDENCE = 0.9
# A cell or item with more texts than this lays out the page. A caption is shorter than a sentence.
_ENTRY_CELLS, _CAPTION_BYTES = 10, 48

_ENTRIES = ("td", "th", "li", "dd")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "caption")
_TITLE_CLASS = re.compile("tit|name|heading", re.IGNORECASE)
_COLON = re.compile("[:\uff1a]")


@lru_cache(maxsize=4096)
def is_model_label(text: str, words: Words) -> bool:
    """Whether a key such as `Model no.` names the product itself, and not, say, its engine."""
    lists = words.phrases("sheets", "columns", "model"), words.phrases("models", "labels", "model")
    if len(text) > _NAME_CHARS:
        return False
    # Bilingual sites write "型号 Model" or "Model/Modell".
    halves = [fold_key(text), *re.findall(r"[^\x00-\x7f]+|[ -.0-~]+", fold_key(text))]
    known = [any(half in labels for labels in lists) for half in halves if packed(half)]
    return bool(known) and (known[0] or all(known[1:]))


def labelled_codes(
    outline: Outline, product: Product, headings: Sequence[str], words: Words
) -> tuple[str, ...]:
    """The product's identifiers, and whatever stands after a label such as `Model`."""
    codes = [product.sku, product.mpn, product.gtin]
    codes += [spec.value for spec in product.specs if is_model_label(spec.key, words)]
    # On a mixer's page "Mixer model" is its own, and "Motor model" a part's.
    kinds = {word for heading in headings for word in words_of(heading)[-1:]}
    for spec in product.specs:
        kind, _, label = spec.key.partition(" ")
        if kind.casefold() in kinds and has_code(spec.value) and is_model_label(label, words):
            codes.append(spec.value)
    codes += _column_heads(outline, words)
    end = 0
    for line, following in pairwise([*outline.plain.split("\n"), ""]):
        start, end = end, end + len(line) + 1
        label, *value = _COLON.split(line, 1)
        name = "".join(value).strip() or following.strip()
        if len(name) <= _NAME_CHARS and has_code(name) and is_model_label(label, words):
            owner = outline.owners[outline.cell_at(start)]
            if not any_tile(outline, outline.ancestry(owner)):
                codes.append(name)
    return tuple(dict.fromkeys(code for code in codes if code and len(code) <= 4 * _NAME_CHARS))


def _column_heads(outline: Outline, words: Words) -> Iterator[str]:
    """The code above a table's only column of values, as in `Model | Unit | KX-200`."""
    units = words.phrases("sheets", "columns", "unit")
    for table, tag in enumerate(outline.tags):
        if tag == "table":
            for row in [row for row in grid_of(outline, table) if len(set(row)) > 1][:1]:
                corner, *between, code = (_text(outline, cell) for cell in dict.fromkeys(row))
                is_head = is_model_label(corner, words) or says_specs(corner, words)
                is_only = all(text in units for text in between)
                if is_head and is_only and len(code) <= _NAME_CHARS and has_code(code):
                    yield code


def accessory_tables(outline: Outline, words: Words) -> tuple[str, ...]:
    """The paths of tables under a title such as `Accessories`."""
    titles = words.phrases("models", "labels", "accessories")
    return tuple(
        outline.xpath(table)
        for table, tag in enumerate(outline.tags)
        if tag == "table"
        for text in outline.texts[max(outline.starts[table] - 1, 0) : outline.starts[table] + 1]
        if len(text) <= _NAME_CHARS and titles.within(text)
    )


def captions(outline: Outline, specs: Sequence[Spec]) -> tuple[str, ...]:
    """Codes that stand by themselves, outside links and lists: names styled as headings.

    Those after the specifications belong to parts and companions, and are left out.
    """
    is_listed, titles = [False], set(_title_cells(outline))
    for element in range(1, len(outline.tags)):
        tag, cells = outline.tags[element], outline.ends[element] - outline.starts[element]
        is_entry = tag == "a" or (tag in _ENTRIES and cells <= _ENTRY_CELLS)
        is_listed.append(
            (is_entry and element not in titles) or is_listed[outline.parents[element]]
        )
    values = {line for spec in specs if spec.key != spec.value for line in spec.value.split("\n")}
    keys = {spec.key for spec in specs}
    keyed = [n for n, text in enumerate(outline.texts) if text.strip(": \n") in keys]
    starts = [cell for cell, gap in enumerate(outline.gaps) if gap >= LINE]
    lines = (
        _caption(outline, start, end)
        for start, end in pairwise([*starts, len(outline.texts)])
        if start < max(keyed, default=len(outline.texts))
        and not any(is_listed[owner] for owner in outline.owners[start:end])
    )
    return tuple(dict.fromkeys(line for line in lines if line not in values and has_code(line)))


def _caption(outline: Outline, start: int, end: int) -> str:
    """A line's text, if it is short or else marked as a title, and is no key with its value."""
    text = " ".join(outline.text(start, end).split()).rstrip(":\uff1a")
    if len(text) > 2 * _NAME_CHARS or _COLON.search(text):
        return ""
    if len(text.encode()) <= _CAPTION_BYTES:
        return text
    style = outline.elements[outline.owners[start]].attr("class") or ""
    return text if _TITLE_CLASS.search(style) else ""


def _title_cells(outline: Outline) -> Iterator[int]:
    """The cells that hold all the text of a table's first row."""
    for cell, tag in enumerate(outline.tags):
        if tag in ("td", "th"):
            row = outline.parents[cell]
            table = outline.parents[row]
            if outline.tags[table] != "table":
                table = outline.parents[table]
            is_first = outline.starts[cell] == outline.starts[table]
            if is_first and outline.ends[cell] == outline.ends[row]:
                yield cell


def tabled_models(outline: Outline, words: Words) -> Iterator[Variant]:
    """The columns or rows of tables that are headed by models.

    The reader takes a table for several models only if it knows its keys. One who seeks a model
    by name needs less proof, and must not be given its neighbour's values.
    """
    for table, tag in enumerate(outline.tags):
        if tag == "table" and outline.elements[table].select_one("table") is None:
            rows = [row for row in grid_of(outline, table) if len(set(row)) > 1]
            across = list(_models(outline, list(zip(*rows, strict=True)), words))
            yield from across or _models(outline, rows, words)


def repeated_models(specs: Sequence[Spec], words: Words) -> Iterator[Variant]:
    """Where the key `Model` recurs, each run of specifications that it opens."""
    labels = Counter(
        spec.key for spec in specs if is_model_label(spec.key, words) and has_code(spec.value)
    )
    for label, count in labels.most_common(1):
        starts = [n for n, spec in enumerate(specs) if spec.key == label and count > 1]
        for start, end in pairwise([*starts, len(specs)]):
            if end - start > 1:
                yield Variant(name=specs[start].value, specs=tuple(specs[start:end]))


def sections(outline: Outline, specs: Sequence[Spec]) -> Iterator[Variant]:
    """Each heading with the specifications under it, up to the next of its rank."""
    heads = [e for e, tag in enumerate(outline.tags) if tag in _HEADINGS] if specs else []
    if not heads:
        return
    places = {outline.xpath(element): element for element in range(len(outline.tags))}
    placed = [(places.get(spec.where or "", -1), spec) for spec in specs]
    ends, open_heads = dict.fromkeys(heads, len(outline.tags)), list[int]()
    for head in heads:
        rank = _HEADINGS.index(outline.tags[head])
        while open_heads and _HEADINGS.index(outline.tags[open_heads[-1]]) >= rank:
            ends[open_heads.pop()] = head
        open_heads.append(head)
    for head, end in ends.items():
        name = _text(outline, head)
        under = tuple(spec for place, spec in placed if head < place < end)
        if under and 0 < len(name) <= 2 * _NAME_CHARS:
            yield Variant(name=name, specs=under)


def _models(outline: Outline, lines: Sequence[Sequence[int]], words: Words) -> Iterator[Variant]:
    """Each line after the first as a model, if the first holds keys and one place their names."""
    if len(lines) < 3:
        return
    for place in range(min(_EDGE, len(lines[0]))):
        corner = lines[0][place]
        body = [line for line in lines if line[place] != corner and _text(outline, line[place])]
        names = [_text(outline, line[place]) for line in body]
        coded = len({name for name in names if has_code(name) and len(name) <= _NAME_CHARS})
        labelled = is_model_label(_text(outline, corner), words)
        keys_are_codes = sum(has_code(_text(outline, key)) for key in lines[0]) * 2 > len(lines[0])
        if coded > 1 and not keys_are_codes and (labelled or (not place and coded == len(names))):
            if 2 * sum(map(has_code, names)) > len(names):
                heads = lines[: lines.index(body[0])]
                for name, line in zip(names, body, strict=True):
                    yield Variant(name=name, specs=tuple(_specs(outline, heads, line, place)))
            return


def _specs(
    outline: Outline, heads: Sequence[Sequence[int]], line: Sequence[int], named: int
) -> Iterator[Spec]:
    for place, cell in enumerate(line):
        key = " ".join(_text(outline, e) for e in dict.fromkeys(head[place] for head in heads))
        if place != named and key.strip() and (value := _text(outline, cell)):
            where = outline.xpath(cell)
            yield Spec(key=key.strip(), value=value, where=where, confidence=_CONFIDENCE)


def _text(outline: Outline, element: int) -> str:
    if element < 0:
        return ""
    return " ".join(outline.content(element).split())
