"""What the ranking model knows of a candidate. No feature knows a trade, a key or a language."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from specsift.filling.agreement import group_of
from specsift.filling.candidates import Candidate
from specsift.filling.candidates.answers import is_denied, is_optional
from specsift.filling.conditions import compare_conditions
from specsift.filling.spelling import share_spelt
from specsift.knowledge.folding import fold
from specsift.normalize.headings import Column
from specsift.normalize.headings.columns import figures_in
from specsift.normalize.headings.matching import is_pinned
from specsift.normalize.headings.terms import NO_TERMS, Readings, TermLists, Terms
from specsift.records import CellValue

_KINDS = ("number", "count", "boolean", "choice", "text")
# Words that begin with so many equal letters are mostly one word in two languages or forms.
_SAME_START = 5
_SIDE_MARKS = frozenset(("x", *"lwhdbt"))


class Features(Struct, gc=False):
    """Shares run from 0 to 1, and are -1 where they do not apply."""

    # How much of the heading is found, in ever wider surroundings.
    in_key: float
    in_key_or_near: float
    in_section_too: float
    in_passage: float
    with_unit: float
    by_word_starts: float
    by_spelling: float
    by_spelling_near: float
    strong_missing: float
    remark_found: float
    with_akin: float
    distinct_found: float
    rare_found: float
    missing_in_subject: int
    missing_elsewhere: int
    missing_part: int
    same_attribute: int
    other_attribute: int
    # What the key and the nearby words say besides.
    key_asked: float
    section_asked: float
    key_besides: float
    distinct_besides: int
    near_besides: float
    narrowed: int
    section_narrowed: int
    opposed: int
    qualifiers_met: int
    qualifiers_unmet: int
    limit_unasked: int
    figures_found: float
    conditions_met: int
    is_unusual: int
    is_optional: int
    is_denied: int
    # The value and its place.
    kind: int
    is_number: int
    is_boolean: int
    is_choice: int
    is_text: int
    directness: int
    is_false: int
    has_key: int
    is_line: int
    is_title: int
    is_models: int
    among_models: int
    model_fit: float
    confidence: float
    page: float
    is_absolute: int
    clauses: int
    is_alternative: int
    side_fits: int
    is_pdf: int
    is_usual_unit: int
    choice_length: int
    magnitude: float
    text_length: float
    in_model_code: int
    is_range_end: int
    below_title: float
    pairs: float
    heading_terms: int
    missing_unlisted: int
    near_length: float
    # The candidate among the others of its column.
    place_in_passage: int = 0
    others_in_passage: int = 0
    is_extreme: int = 0
    fit: float = 0
    behind_best: float = 0
    ahead_of_rivals: float = 0
    agreeing: int = 0
    values: int = 0
    equals_before: int = 0
    less_direct: int = 0
    more_narrowed: int = 0
    behind_best_key: float = 0
    under_same_key: int = 0


def features_of(candidates: Sequence[Candidate], column: Column) -> list[tuple[float, ...]]:
    """A row of `Features` for each candidate of one column."""
    rows = [_own_features(candidate, column) for candidate in candidates]
    _compare(rows, candidates, column)
    return [*map(astuple, rows)]


def _own_features(candidate: Candidate, column: Column) -> Features:
    passage, name = candidate.passage, column.name
    spec, document, lists = passage.spec, passage.document, passage.document.lists
    share_found, weight = lists.share_found, lists.weight
    key = name if is_pinned(column, spec.key) else passage.key
    asked = name.all | column.remark
    near = (document.reader.terms(candidate.near) if candidate.near else NO_TERMS) | candidate.added
    near |= passage.condition
    implied = lists.implied.get(column.dimension or "", NO_TERMS)
    implied |= document.reader.terms(column.printed_unit or "")
    local = key.all | near
    wide = local | passage.section
    widest = wide | implied | passage.terms
    number, known = candidate.number, document.domain.attributes
    own = _choice_terms(candidate, column)
    if number and number.sides:  # a size's key names all its sides
        own = _SIDE_MARKS | lists.opposites["side"]
    besides = key.literal - asked - implied - own
    if key.free <= asked | implied:
        besides &= lists.narrowing
    said = key.literal | near if column.kind == "number" else key.literal
    opposed, met, unmet = _qualifiers(asked, lists, candidate.added, near, key.all, passage.section)
    conditions_met, is_unusual = compare_conditions(candidate, column)
    missing = min(
        (each - lists.weak - wide - implied for each in (name.literal, name.free)), key=len
    )
    return Features(
        in_key=share_found(name, key.all | candidate.added),
        in_key_or_near=share_found(name, local),
        in_section_too=share_found(name, wide),
        in_passage=share_found(name, widest),
        with_unit=share_found(name, wide | implied),
        by_word_starts=_share_by_starts(name.literal, wide | implied, lists),
        by_spelling=(spelt := share_spelt(column.heading, passage.spelt)),
        by_spelling_near=spelt if spelt == 1 else share_spelt(column.heading, _around(candidate)),
        section_asked=weight(passage.section & asked) / (weight(passage.section) or 1),
        magnitude=_magnitude(candidate.value),
        text_length=math.log10(len(passage.text) + 1),
        in_model_code=_in_model_code(candidate),
        is_range_end=number is not None and "to" in (number.before, number.after),
        below_title=math.asinh(passage.below_title) / 3,
        pairs=0 if document.is_pdf else math.log10(len(document.passages) + 1),
        heading_terms=len(name.literal - lists.weak),
        missing_unlisted=len(missing - lists.listed),
        near_length=math.log10(len(candidate.near) + 1),
        strong_missing=len(missing),
        with_akin=share_found(name, wide | implied | lists.akin_to(wide)),
        distinct_found=_distinct_found(name, wide | lists.akin_to(wide), lists.weak | implied),
        rare_found=max(
            document.rare_share(each, wide | implied) for each in (name.literal, name.free)
        ),
        distinct_besides=len(
            key.literal - asked - lists.akin_to(asked) - lists.weak - implied - own
        ),
        page=_depth(spec.where) if document.is_pdf else 0,
        is_absolute=("absolut" in wide) * (1 if "absolut" in asked else -1),
        missing_in_subject=len(missing & document.subject),
        missing_elsewhere=len(missing & document.key_terms),
        missing_part=len((missing & lists.narrowing) - document.subject),
        other_attribute=(spec.attribute != column.attribute)
        * sum(name in known for name in (spec.attribute, column.attribute)),
        is_pdf=document.is_pdf,
        is_usual_unit=column.attribute in known and known[column.attribute].unit == column.unit,
        remark_found=weight(column.remark & wide) / weight(column.remark) if column.remark else -1,
        same_attribute=spec.attribute == column.attribute or key is name,
        key_asked=share_found(key, asked | implied | own) if key.all else -1,
        key_besides=weight(besides),
        near_besides=weight(near - asked - implied - own),
        narrowed=len((said & lists.narrowing) - asked - implied),
        section_narrowed=len((passage.section & lists.narrowing) - asked - implied),
        opposed=opposed,
        qualifiers_met=met,
        qualifiers_unmet=unmet,
        limit_unasked=_limit_unasked(asked, wide, lists),
        figures_found=_figures_found(candidate, column),
        conditions_met=conditions_met,
        is_unusual=is_unusual,
        is_optional=is_optional(candidate.near, lists) or is_optional(spec.key, lists),
        is_denied=is_denied(candidate.near, document.reader),
        kind=_KINDS.index(column.kind),
        is_number=column.kind == "number",
        is_boolean=column.kind == "boolean",
        is_choice=column.kind == "choice",
        is_text=column.kind == "text",
        directness=candidate.directness,
        is_false=candidate.value is False,
        has_key=bool(spec.key),
        is_line=passage.place == "line",
        is_title=passage.place == "title",
        is_models=passage.place == "model",
        among_models=passage.place != "model" and any(v.specs for v in document.siblings),
        model_fit=passage.model_fit,
        confidence=spec.confidence if document.is_pdf else 1,
        clauses=len(passage.clauses),
        is_alternative=number is not None and "or" in (number.before, number.after),
        side_fits=_side_fits(candidate, asked),
        choice_length=min(len(candidate.value), 5)
        if own is not NO_TERMS and isinstance(candidate.value, str)
        else 5,
    )


def _around(candidate: Candidate) -> str:
    passage = candidate.passage
    said = f"{passage.spec.group or ''} {passage.spec.condition or ''} {candidate.near}"
    return f"{passage.spelt} {fold(said)}"


def _magnitude(value: CellValue) -> float:
    """People choose a column's unit so that its values are neither tiny nor huge."""
    return math.log10(abs(value)) / 2 if value and not isinstance(value, str) else 0


