"""The plain forms in which texts are compared, from the one that keeps most to the least.

| function | "Größe (Art.-Nr.):" | used for |
| --- | --- | --- |
| `fold_key` | "grösse" | whole labels, which catalogues and wrappers also store in this form |
| `words_of`, `packed` | "größe art nr" | word lists, in which accents tell words apart |
| `folded_words`, `folded_packed` | "grosse art nr" | the terminology, names and dates |
"""

import re
import unicodedata

# From Thai upwards, scripts do not set words off by spaces.
UNSPACED_FROM = "\u0e00"
# Colons, bullets, dashes, quotes, and the invisible direction marks that shops put around labels.
_EDGES = (
    " :;,.!?*=|/_-'\"<>«»“”„¿¡·•…®™►▶■□●○◆◇★☆※✓✔【】「」・、。؟،"
    "\uff1a\uff1b\uff0c\uff01\uff1f\uff0a\u2013\u2014\u200b\u200e\u200f\ufeff"
)
_OPENERS = {")": "(", "]": "[", "\uff09": "\uff08"}
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# ASCII is split three times faster by turning its marks into spaces than by `_WORD`.
_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_MARKS_TO_SPACES = bytes.maketrans(_MARKS, b" " * len(_MARKS))
# Bars and line ends separate the entries of a pack's file.
_PUNCTUATION = _MARKS.translate(None, b"|\n")
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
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


def fold_key(text: str) -> str:
    """The form under which a label is listed: "Net  Weight (kg):" is "net weight".

    Case, surrounding punctuation and a trailing bracketed unit or remark are dropped. A label
    that is bracketed as a whole keeps its content.
    """
    text = " ".join(text.casefold().split()).strip(_EDGES)
    if not text.isascii():
        text = _one_spelling(text)
    if opener := _OPENERS.get(text[-1:]):
        start = text.rfind(opener)
        if start >= 0:
            text = (text[:start] if start else text[1:-1]).strip(_EDGES)
    return text


def fold_keys(labels: list[str]) -> list[str]:
    """As `fold_key` and much faster, for labels without closing brackets or doubled spaces."""
    lines = _one_spelling("\n".join(labels).casefold()).split("\n")
    return [line.strip(_EDGES) for line in lines]


def words_of(text: str) -> list[str]:
    """The words and numbers of a text, in lower case."""
    if text.isascii():
        return text.encode().lower().translate(_MARKS_TO_SPACES).decode().split()
    return _WORD.findall(text.lower())


def packed(text: str) -> str:
    """`words_of` without spaces: a text without case, spacing or punctuation."""
    if text.isascii():
        return text.encode().lower().translate(None, _MARKS).decode()
    return "".join(words_of(text))


def name_parts(name: str) -> list[str]:
    """The lower-case words of a programmer's name, such as `oldPrice` or `price--old`."""
    return " ".join(_HUMP.findall(name)).lower().split()


def fold(text: str) -> str:
    """A text without case or accents, and with spaces for its punctuation.

    Bars and line ends are kept, so that a whole file of a pack can be folded in one call.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("™", "")).casefold()
        for letter, simple in _LETTERS:
            if letter in text:
                text = text.replace(letter, simple)
        text = _SIGNS.sub(" ", _UNSEEN.sub("", text))
    plain = text.replace("#", " nr ").encode(errors="ignore").lower()
    return plain.translate(_PUNCTUATION_TO_SPACES).decode()


def folded_words(text: str) -> list[str]:
    """The words of one key or name, without case or accents."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    return fold(text).replace("|", " ").split()


def folded_packed(text: str) -> str:
    """`folded_words` without spaces, so that "Art.-Nr." equals "ArtNr"."""
    return "".join(folded_words(text))


def _one_spelling(text: str) -> str:
    # Casefolding alone leaves Turkish capitals apart from their small letters. Russian io
    # and the typographic apostrophe are each written in two ways.
    text = text.replace("i\u0307", "i").replace("\u0131", "i")
    return text.replace("\u0451", "\u0435").replace("\u2019", "'")
