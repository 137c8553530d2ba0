"""Whether the product can be bought."""

from functools import lru_cache

from specsift.knowledge.words import phrases, words_of
from specsift.readers.offer.scene import Scene
from specsift.records import Availability

# A notice of stock is a few words, and no part of a paragraph.
_SHORTEST, _LONGEST = 2, 70
# Notices further from the name than this many cells are of something else.
_REACH = 130
_SIGNALS = "OutOfStock", "PreOrder", "InStock", "buy"


def find_availability(scene: Scene) -> Availability | None:
    """What the first notice or button by the name says, weighed against the markup."""
    claimed = scene.claim.availability
    signals = shown_signals(scene, until=("InStock", "buy") if claimed != "PreOrder" else ())
    for_sale = "InStock" in signals or "buy" in signals
    if claimed == "OutOfStock":
        return "InStock" if for_sale and "OutOfStock" not in signals else claimed
    if "OutOfStock" in signals and not for_sale:
        return "OutOfStock"
    if claimed is None and signals[:1] == ["OutOfStock"] and "InStock" not in signals:
        return "OutOfStock"
    if "PreOrder" in signals:
        return "PreOrder"
    return claimed or ("InStock" if for_sale else None)


def shown_signals(scene: Scene, until: tuple[str, ...]) -> list[str]:
    """The notices and buy buttons that are shown near the name, up to one of the kinds `until`."""
    signals = []
    for cell, text in scene.nearby[:_REACH]:
        if _SHORTEST <= len(text) <= _LONGEST and (signal := _signal(text)):
            if scene.is_elsewhere(cell) or scene.is_hidden(cell) or _is_disabled(scene, cell, signal):
                continue
            signals.append(signal)
            if signal in until:
                break
    return signals


@lru_cache(maxsize=4096)
def _signal(text: str) -> str | None:
    words = words_of(text)
    for signal in _SIGNALS:
        if phrases("offer", "stock", signal).among(words):
            return None if phrases("offer", "stock", "hedges").among(words) else signal
    return None


def _is_disabled(scene: Scene, cell: int, signal: str) -> bool:
    """A greyed-out button sells nothing, and a sold-out choice speaks for one size only."""
    element = scene.outline.elements[scene.outline.owners[cell]]
    return element.closest("[disabled], .disabled" if signal == "buy" else "label, [role=option]") is not None
