"""What a price tag's classes and words say of it: former, for members, a rate, and so on."""

import re
from decimal import Decimal

from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.readers.offer.tags import Tag, find_tags
from specsift.readers.offer.vicinity import Vicinity

_RATE = re.compile(r"\s*\*?\s*(?:/|per |pro |par |por |al |в )\s*(\w+)")
_TIMES = re.compile(r"(?:\d\s?[x×]\s?(?:de\s)?|[-−+]\s?)\Z")
_COUNTED = re.compile(r"(?<![\d.,])(?:[2-9]|\d\d)[\s-]?([^\W\d]+)\W*\Z")
_ARROWS = frozenset(("→", "⇒", "➔", "➜", "->", "=>"))
# Class names further out than this describe a whole box of prices, not one of them.
_OWN_WRAPPERS = 3
# A label is this short; a longer text before a tag is about something else.
_MAX_LABEL = 40
# A reduced price follows the one that it replaces within this many cells.
_PAIR_REACH = 3
# A "regular price" is the former one if a lower price stands within this many cells ...
_REGULAR_REACH = 8
# ... that is no less than this share of it; a smaller amount is a fee or a rate.
_DEEPEST_CUT = Decimal("0.1")


#: A tag with one of these signs is seldom what anybody pays now for the product.
ADVERSE = frozenset(
    (
        "struck",
        "class former",
        "class other",
        "class restricted",
        "hidden",
        "elsewhere",
        "said rate",
        "said former",
        "said other",
        "said restricted",
        "said much",
        "regular undercut",
    )
)
_OUTER = frozenset(("struck", "hidden", "elsewhere"))


def tag_signs(vicinity: Vicinity, tag: Tag) -> set[str]:
    """The signs in a tag's own classes and words, and in the elements around it."""
    label = _label(vicinity, tag)
    signs = _own_signs(vicinity, tag, label)
    # "De 59,90" is a former price where a lower one follows, as "regular price" is.
    is_from = len(label) == 1 and label[0] in vicinity.words.terms("offer", "price", "range")
    if is_from or vicinity.words.phrases("offer", "price", "regular").among(label):
        start, end = tag.cell - _REGULAR_REACH, tag.end + _REGULAR_REACH
        if any(
            tag.amount * _DEEPEST_CUT < other.amount < tag.amount
            and ADVERSE.isdisjoint(_own_signs(vicinity, other, _label(vicinity, other)))
            for other in find_tags(vicinity, max(start, 0), min(end, len(vicinity.outline.texts)))
        ):
            signs.add("regular undercut")
    return signs


def replaces(vicinity: Vicinity, tag: Tag, lower: Tag) -> bool:
    """Whether a lower price follows a tag as its reduction, where a style sheet strikes it."""
    if not tag.amount * _DEEPEST_CUT < lower.amount < tag.amount:
        return False
    if lower.cell != tag.cell and not 0 <= lower.cell - tag.end < _PAIR_REACH:
        return False
    is_bare = not words_of(lower.after) or vicinity.words.phrases("offer", "price", "taxed").within(
        lower.after
    )
    if lower.cell == tag.cell:  # as in "$90.00 now $45.00"
        links = vicinity.words.phrases("offer", "price", "current", "reduced")
        is_linked = lower.before in links or lower.before.strip() in _ARROWS
        return lower.before == tag.after and is_bare and is_linked
    if is_bare and " ".join(_label(vicinity, lower)) in vicinity.words.phrases(
        "offer", "price", "reduced"
    ):
        return True
    is_marked = "current" in _own_style(vicinity, lower) - _own_style(vicinity, tag)
    return is_marked and lower.amount > tag.amount / 2


