"""Whether the main product can be bought, judged from markup, notices and buttons together."""

from specsift.normalize.stock import BACKORDER, IN_STOCK, OUT_OF_STOCK, PREORDER, UNKNOWN, Stock
from specsift.readers.offer.judges import judges
from specsift.readers.offer.stock import doubts_stock, find_stock, has_buy_control
from specsift.readers.offer.subject import Subject
from specsift.scoring.choice import Candidate, Choice, if_likely

_NAMES = {IN_STOCK: "in", OUT_OF_STOCK: "out", PREORDER: "ahead", BACKORDER: "back", UNKNOWN: "no"}
# A notice further from the name than this share of the vicinity is often about something else.
_FAR = 0.4
# Below this chance, nothing is said of the stock.
_LIKELY = 0.45


def read_stock(subject: Subject, is_priced: bool) -> Choice[Stock] | None:
    """The likeliest of the states that something on the page speaks for."""
    claim = subject.claim
    if claim.is_verbatim and claim.availability:
        return Choice(Stock(claim.availability, claim.backorder), 1.0)
    return if_likely(judges()["stock"].choose(stock_candidates(subject, is_priced)), _LIKELY)


def stock_candidates(subject: Subject, is_priced: bool) -> list[Candidate[Stock]]:
    """Each state that markup, a notice or a button gives, with what all three say."""
    vicinity, declared = (
        subject.vicinity,
        Stock(subject.claim.availability, subject.claim.backorder),
    )
    if declared.availability in ("InStock", "PreOrder") and not doubts_stock(vicinity):
        return [Candidate(declared, ["markup undoubted"])]
    shown = find_stock(vicinity)
    if shown.button is not None:
        button = "live"
    elif (
        shown.dead_button != "disabled"
        and (is_priced or declared != UNKNOWN)
        and has_buy_control(vicinity)
    ):
        button = "control"
    else:
        button = shown.dead_button or "no"
    markup, notice = f"markup {_NAMES[declared]}", f"notice {_NAMES[shown.notice]}"
    facts = [markup, notice, f"button {button}", f"{notice} button {button}"]
    facts += [f"{markup} {notice} button {button}", "priced" if is_priced else "unpriced"]
    if shown.notice != UNKNOWN and vicinity.distance(shown.place) > _FAR:
        facts.append(f"{notice} far")
    sources = {
        "markup": declared,
        "notice": shown.notice,
        "button": UNKNOWN if button == "no" else IN_STOCK,
    }
    candidates = []
    for state in filter(UNKNOWN.__ne__, dict.fromkeys(sources.values())):
        signs = [f"from:{source}" for source in ("markup", "notice") if sources[source] == state]
        candidates.append(
            Candidate(state, signs + [f"{_NAMES[state]} if {fact}" for fact in facts])
        )
    return candidates
