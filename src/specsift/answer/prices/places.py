"""What a catalogue's markets and regions may be called: in full, for short, or in pinyin."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from specsift.answer.prices.names import ABSENT, PARTIAL, grouped
from specsift.answer.questions.meanings import Ids, Named
from specsift.answer.questions.numbers import is_currency_code
from specsift.answer.questions.tokens import Sense, is_han
from specsift.answer.questions.unknown_words import sound_of
from specsift.catalog.price_search import Place
from specsift.knowledge.markets import Markets, MarketTerm, name_key, simplified
from specsift.knowledge.words import Words

_LEVELS = re.compile(r"\s*[,/>›|]\s*|(?<=[^\x00-\x7f])\s+")
# A short name such as 八里桥 has at most this many characters.
_SHORT = 5
# Any few characters of a market's name cost more than a word of the grammar or a product.
_FRAGMENT = 1.5


def levels_of(place: Place) -> list[str]:
    """The names in a place's region."""
    return [level for level in _LEVELS.split(place.region) if level]


def lineage_of(place: Place, markets: Markets) -> list[MarketTerm]:
    """The known places that a market lies in, the widest first. Its region overrules its name."""
    stated = [markets.place(level) or (markets.region_of(level),) for level in levels_of(place)]
    found: list[MarketTerm] = []
    for terms in *stated, (markets.region_of(place.market),):
        fitting = [t for t in terms if t and (not found or t.lineage[-1] == found[0])]
        if len(fitting) == 1:
            found += [term for term in reversed(fitting[0].lineage) if term not in found]
    return found


def place_senses(
    places: Mapping[int, Place], publishers: Mapping[int, int], markets: Markets
) -> Iterator[tuple[str, Sense]]:
    """Each key with a sense. Of two for one key, the later is the better."""
    fragments = grouped(
        (key, n) for n, place in places.items() for key in _fragments(place.market, markets.words)
    )
    for key, ids in fragments.items():
        if not _is_address(key, markets):
            yield key, Sense("place", Named(key, ids), _FRAGMENT)
    regions = grouped(
        (key, number)
        for number, place in places.items()
        for level in levels_of(place)
        for key in (name_key(level), *map(name_key, level.partition(" of ")[2:]))
    )
    inside = grouped((t, n) for n, place in places.items() for t in lineage_of(place, markets))
    known = [*markets.places.items(), *((key, (t,)) for key, t in markets.markets.items())]
    for key, terms in known:
        names = [name_key(name) for term in terms for name in term.names if len(name) > 1]
        ids = frozenset().union(
            *(inside.get(term, ()) for term in terms), *(regions.get(name, ()) for name in names)
        ) or frozenset().union(*(fragments.get(name, ()) for name in names))
        if len(key) > 1:
            yield key, Sense("place", Named(terms[0].name, ids), 1 if ids else ABSENT)
            regions[key] = ids
            if is_han(key) and len(key) > 2 and key[-1] == "区" and key[:-1] not in markets.places:
                yield (
                    key[:-1],
                    Sense("place", Named(terms[0].name, ids), PARTIAL if ids else ABSENT),
                )
    for spellings in markets.words.table("questions", "regions").values():
        keys = list(map(name_key, spellings))
        ids = frozenset().union(*(regions.get(key) or fragments.get(key, ()) for key in keys))
        regions |= {key: ids for key in keys if key not in regions}
    for key, ids in regions.items():
        if ids and key not in markets.places:
            yield key, Sense("place", Named(key, ids))
    for key, ids in grouped((name_key(place.market), n) for n, place in places.items()).items():
        wider = regions.get(key) or fragments.get(key, frozenset())
        is_province = any(not term.parent for term in markets.places.get(key, ()))
        naming = {publishers.get(number) for number in ids}  # to others it is the town
        own = ids.union(n for n in wider if is_province or publishers.get(n) not in naming)
        yield key, Sense("place", Named(places[min(ids)].market, own, wider | ids))


def country_senses(
    senses: Mapping[str, Sense], quoting: Mapping[str, Ids], markets: Markets
) -> Iterator[tuple[str, Sense]]:
    """The countries, given the `senses` of places and the places `quoting` in each currency."""
    everywhere = frozenset().union(*quoting.values())
    states = markets.words.table("questions", "states") if "" in quoting else {}
    for country, names in markets.words.table("questions", "countries").items():
        code = names[0] if is_currency_code(names[0], markets.words) else None
        keys = [name_key(name) for name in names if name != code]
        named = [senses[key].named for key in keys if key in senses and senses[key].cost <= 1]
        ids = frozenset().union(quoting.get(code or "-", ()), *(n.ids | n.wider for n in named))
        for state in filter(None, map(senses.get, map(name_key, states.get(country, ())))):
            ids |= (state.named.ids | state.named.wider) & quoting[""]
        sense = Sense("place", Named(names[bool(code)], ids))
        yield from ((key, Sense("everywhere") if ids == everywhere else sense) for key in keys)


def pinyin_senses(senses: Mapping[str, Sense]) -> Iterator[tuple[str, Sense]]:
    """The sounds of short Chinese names, for English questions."""
    for key, sense in senses.items():
        if is_han(key) and 1 < len(key) <= _SHORT and sense.named.ids:
            yield sound_of(key), sense._replace(cost=sense.cost + 0.1)


def _is_address(key: str, markets: Markets) -> bool:
    """江苏省 and 湖北武汉 mean all markets there, and not the one whose name begins so."""
    endings = markets.words.terms("markets", "names", "place_endings")
    for cut in range(2, len(key)) if is_han(key) else ():
        if outer := markets.places.get(key[:cut]):
            inner = markets.places.get(key[cut:]) or markets.places.get(key[cut:-1], ())
            if key[cut:] in endings or any(term.parent in outer for term in inner):
                return True
    return False


def _fragments(market: str, words: Words) -> Iterator[str]:
    """The parts of a market's name that people may say for it."""
    for piece in _generic(words).split(simplified(market).lower()):
        parts = re.findall(r"[^\W\d_]" if not piece.isascii() else r"\w+", piece)
        for start in range(len(parts)):
            for end in range(start + 1, min(start + _SHORT, len(parts)) + 1):
                key = name_key("".join(parts[start:end]))
                if len(key) >= (4 if key.isascii() else 2):
                    yield key


@cache
def _generic(words: Words) -> re.Pattern[str]:
    generic = sorted(words.table("markets", "names")["generic"], key=len, reverse=True)
    parts = (rf"\b{word}\b" if word.isascii() else word for word in generic)
    return re.compile("|".join((*parts, r"[()（）,/\d]")))
