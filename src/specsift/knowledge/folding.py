"""The plain form in which keys meet a terminology: no case, accents or punctuation.

Unlike `pool.fold_key`, which keeps a label legible, this folds a whole file in a few calls.
"""

import re
import unicodedata

# From Thai upwards, scripts do not set words off by spaces.
UNSPACED_FROM = "\u0e00"
# Bars and line ends stay, since they separate the entries of a file.
_PUNCTUATION = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) not in "|\n")
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
# Accents, Arabic and Hebrew vowel points, soft hyphens and invisible marks. The breve of Cyrillic
# short i makes a letter of its own.
_UNSEEN = re.compile(
    "[\u0300-\u036f\xad\u0591-\u05c7\u0640\u064b-\u0655\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]"
)
_SIGNS = re.compile("[\x80-\xbf\xd7\xf7\u060c\u061f\u2000-\u2bff\u3000-\u3004\u3008-\u301f\u30fb]")
_LETTERS = (
    *(("\u0438\u0306", "\u0439"), ("ł", "l"), ("ø", "o"), ("đ", "d")),
    *(("ı", "i"), ("æ", "ae"), ("œ", "oe")),
)


def fold(text: str) -> str:
    """The words of a text, set off by one or more spaces. Bars and line ends are kept."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("™", "")).casefold()
        for letter, simple in _LETTERS:
            if letter in text:
                text = text.replace(letter, simple)
        text = _SIGNS.sub(" ", _UNSEEN.sub("", text))
    plain = text.replace("#", " nr ").encode(errors="ignore").lower()
    return plain.translate(_TO_SPACES).decode()


def folded_words(text: str) -> list[str]:
    """The folded words of one key or name."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    return fold(text).replace("|", " ").split()
