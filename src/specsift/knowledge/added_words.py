"""Reading the `words/` folder of a user's pack, with a clear error for each mistake in it."""

import os
import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from specsift.errors import UsageError
from specsift.knowledge.folding import folded_words
from specsift.knowledge.packfile import SHIPPED, Entry, as_name, pack_files, read_entries
from specsift.knowledge.words import shipped_lists

_LANGUAGE = "[a-z]{2,3}", "a language's code, such as de"
_NAME = r"[^\W\d][\w -]*", "a name of letters and digits"
# The sections in which a pack may start a list of its own, and what its name must be like.
_NEW_LISTS = {
    "labels/.*|stock/(?!stock|answer).*": _LANGUAGE,
    "datasheets/languages|prose/(numbers|tens)|sites/countries": _LANGUAGE,
    "markets/units|values/keys|types/.*|questions/(brands|colours|regions|short|sorts)": _NAME,
    "questions/(akin|asking|least|less|measured|more|most|stand_ins)": _NAME,
    "questions/days": (r"-?\d{1,3}", "a number of days, such as -1"),
    "questions/holidays": (r"([1-9]|1[0-2])-([1-9]|[12]\d|3[01])", "a month and day, such as 5-1"),
    "values/scales": (r"[1-9]\d{0,12}", "a number, such as 1000"),
}
# The lists whose entries have a form of their own, and an example of it.
_FORMS = {
    "axes/axes/letters": (r"[^\s=]+=\w+( [^\s=]+=\w+)+", "w=width h=height"),
    "dates/years/eras": (r"\S+ \d{1,4}", "令和 2018"),
    "money/currencies/(signs|informal|hundredths)": (r"\S+( [A-Z]{3})+", "euro EUR"),
    "prices/currencies/hints": (r"\S+ [A-Z]{3}", "india INR"),
}
# In these lists an entry's place gives its meaning, so nothing can be added at the end.
_NUMBERED = "dates/days/weekdays|dates/nepal/.*|(prose|questions)/numbers/.*|prose/tens/.*"
_UNIT_SIZE = r"(?=.*[1-9])\d{1,9}(\.\d{1,9})? \S+"


def added_lists(folder: str) -> Iterator[tuple[str, str, str, list[str]]]:
    """The file, section, name and items of each line of a pack's word files.

    Raises FormatError for a mistake on a line, and UsageError for a file of an unknown name.
    """
    known = [os.path.basename(path) for path in pack_files(SHIPPED, "words")]
    for path in pack_files(folder, "words"):
        if (name := os.path.basename(path).lower()) not in known:
            raise UsageError(f"{path}: would not be read; call it one of {', '.join(known)}")
        file, started = name.removesuffix(".txt"), set[tuple[str, str]]()
        for written in read_entries(path, names_as_written=True):
            entry = _placed(written, file, shipped_lists(file))
            is_shipped = entry.name in shipped_lists(file)[entry.section]
            _check_items(entry, file, is_shipped)
            if not is_shipped and (entry.section, entry.name) not in started:
                _check_first_item(entry, file)
                started.add((entry.section, entry.name))
            yield file, entry.section, entry.name, _cased(entry, file)


def _cased(entry: Entry, file: str) -> list[str]:
    """The items in small letters if the shipped ones are, since pages' text is then lowered too."""
    lists = shipped_lists(file)[entry.section]
    shipped = "".join(lists.get(entry.name) or next(iter(lists.values())))
    return entry.items if shipped != shipped.lower() else [item.lower() for item in entry.items]


def _placed(entry: Entry, file: str, shipped: Mapping[str, Mapping[str, object]]) -> Entry:
    """The entry with the section and name of the list that it adds to or starts."""
    section = as_name(entry.section)
    if not section:
        raise entry.mistake(f"this line has no section; put one of {', '.join(shipped)} above it")
    if section not in shipped:
        raise entry.unknown("section, in the heading above this line", section, shipped)
    entry, lists = replace(entry, section=section), shipped[section]
    if entry.name in lists:
        return entry
    if entry.name[0].isalpha():
        for name in lists:
            if as_name(name) == as_name(entry.name):
                return replace(entry, name=name)
    if not (form := _rule(_NEW_LISTS, f"{file}/{section}")):
        raise entry.unknown(f"list of [{section}]", entry.name, lists)
    name = entry.name if section == "brands" or form is not _NAME else as_name(entry.name)
    if not re.fullmatch(form[0], name):
        raise entry.mistake(f"{entry.name!r} cannot name a list here; write {form[1]}")
    return replace(entry, name=name)


def _check_items(entry: Entry, file: str, is_shipped: bool) -> None:
    place = f"{file}/{entry.section}/{entry.name}"
    if is_shipped and re.fullmatch(_NUMBERED, place):
        raise entry.mistake(f"{entry.name} is complete and in a fixed order; remove this line")
    if not entry.items:
        raise entry.mistake("this line lists nothing; write as in 'buy: order now | get it'")
    entry.check_separators()
    form = _rule(_FORMS, place)
    for item in entry.items:
        if form and not re.fullmatch(form[0], item):
            raise entry.mistake(f"{item!r} does not fit this list; write as in {form[1]!r}")
        if file in ("internal", "stock") and not folded_words(item):
            raise entry.mistake(f"{item!r} has no letter or digit; remove it")


def _check_first_item(entry: Entry, file: str) -> None:
    is_unit = (file, entry.section) == ("markets", "units")
    if is_unit and not re.fullmatch(_UNIT_SIZE, entry.items[0]):
        raise entry.mistake("a new unit begins with its size, as in 'stone: 6.35 kg | stone'")


def _rule(rules: Mapping[str, tuple[str, str]], place: str) -> tuple[str, str] | None:
    return next((rule for where, rule in rules.items() if re.fullmatch(where, place)), None)