def _in_model_code(candidate: Candidate) -> int:
    """1 if the model's code spells the value, and 2 if its condition, as LM2937-3.3 does 3.3 V."""
    passage = candidate.passage
    if not (figures := figures_in(passage.document.model or "")):
        return 0
    first = (figures_in(part) for part in (passage.spec.condition or "").split(", ")[:2])
    return 2 if any(own and own <= figures for own in first) else int(candidate.value in figures)


def _distinct_found(name: Readings, within: Terms, plain: Terms) -> float:
    """The share found of the terms that set a heading apart from others in its unit."""
    telling = [own for terms in (name.literal, name.free) if (own := terms - plain)]
    return max((len(own & within) / len(own) for own in telling), default=-1)


def _depth(where: str | None) -> float:
    """How far into a PDF a place is. What matters most is said first."""
    number = (where or "").rpartition(" ")[2]
    return math.log(int(number)) if number.isdecimal() else 0


def _choice_terms(candidate: Candidate, column: Column) -> Terms:
    return next((c.terms for c in column.choices if c.text == candidate.value), NO_TERMS)


def _share_by_starts(wanted: Terms, within: Terms, lists: TermLists) -> float:
    starts = {term[:_SAME_START] for term in within}
    found = frozenset(term for term in wanted if term[:_SAME_START] in starts)
    return lists.weight(found) / (lists.weight(wanted) or 1)


