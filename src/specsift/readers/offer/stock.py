"""Whether the main product can be bought."""

from specsift.knowledge.words import phrases
from specsift.readers.offer.vicinity import Vicinity
from specsift.records import Availability

# Each state before those whose phrases it contains: "not in stock" before "in stock".
_STATES: tuple[Availability, ...] = ("OutOfStock", "PreOrder", "InStock")
# A notice among the choices of size or colour, or in a link, is about something else.
_CHOICES = "label, option, [role=option], [role=listbox], [role=radio], a[href*='/']"


def read_availability(vicinity: Vicinity, declared: Availability | None) -> Availability | None:
    """What markup `declared`, or else what the nearest notice or buy button says."""
    if declared in ("InStock", "PreOrder"):
        return declared
    notice = _nearest_notice(vicinity)
    if declared:
        return "InStock" if notice == "InStock" and vicinity.buy_button is not None else declared
    if notice in (None, "OutOfStock") and vicinity.buy_button is not None:
        return "InStock"
    return notice


def _nearest_notice(vicinity: Vicinity) -> Availability | None:
    outline = vicinity.outline
    states = [(state, phrases("offer", "stock", state)) for state in _STATES]
    any_state = phrases("offer", "stock", *_STATES)
    for cell, words in vicinity.notices:
        if (
            any_state.among(words)
            and not phrases("offer", "stock", "hedges").among(words)
            and not vicinity.is_hidden(cell)
            and outline.elements[outline.owners[cell]].closest(_CHOICES) is None
        ):
            return next(state for state, wording in states if wording.among(words))
    return None
