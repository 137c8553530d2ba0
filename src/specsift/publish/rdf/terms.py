"""What a graph is made of here, and the names in it.

A term is written with its prefix, as in `gr:name`. Those under the user's base begin with a colon.
"""

import re
from functools import lru_cache
from hashlib import blake2s

from specsift.sources.http.addresses import without_credentials

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "gr": "http://purl.org/goodrelations/v1#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "sift": "urn:specsift:",
}

#: The kinds of object other than a datatype's term: a term, a whole IRI and a string.
TERM, IRI, TEXT = "term", "iri", "text"
TYPE = "rdf:type"

#: A property, an object and the object's kind. There are millions, so they stay bare tuples.
Statement = tuple[str, str, str]
#: A subject, which is a term, with what is said of it.
Node = tuple[str, list[Statement]]

# The letters that Turtle and all XML parsers accept in a name; those follow XML's fourth edition.
_LETTERS = (
    "A-Za-z_À-ÖØ-öø-\u0131\u0134-\u013e\u0141-\u0148\u014a-\u017e\u01fa-\u0217\u0388-\u038a"
    "\u038e-\u03a1\u03a3-\u03ce\u0401-\u040c\u040e-\u044f\u0451-\u045c\u05d0-\u05ea\u0621-\u063a"
    "\u0641-\u064a\u0e01-\u0e2e\u1ea0-\u1ef9\u3041-\u3094\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3"
)
_UNFIT = re.compile(f"[^{_LETTERS}0-9]")
_PUNCTUATION = re.compile(r"[\s()\[\]{}（）/\\.,;!?'\"‘’“”„‐–—-]+")
_WORD = re.compile(r"[^\W_]+")
_STEPS = re.compile(r"[>›»]| / ")
_WEB_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d+)?(?![^/?#])", re.IGNORECASE | re.ASCII)
_UNFIT_IN_ADDRESS = re.compile(r"[^\w/?:@!$&'()*+,;=.~%-]|%(?![0-9a-fA-F]{2})", re.ASCII)
# Longer names are sentences, and a digest tells them apart as well.
_MAX_NAME = 80


class Namespaces:
    """The usual `prefixes`, with the empty one for a base."""

    def __init__(self, base: str) -> None:
        self.prefixes = {"": base, **PREFIXES}

    def iri(self, term: str) -> str:
        """A term in full."""
        prefix, _, name = term.partition(":")
        return self.prefixes[prefix] + name


@lru_cache(maxsize=8192)
def safe_name(text: str) -> str:
    """A text as a name that every syntax allows after a prefix. Most names stay as they are."""
    name = _UNFIT.sub(lambda unfit: f"u{ord(unfit[0]):04x}", "_".join(text.split()))
    if not name or name[0].isdigit():
        name = f"_{name}"
    if len(name) > _MAX_NAME:
        tail = f"_{digest(text)}"
        name = name[: _MAX_NAME - len(tail)] + tail
    return name


def property_name(label: str) -> str:
    """A property's name from a user's words: "Refresh Rate (Hz)" is `Refresh_Rate_Hz`."""
    return safe_name(_PUNCTUATION.sub(" ", label).strip() or label)


def last_step(category: str) -> str:
    """A breadcrumb trail's last step."""
    return next((step for step in map(str.strip, reversed(_STEPS.split(category))) if step), "")


@lru_cache(maxsize=8192)
def class_name(label: str) -> str:
    """A class's name: "gaming laptops" is `GamingLaptops`."""
    return safe_name("".join(word[0].upper() + word[1:] for word in _WORD.findall(label)))


@lru_cache(maxsize=8192)
def value_name(text: str) -> str:
    """A name for a value, which its case and spacing do not change. "A+" is not "A"."""
    folded = " ".join(text.lower().split())
    if folded.isascii() and folded.replace(" ", "").isalnum() and len(folded) <= _MAX_NAME:
        return folded.replace(" ", "-")
    words = "-".join(word for word in _WORD.findall(folded) if word.isascii())
    return f"{words[: _MAX_NAME // 2]}_{digest(folded)}"


def digest(*texts: str | None) -> str:
    """Sixteen digits that stand for these texts in every export."""
    joined = "\0".join(text or "" for text in texts)
    return blake2s(joined.encode(errors="replace"), digest_size=8).hexdigest()


def web_address(text: str | None) -> str | None:
    """A page's or picture's address as an IRI; None if it is relative or not on the web."""
    text = text and without_credentials(text)
    if not text or not (site := _WEB_ADDRESS.match(text)):
        return None
    parts = text[site.end() :].split("#", 1)
    return site[0] + "#".join(_UNFIT_IN_ADDRESS.sub(_percent_encoded, part) for part in parts)


def _percent_encoded(unfit: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in unfit[0].encode(errors="replace"))
