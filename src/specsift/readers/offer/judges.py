"""The trained choosers of a page's name, price, stock, brand, SKU and kind. See training/."""

from functools import cache
from pathlib import Path

from specsift.scoring.choice import Chooser, load_choosers

WEIGHTS = Path(__file__).with_name("weights.json")
#: A choice this sure among the nearest candidates spares the search for the others.
SURE = 0.9


@cache
def judges() -> dict[str, Chooser]:
    """Each field's chooser."""
    return load_choosers(WEIGHTS)
