"""What the class names and ids around an element say of its purpose."""

import re
from functools import lru_cache

from specsift.document import Outline

PURPOSES = {
    "specs": "spec specs speci tech techn attr attri prope chara carac param facts datas ficha",
    "details": "detai featu infor info addit overv highl",
    "description": "desc descr rte wysiw edito",
    "reviews": "revie comme ratin quest answe faq faqs bewer opini avis testi feedb stars",
    "others": "relat simil recom carou slide swipe slick upsel cross acces recen spons card cards tile tease sugge",
    "comparison": "compa",
    "purchase": "cart buy buybo price prici shipp deliv payme stock selle offer offer order insta finan quant qty baske",
    "choice": "varia swatc optio selec picke confi dropd",
    "chrome": "nav navig navba menu foote heade sideb filte facet bread newsl conta_ login socia share searc",
    "overlay": "modal popup dialo cooki conse popov drawe overl",
    "sizes": "size sizes sizec sizeg guide chart",
    "label": "label key name title term",
    "value": "value val data defin",
}
_PURPOSE_BIT = {stem: 1 << n for n, stems in enumerate(PURPOSES.values()) for stem in stems.split()}
_WORD = re.compile("[A-Z]?[a-z]{3,}|[A-Z]{3,}")
# Words are cut to this length, so that "specs", "specification" and "specifiche" come close.
_STEM = 5
# How many ancestors count as near, and how many of their words are kept.
_NEAR, WORDS = 4, 8


@lru_cache(maxsize=4096)
def _read(names: str) -> tuple[tuple[str, ...], int]:
    stems = dict.fromkeys(["." + word[:_STEM].lower() for word in _WORD.findall(names)])
    purposes = 0
    for stem in stems:
        purposes |= _PURPOSE_BIT.get(stem[1:], 0)
    # Style frameworks give an element dozens of classes; those that say something go first.
    return tuple(sorted(stems, key=lambda stem: stem[1:] not in _PURPOSE_BIT)[:3]), purposes


class Naming:
    """Reads the names on a page's elements, each at most once."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._around: dict[int, tuple[tuple[str, ...], tuple[int, ...], int]] = {0: ((), (), 0)}

    def own(self, element: int) -> tuple[tuple[str, ...], int]:
        """The element's own words, and a bit for each of the `PURPOSES` that they suggest."""
        if element <= 0:
            return (), 0
        attribute = self._outline.elements[element].attr
        return _read(f"{attribute('class') or ''} {attribute('id') or ''}"[:300])

    def around(self, element: int) -> tuple[tuple[str, ...], tuple[int, ...], int]:
        """Up from the element: the first words, the purposes of each near one, and of all."""
        outline, known = self._outline, self._around
        climbed = []
        while element not in known:
            climbed.append(element)
            element = outline.parents[element]
        words, near, far = known[element]
        for element in reversed(climbed):
            # What wraps most of the page says nothing of one part of it.
            if 3 * (outline.ends[element] - outline.starts[element]) < 2 * len(outline.texts) + 60:
                own, purposes = self.own(element)
                words, near, far = (own + words)[:WORDS], (purposes, *near[: _NEAR - 1]), far | purposes
            known[element] = words, near, far
        return words, near, far
