"""Which of a record's links leads to its product."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from specsift.document import Outline
from specsift.document.regions import target_of
from specsift.knowledge.conventions import convention
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.readers.listings.styles import style_of

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
# What each sign adds to an address. Picture and name both link to the product, as a rule.
_PICTURED, _TITLED, _REPEATED, _FIRST = 2.0, 2.0, 0.7, 0.3
_SHARED, _DEED = -4.0, -3.0
# A link's text counts for more up to this length, where it is worth as much as a picture.
_FULL_TEXT = 30
# The product's link is among a record's first, whatever swatches and features follow.
_MAX_TARGETS = 12
_NUMBERED = re.compile(r"\d+")


class ProductLink(Struct, frozen=True):
    """A record's links to its product: the address of each, by its element's number."""

    hrefs: dict[int, str]

    @property
    def address(self) -> str:
        """The first link's address."""
        return next(iter(self.hrefs.values()))

    def anchor_around(self, excerpt: Outline, element: int) -> int:
        """The link that holds this element or lies in it, or else the first."""
        around = set(excerpt.ancestry(element))
        near = (a for a in self.hrefs if a in around or element in excerpt.ancestry(a))
        return next(near, next(iter(self.hrefs)))


def choose_links(excerpts: Sequence[Outline], words: Words) -> list[ProductLink | None]:
    """Each record's link. One that most records share is to a brand or the terms of delivery."""
    targets = [_targets(excerpt, words) for excerpt in excerpts]
    counts = Counter(address for found in targets for address in found)
    return [
        _best(excerpt, found, counts, words) if found else None
        for excerpt, found in zip(excerpts, targets, strict=True)
    ]


def form_of(address: str) -> tuple[str, int, str]:
    """What the addresses of one site's products tend to share: host, depth and first parameter."""
    path, _, query = address.partition("#")[0].partition("?")
    host, _, path = path.partition("//")[2].partition("/") if "//" in path else ("", "", path)
    return host, path.strip("/").count("/"), _NUMBERED.sub("", query.partition("=")[0])


def leads_to_product(address: str, words: Words) -> bool:
    """Whether an address is not a category's, a brand's or a story's, as far as it says."""
    ending = address.partition("?")[0].rpartition(".")[2].lower()
    if ending in convention("addresses", "files"):
        return False
    path = address.partition("//")[2].partition("/")[2] if "//" in address else address
    folders = [words_of(part) for part in re.split(r"[/?=&]", path)[:-1]]
    said = [word for folder in folders if len(folder) <= 2 for word in folder]
    others = words.terms("listings", "links", "categories") | words.terms(
        "listings", "links", "stories"
    )
    products = words.terms("listings", "links", "products")
    return next((w in products for w in reversed(said) if w in others or w in products), True)


def is_picture(address: str, words: Words) -> bool:
    """Whether an address ends as a picture's does."""
    ending = address.partition("?")[0].rpartition(".")[2]
    return ending.lower() in words.terms("listings", "links", "pictures")


def _targets(excerpt: Outline, words: Words) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for element, tag in enumerate(excerpt.tags):
        if (
            tag == "a"
            and (href := target_of(excerpt.elements[element]))
            and not is_picture(href, words)
        ):
            found[href.partition("#")[0] or href][element] = href
    return found


def _best(
    excerpt: Outline, found: dict[str, dict[int, str]], counts: Counter[str], words: Words
) -> ProductLink:
    if len(found) == 1:
        return ProductLink(*found.values())
    first = next(iter(found))

    def score(address: str) -> float:
        anchors = found[address]
        longest = max(_length(excerpt, anchor) for anchor in anchors)
        return (
            _PICTURED * any(excerpt.elements[anchor].select_one("img") for anchor in anchors)
            + _TITLED * any(_is_title(excerpt, anchor, words) for anchor in anchors)
            + _PICTURED * min(longest / _FULL_TEXT, 1)
            + _REPEATED * (len(anchors) > 1)
            + _FIRST * (address == first)
            + _SHARED * (1 - 1 / counts[address])
            + _DEED * (not words.terms("listings", "links", "deeds").isdisjoint(words_of(address)))
        )

    return ProductLink(found[max(islice(found, _MAX_TARGETS), key=score)])


def _length(excerpt: Outline, element: int) -> int:
    cells = excerpt.texts[excerpt.starts[element] : excerpt.ends[element]]
    return sum(len(text.strip()) for text in cells)


def _is_title(excerpt: Outline, anchor: int, words: Words) -> bool:
    near = [e for e in (anchor, excerpt.parents[anchor]) if e]
    if anchor + 1 < len(excerpt.tags) and excerpt.parents[anchor + 1] == anchor:
        near.append(anchor + 1)
    styles = [style_of(excerpt.elements[element], words) for element in near]
    named = any(excerpt.tags[e] in HEADINGS for e in near) or any("name" in s for s in styles)
    return named and "detail" not in styles[0]