def _qualifiers(asked: Terms, lists: TermLists, *surroundings: Terms) -> tuple[int, int, int]:
    """How many of the heading's qualifiers are opposed, met and not spoken of.

    The nearest of the surroundings that speaks of one decides.
    """
    opposed = met = unmet = 0
    for group in _groups_in(asked, lists):
        said = next((found for terms in surroundings if (found := group & terms)), None)
        if not said:
            unmet += 1
        elif said.isdisjoint(asked):
            opposed += 1
        else:
            met += 1
    return opposed, met, unmet


@lru_cache(maxsize=1024)
def _groups_in(asked: Terms, lists: TermLists) -> list[Terms]:
    return [group for group in lists.opposites.values() if group & asked]


def _limit_unasked(asked: Terms, said: Terms, lists: TermLists) -> int:
    """1 for a maximum and 2 for a minimum, under a heading that asks for no limit."""
    if asked & lists.opposites["limit"]:
        return 0
    return 2 if "min" in said else int("max" in said)


def _figures_found(candidate: Candidate, column: Column) -> float:
    """The share of the condition's numbers that are stated; below 0 if only others are."""
    if not column.figures:
        return 0
    spec = candidate.passage.spec
    stated = figures_in(
        f"{spec.key} {spec.group or ''} {spec.condition or ''} {candidate.near}"
    ) - {candidate.value}
    return len(column.figures & stated) / len(column.figures) or (-1 if stated else -0.5)


def _side_fits(candidate: Candidate, asked: Terms) -> int:
    """For an unnamed side of a size: 2 if its rank suits the heading, 1 if its place does."""
    number, named = candidate.number, candidate.passage.document.lists.opposites["side"]
    if not number or not number.sides or candidate.added & named:
        return 0
    sizes = [side.value for side in number.sides]
    at = [side is number for side in number.sides].index(True)
    is_least, is_most = number.value == min(sizes), number.value == max(sizes)
    is_flat = len(sizes) == 3 and 2 * min(sizes) < sorted(sizes)[1]
    if "shorter" in asked:
        return 2 if number.value == sorted(sizes)[-2] else -1
    if "longer" in asked or "length" in asked:
        return -1 if not is_most else 2 if at == 0 or is_flat or "longer" in asked else 1
    if is_least and len(sizes) == 3 and ("thickness" in asked or ("height" in asked and is_flat)):
        return 2 if at == 2 or "thickness" in asked else -1
    is_falling = sizes == sorted(sizes, reverse=True)
    return 1 if is_falling and asked & {("", "width", "height", "")[min(at, 3)]} else -1


