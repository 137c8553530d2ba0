"""A key and a value as they go into the record: the page's words, less the list's punctuation."""

import re

from specsift.document import tidy
from specsift.knowledge.words import Words

_BULLET = r"[\u2013\u2014•·▪■●◆◇►▶➤→✓✔✅*※|]"
_KEY_START = re.compile(
    rf"(?:(?:{_BULLET}|[)\]）】]|-(?!\d)|\d{{1,2}}[.)](?= )|[a-z]\.(?=[\u3040-\u9fff])) ?)+"
)
_KEY_END = " :\uff1a=\u2013\u2014*†\u2026-"
_VALUE_START = re.compile(
    r"(?:[:\uff1a=]\s?|[\u2013\u2014-] (?=\D|[^\n]* [x\u00d7] ))(?=.)", re.DOTALL
)
_VALUE_END = " \n,;|•\uff1b\uff0c\uff5c"
# Longer than any title of a column of values.
_LONGEST_TITLE = 16
_SYMBOLS = {
    **dict.fromkeys("✓ ✔ ✔️ ✅ ☑ ☑️ √".split(), "yes"),
    **dict.fromkeys("✗ ✘ ✕ ✖ ✖️ ❌ ☒ \u00d7".split(), "no"),
    # A dash is how a table leaves a value out.
    **dict.fromkeys("- -- --- \u2013 \u2014 \u2212 : /".split(), ""),
}


def clean_key(text: str) -> str:
    """`text` on one line, without bullet, separator or footnote star."""
    text = " ".join(text.split())
    if bullet := _KEY_START.match(text):
        text = text[bullet.end() :]
    text = text.rstrip(_KEY_END)
    return text.rstrip(". ") if text.endswith("..") else text.removesuffix(" ?")


def clean_value(text: str) -> str:
    """`text` without what parts it from its key and from the next pair; a tick is `yes`."""
    text = tidy(text)
    if separator := _VALUE_START.match(text):
        text = text[separator.end() :]
    text = text.rstrip(_VALUE_END).removesuffix(" -").removesuffix(" /")
    if len(text) > 2 and text[-1] == "*" and text.count("*") == len(text) - len(text.rstrip("*")):
        text = text.rstrip("* ")
    return _SYMBOLS.get(text, text)


def is_column_heading(key: str, value: str, words: Words) -> bool:
    """Whether a pair is only the titles of a table's columns, as in `Feature | Value`."""
    if len(value) > _LONGEST_TITLE or value[:1].isdigit():
        return False
    return value in words.phrases("sheets", "columns", "value") and (
        key in words.phrases("sheets", "columns", "key")
        or key in words.phrases("sheets", "columns", "model")
    )
