"""The notices of stock and the buy buttons that a page shows."""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import islice

from msgspec import Struct

from specsift.document import LINE, Outline
from specsift.knowledge.folding import name_parts, packed
from specsift.knowledge.words import Words
from specsift.normalize.stock import (
    BACKORDER,
    IN_STOCK,
    MAX_NOTICE,
    OUT_OF_STOCK,
    UNKNOWN,
    Stock,
    has_only_stock_words,
    keywords_of,
    mentions_stock,
    parse_stock,
    parse_stock_cell,
)
from specsift.readers.offer.vicinity import Vicinity

# A notice among the choices of size or colour, or in a link, is about something else.
_CHOICES = "label, option, [role=option], [role=listbox], [role=radio], a[href*='/']"
_DISABLED = "[disabled], .disabled, [aria-disabled=true]"
_STOCK_CLASSES = frozenset(("stock", "availability"))
# A longer text is a sentence that mentions buying, and no button.
_MAX_BUTTON = 60
# Only a notice within this many cells of the name overrules markup that offers the product.
_BESIDE = 15
# A notice that tags cut up, as in "Only <b>0</b> left in stock", has at most this many cells.
_MAX_PARTS = 4
# "Out of stock" yields to an offer to order ahead that follows within this many cells.
_ORDER_REACH = 5
# A buy box ends within this many elements of the name.
_MAX_ELEMENTS = 600
_NAMING = "class", "id", "name", "src", "action"


class ShownStock(Struct, frozen=True):
    """What a page shows of its stock: the nearest `notice`, and the cell of a live buy button.

    `place` is the notice's cell. `dead_button` is "hidden" or "disabled", if it has such a one.
    """

    notice: Stock = UNKNOWN
    button: int | None = None
    place: int = 0
    dead_button: str | None = None


def doubts_stock(vicinity: Vicinity) -> bool:
    """Whether a notice just after the name says that there is none."""
    beside = range(vicinity.anchor, min(vicinity.anchor + _BESIDE, vicinity.end))
    texts, words = vicinity.outline.texts, vicinity.words
    short = (cell for cell in beside if len(texts[cell].strip()) <= MAX_NOTICE)
    telling = (cell for cell in short if mentions_stock(texts[cell], words=words))
    return any(_notice(vicinity, cell) in (OUT_OF_STOCK, BACKORDER) for cell in telling)


def find_stock(vicinity: Vicinity) -> ShownStock:
    """The nearest buy button that is neither hidden nor disabled, and any notice before it."""
    outline, notice, place, dead = vicinity.outline, UNKNOWN, 0, None
    for cell in vicinity.cells():
        text = outline.texts[cell].strip()
        if not 1 < len(text) <= MAX_NOTICE or not _is_telling(text, vicinity.words):
            continue
        if _is_button(text, vicinity.words):
            element = outline.elements[outline.owners[cell]]
            if vicinity.is_hidden(cell):
                dead = dead or "hidden"
            elif element.closest(_DISABLED) is None:
                return ShownStock(notice, cell, place)
            else:
                dead = "disabled"
        elif not notice.availability:
            notice, place = _notice(vicinity, cell), cell
        elif notice == OUT_OF_STOCK and 0 < cell - place <= _ORDER_REACH:
            later = _notice(vicinity, cell)
            notice = later if later.availability == "PreOrder" else notice
    return ShownStock(notice, None, place, dead)


def has_buy_control(vicinity: Vicinity) -> bool:
    """Whether a live control near the name is a buy button by its value, picture or class."""
    outline, words = vicinity.outline, vicinity.words
    first, last = (
        bisect_left(outline.starts, cell) for cell in (vicinity.anchor, vicinity.end + 1)
    )
    names = words.terms("stock", "stock", "controls")
    for number in range(first, min(last, first + _MAX_ELEMENTS)):
        if outline.tags[number] not in ("input", "button", "form", "img"):
            continue
        element = outline.elements[number]
        if element.attr("type") == "hidden":
            continue
        label = element.attr("value") or element.attr("alt") or element.attr("aria-label") or ""
        named = packed(" ".join(filter(None, map(element.attr, _NAMING))))
        is_button = _is_button(label, words) or any(map(named.__contains__, names))
        if is_button and element.closest(_DISABLED) is None:
            around = map(vicinity.style, outline.ancestry(number))
            return not any("elsewhere" in style for style in islice(around, _MAX_PARTS))
    return False