def _compare(rows: list[Features], candidates: Sequence[Candidate], column: Column) -> None:
    """Fill in the features that set a candidate against the others."""
    groups = group_of(candidates)
    in_passage: dict[int, dict[int, None]] = {}
    best: dict[int, float] = {}
    for row, candidate, group in zip(rows, candidates, groups, strict=True):
        row.fit = _fit(row)
        best[group] = max(best.get(group, -math.inf), row.fit)
        in_passage.setdefault(id(candidate.passage), {})[group] = None
    leaders = sorted(best, key=lambda group: -best[group])
    top = best[leaders[0]]
    close = [c.value for c, row in zip(candidates, rows, strict=True) if row.fit > top - 0.5]
    asked = column.name.all | column.remark
    extreme = None
    if column.kind in ("number", "count") and not isinstance(close[0], str):
        # The fastest is the shortest time, but the highest speed.
        is_least = "min" in asked or ("fastest" in asked and column.dimension == "time")
        extreme = min(close) if is_least else max(close) if asked & {"max", "fastest"} else None
    elif column.kind == "choice" and "max" in asked:
        extreme = next(c.text for c in reversed(column.choices) if c.text in close)
    passages = Counter(group for found in in_passage.values() for group in found)
    most_direct, best_key = max(r.directness for r in rows), _best_key(candidates[0], column)
    under_key = Counter(
        key for key, _ in {(c.passage.spelt, g) for c, g in zip(candidates, groups, strict=True)}
    )
    least_narrowed = min(row.narrowed for row in rows if row.fit > top - 1)
    seen: dict[float, set[int]] = {}
    for row, candidate, group in zip(rows, candidates, groups, strict=True):
        neighbours = [*in_passage[id(candidate.passage)]]
        rival = next((best[other] for other in leaders if other != group), -1)
        equals = seen.setdefault(round(row.fit, 1), set())
        row.place_in_passage, row.others_in_passage = neighbours.index(group), len(neighbours) - 1
        row.is_extreme = 0 if extreme is None else 1 if candidate.value == extreme else -1
        row.behind_best, row.ahead_of_rivals = top - row.fit, row.fit - rival
        row.agreeing, row.values, row.equals_before = (
            passages[group],
            len(best),
            len(equals - {group}),
        )
        equals.add(group)
        row.less_direct, row.behind_best_key = most_direct - row.directness, best_key - row.in_key
        row.more_narrowed = row.narrowed - least_narrowed
        row.under_same_key = under_key[candidate.passage.spelt] if row.has_key else 0


def _best_key(candidate: Candidate, column: Column) -> float:
    """How much of the heading the document's best key has, even if it gives no candidate."""
    document = candidate.passage.document
    return max(document.lists.share_found(column.name, key) for key in document.keys)


def _fit(row: Features) -> float:
    """A rough score by which candidates are compared. The model learns how far to trust it."""
    found = (
        row.in_key + row.in_key_or_near + row.with_akin + max(row.by_word_starts, row.by_spelling)
    )
    bonus = row.same_attribute + max(row.remark_found, 0) + row.figures_found + row.side_fits
    bonus += row.by_spelling + row.section_asked + (row.in_model_code > 0)
    bonus += (
        row.model_fit + row.rare_found + row.is_absolute + 2 * row.conditions_met - row.is_unusual
    )
    besides = min(row.key_besides, 2) + row.narrowed + row.is_line + row.is_optional
    besides += 2 * (row.is_number and row.directness < 3 and abs(row.magnitude) > 2)
    return found / 2 + (bonus + row.qualifiers_met) * 0.3 - besides * 0.25 - row.opposed
