"""From a product's page to another product's page of the same template.

After Walther, Hähne, Schuster and Schill (ICEIS 2010), section 4.2.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from rapidfuzz.distance import Levenshtein

from specsift.document import Page
from specsift.errors import InputError
from specsift.knowledge.folding import fold_key, packed
from specsift.readers import read_product
from specsift.readers.wrappers.fit import BlockFit
from specsift.readers.wrappers.induction import learn_automatically
from specsift.readers.wrappers.selectors import layout_hashes
from specsift.records import SURE_SHEET_PAIRS, Product
from specsift.sources.sites.link_words import text_topics
from specsift.sources.sites.links import links_of
from specsift.sources.sites.urls import locale_of, page_key, segments_of, server_of, url_phrases

# Enough for a wrong guess or two in each of several categories, and still polite.
MAX_REQUESTS = 30
# The paper's limit. Each further level has ten times the pages.
_DEPTH = 2
# What a wholly different part of an address adds to its distance.
_LOCALE, _DEPTH_STEP, _FOLDER, _PARAMETERS, _LAST, _VALUES = 8.0, 2.0, 1.5, 1.0, 0.75, 0.25
# An address that no page links to may not exist.
_GUESSED = 0.5
# After this many near addresses that were not it, the next request is for a page of links.
_TRIES_A_TURN = 3
# Each page of a folder that was not it makes the folder's other pages this much less likely.
_MISS = 0.5
# Support, news and the like.
_ASIDE = 3.0
# Pages of one template share this much of their markup; a site's other pages only its frame.
_SAME_MARKUP = 0.5
# Pages that were built by hand differ in markup, but their sheets have this share of keys alike.
_SAME_KEYS = 0.2
# Two views or colours of one product agree on nearly all of their pairs.
_SAME_PRODUCT = 0.9

Load = Callable[[str], Page]


class _Lead(NamedTuple):
    distance: float
    depth: int
    url: str

    @property
    def folder(self) -> str:
        return self.url.removesuffix("index.html").rstrip("/").rpartition("/")[0]


def find_related(page: Page, load: Load) -> Page | None:
    """Another product's page of this page's template, at most two links away on its server.

    `load` fetches an address, or raises `InputError`.
    """
    own, model = page.url or "", _Model(page)
    seen, misses = {page_key(own)}, Counter[str]()
    leads: dict[str, _Lead] = {}

    def note_links(source: Page, depth: int) -> None:
        for lead in _leads(own, source, depth):
            if (key := page_key(lead.url)) not in seen:
                leads[key] = min(lead, leads.get(key, lead))

    note_links(page, 1)
    for turn in range(1, MAX_REQUESTS + 1):
        hubs = [lead for lead in leads.values() if lead.depth < _DEPTH]
        if hubs and turn % (_TRIES_A_TURN + 1) == 0:
            lead = min(hubs, key=lambda lead: _hub_rank(own, lead))
        elif leads:
            lead = min(leads.values(), key=lambda at: at.distance + _MISS * misses[at.folder])
        else:
            break
        seen.add(key := page_key(lead.url))
        del leads[key]
        try:
            other = load(lead.url)
        except InputError:
            continue
        if model.is_related(other):
            return other
        misses[lead.folder] += 1
        if lead.depth < _DEPTH:
            note_links(other, lead.depth + 1)
    return None


def url_distance(one: str, other: str) -> float:
    """How unlike two addresses of one site are. A folder counts for more than the last name."""
    ours, theirs = segments_of(one), segments_of(other)
    distance = _DEPTH_STEP * abs(len(ours) - len(theirs))
    distance += _LOCALE * (locale_of(one) != locale_of(other))
    for place, (a, b) in enumerate(zip(ours, theirs, strict=False), 1):
        distance += (_LAST if place == len(ours) else _FOLDER) * Levenshtein.normalized_distance(
            a, b
        )
    queries = (sorted(urlsplit(url).query.split("&")) for url in (one, other))
    for a, b in zip_longest(*queries, fillvalue=""):
        named_alike = a.partition("=")[0] == b.partition("=")[0]
        distance += _VALUES * Levenshtein.normalized_distance(a, b) if named_alike else _PARAMETERS
    return distance


def _leads(own: str, source: Page, depth: int) -> Iterator[_Lead]:
    ours = segments_of(own)
    for link in links_of(source):
        theirs = segments_of(link.url)
        if link.language or server_of(link.url) != server_of(own):
            continue
        # The same path with other parameters is the product's other colour, unless it has its own.
        if theirs == ours and not urlsplit(own).query:
            continue
        other_words = (part for part in url_phrases(link.url) if part not in url_phrases(own))
        aside = _ASIDE * text_topics(" | ".join(other_words), source.words).is_off_topic
        yield _Lead(url_distance(own, link.url) + aside, depth, link.url)
        # Products link to each other's overviews, and only those to their specifications.
        if len(ours) - 1 == len(theirs) > 0 and theirs != ours[:-1] and ours[-1].isalpha():
            view = _with_last_step(link.url, own)
            yield _Lead(url_distance(own, view) + aside + _GUESSED, _DEPTH, view)


def _with_last_step(url: str, model: str) -> str:
    parts, path = urlsplit(url), urlsplit(model).path.removesuffix("index.html")
    step = path[path.rstrip("/").rfind("/") :]
    folder = parts.path.removesuffix("index.html").rstrip("/")
    return urlunsplit(parts._replace(path=folder + step, query=""))


def _hub_rank(own: str, lead: _Lead) -> tuple[bool, bool, float]:
    """The folders above the page come first, then pages less deep than it."""
    ours, theirs = segments_of(own), segments_of(lead.url)
    return theirs != ours[: len(theirs)], len(theirs) >= len(ours), lead.distance


class _Model:
    """The page to which another is sought."""

    def __init__(self, page: Page) -> None:
        self._product = read_product(page)
        self._pairs = _pairs(self._product)
        self._looks = layout_hashes(page.outline)
        self._wrapper = learn_automatically(page)

    def is_related(self, page: Page) -> bool:
        """Whether this is the page of another product, in the same template and language."""
        own, other = self._product, read_product(page)
        if not other.name or packed(other.name) == packed(own.name or ""):
            return False
        ours, theirs = self._pairs, _pairs(other)
        if own.language != other.language or (ours and _overlap(ours, theirs) >= _SAME_PRODUCT):
            return False
        same_markup = _overlap(self._looks, layout_hashes(page.outline)) >= _SAME_MARKUP
        if not ours:
            return same_markup and other.page_kind != "listing"
        keys, their_keys = ({key for key, _ in pairs} for pairs in (ours, theirs))
        has_sheet = len(their_keys) >= min(len(keys), SURE_SHEET_PAIRS)
        if not has_sheet or (
            keys & page.words.known_keys and not their_keys & page.words.known_keys
        ):
            return False
        return (
            same_markup or self._has_same_blocks(page) or _overlap(keys, their_keys) >= _SAME_KEYS
        )

    def _has_same_blocks(self, page: Page) -> bool:
        found = BlockFit(page, self._wrapper).found if self._wrapper else []
        return sum(map(len, found)) >= SURE_SHEET_PAIRS


def _overlap(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / len(one | other)


def _pairs(product: Product) -> set[tuple[str, str]]:
    specs = (*product.specs, *(spec for variant in product.variants for spec in variant.specs))
    return {(fold_key(spec.key), spec.value) for spec in specs}
