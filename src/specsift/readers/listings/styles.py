"""What an element's class names say that it is."""

from functools import cache, lru_cache

from specsift.document import Element, hidden
from specsift.knowledge.folding import name_parts
from specsift.knowledge.words import Words


def style_of(element: Element, words: Words) -> frozenset[str]:
    """The lists of the `styles` vocabulary that an element's names hit."""
    attr = element.attr
    other = attr("itemprop") or attr("data-testid") or attr("data-test") or attr("id")
    style = kinds_in(attr("class") or "", words)
    return style | kinds_in(other, words) if other else style


def is_hidden(element: Element) -> bool:
    """Whether a browser with scripts shows the element on no screen."""
    return element.tag == "noscript" or hidden.is_hidden(element)


@lru_cache(maxsize=8192)
def kinds_in(names: str, words: Words) -> frozenset[str]:
    """The lists of the `styles` vocabulary that some programmer's names hit."""
    kinds, found = _kinds(words), set[str]()
    for name in names.split():
        for part in name_parts(name):
            if "states" in (hit := kinds.get(part, ())):
                break
            found.update(hit)
    return frozenset(found)


@cache
def _kinds(words: Words) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for kind, names in words.table("listings", "styles").items():
        for word in names:
            kinds.setdefault(word, []).append(kind)
    return kinds
