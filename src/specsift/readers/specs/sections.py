"""The heading that each pair stands under."""

from specsift.document import LINE
from specsift.normalize import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.separators import NONE
from specsift.tables.wording import clean_key, is_column_heading

# Headings are shorter than this, and than the notes that may stand between them and the rows.
_LONGEST_HEADING = 60
# A heading may be followed by column titles, an empty row or a note before its first pair.
_LOOK_BACK = 5
# Only so brief a text is taken for a heading when no tag or known word says that it is one.
_PLAIN_WORDS = 4


def sections(phrases: PagePhrases, pairs: list[Pair]) -> list[str | None]:
    """For each pair, the nearest heading before it whose part of the page it lies in."""
    groups: list[str | None] = []
    headings: list[tuple[str, int]] = []  # Those still open, each with where its part ends.
    done = 0
    for pair in pairs:
        if pair.start > done and (heading := _heading(phrases, done, pair)):
            text, at = heading
            end = _part_end(phrases, at, pair)
            headings = [entry for entry in headings if entry[1] > end] + [(text, end)]
        while headings and headings[-1][1] < pair.end:
            headings.pop()
        groups.append(headings[-1][0] if headings else None)
        done = pair.end
    return groups


def _part_end(phrases: PagePhrases, heading: int, pair: Pair) -> int:
    """The end of the element that holds both a heading and its first pair."""
    strongest = min(range(heading + 1, pair.start + 1), key=phrases.level.item)
    outline, parent = phrases.outline, phrases.parent.item(strongest)
    if outline.tags[parent] == "tr":  # In a cell beside its pairs, it holds for the rows below.
        parent = outline.parents[parent]
    return phrases.extent(parent)[1]


def _heading(phrases: PagePhrases, done: int, pair: Pair) -> tuple[str, int] | None:
    """The heading among the phrases from `done` up to the pair, and its place."""
    for at in range(pair.start - 1, max(done, pair.start - _LOOK_BACK) - 1, -1):
        text, inside = clean_key(phrases.text(at, at + 1)), phrases.inside[:, at].tolist()
        traits = lexicon.describe(text[:_LONGEST_HEADING], phrases.words)
        if inside[ph.IN_TITLE] or traits[lexicon.NON_SPEC_HEADING]:
            return None
        if not 1 < len(text) <= _LONGEST_HEADING or traits[lexicon.NON_SPEC]:
            continue
        if inside[ph.IN_HEADING] or inside[ph.IN_SUBHEADING]:
            if not _repeats_title(phrases, text):
                return text, at
        elif at > done and is_column_heading(phrases.text(at - 1, at), text, phrases.words):
            continue
        elif traits[lexicon.SPEC_HEADING] or (
            at == pair.start - 1 and _stands_over(phrases, at, text, pair)
        ):
            return text, at
    return None


def _repeats_title(phrases: PagePhrases, text: str) -> bool:
    return not lexicon.reads_as_key(text, phrases.words) and text in phrases.title


def _stands_over(phrases: PagePhrases, at: int, text: str, pair: Pair) -> bool:
    """Whether a plain text is set apart from the pair below it, as a heading is."""
    inside, kinds, depths = phrases.inside[:, at], phrases.kinds, phrases.depths
    whole = phrases.level[at] <= phrases.level[at + 1] and phrases.separator[at] == NONE
    worded = text[0].isalpha() and not text[0].islower() and text[-1] not in ".!?"
    if not whole or not worded or phrases.gap[at] < LINE or any(map(str.isdigit, text)):
        return False
    colon = phrases.separator[at + 1] != NONE
    if colon and phrases.right[pair.middle] < 0:  # It announces the lines below.
        return True
    owner, key = phrases.owner[at], phrases.owner[pair.start]
    elements = phrases.outline.elements
    like_key = (
        kinds[owner] == kinds[key]
        and depths[owner] == depths[key]
        and elements[owner].attr("class") == elements[key].attr("class")
        and elements[owner].attr("colspan") is None
        and phrases.parent[at + 1] != phrases.parent[pair.middle]
    )
    # Marked up like the key, it is a row that has no value, unless it is bold.
    if like_key:
        return bool(inside[ph.IN_BOLD] and not colon)
    brief = len(text.split()) <= _PLAIN_WORDS and not inside[ph.IN_LINK]
    return brief or lexicon.reads_as_key(text, phrases.words)