def _own_signs(vicinity: Vicinity, tag: Tag, label: list[str]) -> set[str]:
    signs = {f"class {kind}" for kind in _own_style(vicinity, tag) - _OUTER}
    for element in vicinity.wrappers(tag.cell):
        signs |= vicinity.style(element) & _OUTER
    if not tag.currencies:
        signs.add("signless")
    remark = tag.after or _neighbour(vicinity, tag, tag.end)
    if not (label or remark or tag.before):
        return signs
    if said := _wording(vicinity, tag, label, remark):
        signs.add(f"said {said}")
    after = words_of(remark)[:3]
    for kind in "untaxed", "each":
        phrases = vicinity.words.phrases("offer", "price", kind)
        if phrases.among(after) or phrases.among(label):
            signs.add(kind)
    return signs


def _own_style(vicinity: Vicinity, tag: Tag) -> set[str]:
    outline = vicinity.outline
    wrappers = vicinity.wrappers(tag.cell)[:_OWN_WRAPPERS] or [outline.owners[tag.cell]]
    style: set[str] = set()
    for element in wrappers:
        # A box that holds both prices is often named for one of them, as in "has-old-price".
        tight = outline.ends[element] - outline.starts[element] <= tag.end - tag.cell + 1
        style |= vicinity.style(element) if tight else vicinity.style(element) & {"price"}
    return style


def _wording(vicinity: Vicinity, tag: Tag, before: list[str], remark: str) -> str | None:
    """What the words just before and after a tag say of it."""
    words, after, rate = vicinity.words, words_of(tag.after)[:3], _RATE.match(remark)
    if (rate and rate[1].lower() in words.terms("offer", "price", "rates")) or _TIMES.search(
        tag.before
    ):
        return "rate"
    if words.phrases("offer", "price", "former").among(before):
        return "former"
    other = words.phrases("offer", "price", "other")
    qualifier = words.phrases("offer", "price", "qualifier")
    if other.among(before) and (tag.before or not qualifier.among(before)):
        return "other"
    if other.among(after) and not qualifier.among(after) and not _labels_next(vicinity, tag):
        return "other"
    if _is_restricted(before, words) or (
        _is_restricted(after, words) and not _labels_next(vicinity, tag)
    ):
        return "restricted"
    counted = _COUNTED.search(tag.before)
    if counted and counted[1] in words.phrases("offer", "price", "several"):
        return "restricted"
    if words.phrases("offer", "price", "current").among(before):
        return "current"
    if words.phrases("offer", "price", "taxed").among(words_of(remark)[:3]):
        return "taxed"
    is_wordy = len(before) + len(after) > 3 if tag.before else len(words_of(tag.after)) > 5
    return "much" if is_wordy else None


def _is_restricted(label: list[str], words: Words) -> bool:
    restricted, public = (
        words.phrases("offer", "price", name) for name in ("restricted", "public")
    )
    return restricted.among(label) and not public.among(label)


def _label(vicinity: Vicinity, tag: Tag) -> list[str]:
    """The last words before a tag."""
    label = tag.before or _neighbour(vicinity, tag, tag.cell - 1)
    if label.strip().lower() in vicinity.words.terms("offer", "price", "from"):
        label = f"{_neighbour(vicinity, tag, tag.cell - 1 - (not tag.before))} {label}"
    return words_of(label)[-4:]


def _labels_next(vicinity: Vicinity, tag: Tag) -> bool:
    """Whether the words after a tag belong to a further amount, as in "$45 save $10"."""
    is_last = " ".join(vicinity.outline.texts[tag.end - 1].split()).endswith(tag.after)
    return not is_last and vicinity.words.phrases("offer", "price", "saving", "restricted").within(
        tag.after
    )


def _neighbour(vicinity: Vicinity, tag: Tag, cell: int) -> str:
    """A cell beside the tag, if it is a short text without an amount, in the same small element."""
    outline = vicinity.outline
    if not 0 <= cell < len(outline.texts) or cell == vicinity.anchor:
        return ""
    text = outline.texts[cell].strip()
    if cell >= tag.end and text.startswith("/"):
        return text
    if len(text) > _MAX_LABEL or (cell < tag.cell and any(map(str.isdecimal, text))):
        return ""
    holder = vicinity.holder(tag.cell, cell)
    close = outline.ends[holder] - outline.starts[holder] <= tag.end - tag.cell + _PAIR_REACH
    return text if close or text.endswith((":", "：")) else ""