def _notice(vicinity: Vicinity, cell: int) -> Stock:
    """What a visible cell says of the product's stock, with the cells that complete it."""
    outline = vicinity.outline
    text = outline.texts[cell].strip()
    if len(text) > MAX_NOTICE or not _is_telling(text, vicinity.words):
        return UNKNOWN
    element = outline.elements[outline.owners[cell]]
    if element.closest(_CHOICES) is not None or vicinity.is_hidden(cell):
        return UNKNOWN
    labelled = not _STOCK_CLASSES.isdisjoint(name_parts(element.attr("class") or ""))
    stock = parse_stock(text, labelled, words=vicinity.words)
    if stock not in (IN_STOCK, UNKNOWN):
        return stock
    if (answer := _answer(vicinity, cell)).availability:
        return answer
    parts = [
        c for c in range(*_line(outline, cell, vicinity.words)) if _completes(vicinity, c, cell)
    ]
    whole = parse_stock(
        " ".join(w for c in parts for w in outline.texts[c].split()), labelled, words=vicinity.words
    )
    # What follows may be another remark, so it can change the notice but not cancel it.
    return stock if whole == UNKNOWN and parts[0] == cell else whole


def _completes(vicinity: Vicinity, other: int, cell: int) -> bool:
    """Whether another cell of its line belongs to a notice, and is no badge beside it."""
    outline = vicinity.outline
    is_sentence = vicinity.holder(cell, other) in (outline.owners[cell], outline.owners[other])
    belongs = is_sentence or has_only_stock_words(outline.texts[other], vicinity.words)
    return belongs and not vicinity.is_hidden(other)


def _answer(vicinity: Vicinity, cell: int) -> Stock:
    """What the next cell says, if this one is only a label: "In stock:", then "No" or "0"."""
    outline = vicinity.outline
    label, after = outline.texts[cell].strip(), cell + 1
    if after == len(outline.texts) or label not in vicinity.words.phrases(
        "spreadsheets", "fields", "availability"
    ):
        return UNKNOWN
    holder = vicinity.holder(cell, after)
    is_pair = outline.ends[holder] - outline.starts[holder] == 2 and outline.tags[holder] == "tr"
    is_label = (
        is_pair or label.endswith((":", "：", "?")) or outline.tags[outline.owners[cell]] == "dt"
    )
    if not is_label or vicinity.is_hidden(after):
        return UNKNOWN
    return parse_stock_cell(outline.texts[after].strip(), vicinity.words)


def _line(outline: Outline, cell: int, words: Words) -> tuple[int, int]:
    """The cells of the largest element around a cell that is one short line without a button."""
    start, end = cell, cell + 1
    for element in outline.ancestry(outline.owners[cell]):
        first, last = outline.starts[element], outline.ends[element]
        if last - first > _MAX_PARTS or max(outline.gaps[first + 1 : last], default=0) >= LINE:
            break
        texts = [text.strip() for text in outline.texts[first:last]]
        if sum(map(len, texts)) > MAX_NOTICE or any(_is_button(each, words) for each in texts):
            break
        start, end = first, last
        if element == outline.owners[cell] and last - first > 1:  # the sentence's own element
            break
    return start, end


@lru_cache(maxsize=4096)
def _is_telling(text: str, words: Words) -> bool:
    """Whether a text may speak of stock or buying. A site's pages share most of their texts."""
    return mentions_stock(text, _button_words(words), words=words)


@cache
def _button_words(words: Words) -> frozenset[str]:
    return keywords_of(words.table("stock", "stock")["buy"])


def _is_button(text: str, words: Words) -> bool:
    return len(text) <= _MAX_BUTTON and words.phrases("stock", "stock", "buy").within(text)
