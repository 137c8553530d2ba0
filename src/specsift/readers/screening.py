"""Whether a page may be a product's, told from its bytes at a fraction of the cost of parsing.

A page let through in vain costs milliseconds and one held back is lost, so doubt lets it through.
"""

import re
from contextlib import suppress
from functools import cache
from html import unescape
from itertools import islice

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words

# One or two are found in any menu.
_LEAST_SIGNS = 3

# These patterns begin with a literal, which the engine seeks many times faster than a choice.
_CLAIMS = (
    # The type in JSON-LD, Microdata and RDFa, and Open Graph's price.
    re.compile(rb"""roduct(?:(?<=["'/:]Product)(?:Group|Model)?["'\\ >]|:price)"""),
    re.compile(rb"""og:(?:price|type["']?\s+content=["']?(?:og:)?product)"""),
    # Data from which scripts build the page.
    re.compile(rb'"(?:sku|gtin1?\d?|spec(?:s|ifications?))\\?": ?[\[{"\\]'),
)
# Keys, values and buttons are short, and a tag or a colon ends them.
_LABEL = re.compile(rb">\s*+([^<>:]{2,90}+)[<:](?:(?<=:)([^<>:]{1,60}+)<)?")
# A cell with text that follows another. Links are a layout's, and small numbers a calendar's.
_ROW = re.compile(
    rb"</(?i:t[dh]|dt)>\s*+<(?i:[td]d)[^<>]*+>\s*+"
    rb"(?:<(?![/aA])[^<>]*+>\s*+){0,6}+(?!&nbsp;|\d\d?<)[^<]"
)
_DECLARED = re.compile(rb"""charset\s*=\s*["']?([\w-]+)""")
_PRICE = re.compile(r"[$€£¥₽₹] ?\d|\d ?[€₽]")


def may_be_product(content: bytes, charset: str | None = None, *, words: Words) -> bool:
    """Whether it has a product's markup or buy button, or several keys, measures and rows.

    `charset` is what HTTP declared, if anything.
    """
    if any(claim.search(content) for claim in _CLAIMS):
        return True
    rows = len(list(islice(_ROW.finditer(content), _LEAST_SIGNS)))
    if rows == _LEAST_SIGNS or (text := _short_texts(content, charset)) is None:
        return True
    labels = set(map(fold_key, text.replace("：", "\0").split("\0")))
    if not labels.isdisjoint(_buy_buttons(words)):
        return True
    known = len(labels & words.known_keys) + bool(labels & words.spec_headings)
    return (
        rows + known + len(_measure(words).findall(text)) + 2 * bool(_PRICE.search(text))
        >= _LEAST_SIGNS
    )


def _short_texts(content: bytes, charset: str | None) -> str | None:
    """The page's short texts in lower case, parted by NUL; None if their encoding is in doubt."""
    if b"\0" in content[:100] or b"\x1b" in content:  # UTF-16 and ISO-2022 are no kin of ASCII
        return None
    texts = b"\0".join(map(b"\0".join, set(_LABEL.findall(content))))
    with suppress(UnicodeError):
        return unescape(texts.decode()).lower()
    declared = _DECLARED.search(content)
    with suppress(ValueError, LookupError):
        return unescape(texts.decode(charset or (declared[1].decode() if declared else ""))).lower()
    return None


@cache
def _buy_buttons(words: Words) -> frozenset[str]:
    return frozenset(map(fold_key, words.table("stock", "stock")["buy"]))


@cache
def _measure(words: Words) -> re.Pattern[str]:
    units = "|".join(map(re.escape, words.table("screening", "signs")["units"]))
    return re.compile(rf"\d\s?(?:{units})(?![^\W\d])")
