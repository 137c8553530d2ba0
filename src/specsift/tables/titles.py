"""What the titles over a table's values say: the model, the limit, the unit and the condition."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.words import Words
from specsift.tables import texts
from specsift.tables import traits as tr
from specsift.tables.grid import Line
from specsift.tables.traits import Limit

_CLOSING_UNIT = re.compile(r"(.*?) ?[(\[]([^()\[\]]{1,12})[)\]]")
# Anything longer over a column is no model's name.
_LONGEST_NAME = 80


class Title(Struct):
    """What holds for all values of one column. `limit_text` is the limit as it is printed."""

    model: str = ""
    limit: Limit | None = None
    limit_text: str = ""
    unit: str = ""
    condition: str = ""


def titles_of(
    headings: Sequence[Line], columns: Sequence[int], words: Words, *, any_name: bool
) -> list[Title]:
    """The title of each column of values.

    Codes name models, and so does what stands beside a word such as "Model". With `any_name`,
    other words do too, if they are no known condition.
    """
    titles = [Title() for _ in columns]
    for before, line in zip([None, *headings], headings, strict=False):
        cells = [
            "" if before and before[n].text == line[n].text else _one_line(line[n].text)
            for n in columns
        ]
        if not (any_name and _is_among_names(cells, words)):
            cells = [_take_limit(*pair, words) for pair in zip(cells, titles, strict=True)]
        corner = [slot.text for slot in line[: columns[0]] if slot.text]
        if (
            len(columns) > 2
            and len({*cells} - {""}) == 1
            and not (all(cells) and len(cells[0]) < 20)
        ):
            continue  # a remark over the whole table
        is_split_code = _splits_codes(titles, cells)
        if is_split_code or _names_models(cells, corner, titles, words, any_name):
            for title, text in zip(titles, cells, strict=True):
                title.model = f"{title.model or title.condition * is_split_code} {text}".strip()
                title.condition *= not is_split_code
        else:
            for title, text in zip(titles, cells, strict=True):
                title.condition = f"{title.condition} {text}".strip()
    return titles


def repeats_of(titles: Sequence[Title]) -> list[int]:
    """For each column, how many before it have the same title, as the second "STC" has one."""
    seen: Counter[tuple[object, ...]] = Counter()
    repeats = []
    for title in titles:
        said = title.model, title.limit, title.unit, title.condition
        repeats.append(seen[said])
        seen[said] += 1
    return repeats


def _one_line(text: str) -> str:
    return tr.without_note(" ".join(text.replace("-\n", "-").split()))


def _is_among_names(cells: Sequence[str], words: Words) -> bool:
    """Whether the one "Max" of a row is a name, as it is beside "Lite"."""
    traits = [tr.traits_of(text, words) for text in cells]
    plain = sum(
        each[tr.FILLED] and not each[tr.LIMIT] and not any(each[tr.KEY_TITLE :]) for each in traits
    )
    return 0 < plain == len(cells) - 1 and any(text in ("Max", "Mini") for text in cells)


def _take_limit(text: str, title: Title, words: Words) -> str:
    """Note a title's limit and unit, and give the rest of it."""
    closing = None if tr.is_name_code(text) else _CLOSING_UNIT.fullmatch(text)
    if closing and texts.is_like_unit(closing[2]):
        text, title.unit = closing.groups()
    if limit := tr.limit_of(text, words):
        title.limit, title.limit_text = limit, text.rstrip(".")
        return ""
    first, _, last = text.rpartition(" ")
    if first and (limit := tr.limit_of(last, words)):
        title.limit, title.limit_text, text = limit, last.rstrip("."), first
    if len(text) > 1 and texts.is_like_unit(text) and not text.isupper():
        title.unit = text.strip("()[]")
        return ""
    return "" if texts.titles(text, "value", "key", words=words) else text


def _splits_codes(titles: Sequence[Title], cells: Sequence[str]) -> bool:
    """Whether this row ends the codes that the one above begins, as "5400" does under "UF"."""
    starts = {title.model or title.condition for title in titles}
    is_series = len(starts) == 1 and not titles[0].model and tr.is_name_code(titles[0].condition)
    is_prefix = is_series or all(0 < len(start) < 5 and start.isupper() for start in starts)
    return is_prefix and len(starts) < 3 < len(set(cells)) and all(map(texts.has_digit, cells))


def _names_models(
    cells: Sequence[str], corner: Sequence[str], titles: Sequence[Title], words: Words, is_any: bool
) -> bool:
    names = {text for text in cells if text}
    if not names or max(map(len, names)) > _LONGEST_NAME:
        return False
    if len({title.model for title in titles}) == len(titles) and titles[0].model:
        return False
    if any(_is_model_title(text, words) for text in corner):
        return True
    traits = [tr.traits_of(name, words) for name in names]
    if 2 * sum(each[tr.CODE] for each in traits) >= len(names):
        return len(names) > 1
    signs = tr.BOUND_TITLE, tr.EQUATION, tr.YEAR, tr.KNOWN, tr.STANDARD
    is_condition = 2 * sum(any(each[n] for n in signs) for each in traits) > len(names)
    are_figures = all(name.isdecimal() and len(name) > 1 for name in names)
    are_watts = all(re.fullmatch(r"\d+ ?Wp?", name) for name in names)
    is_named = is_any and not all(each[tr.MEASURE] and each[tr.OPENS_FIGURE] for each in traits)
    return len(names) > 1 and not is_condition and (is_named or are_figures or are_watts)


def _is_model_title(text: str, words: Words) -> bool:
    """Whether a title is a word such as "Model", or has one at an end and is no other key."""
    parts = text.split()
    return texts.titles(text, "model", words=words) or (
        1 < len(parts) < 4
        and not tr.traits_of(text, words)[tr.KNOWN]
        and any(texts.titles(word, "model", words=words) for word in (parts[0], parts[-1]))
    )
