"""What a catalogue's goods may be called: by their own names, by synonyms and by category."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from specsift.answer.prices.names import ABSENT, PARTIAL, grouped
from specsift.answer.questions.meanings import Ids, Named, Role
from specsift.answer.questions.tokens import Sense
from specsift.catalog.price_search import Good
from specsift.knowledge.markets import Markets, MarketTerm, name_key

_PIECES = re.compile(r"[()（）\[\]、/\\,，]|(?<=[^\x00-\x7f])\s|\s(?=[^\x00-\x7f])")
_LEVELS = re.compile(r"\s*[,/>›|]\s*")


def goods_senses(
    lists: Iterable[Mapping[int, Good]], markets: Markets, places_of: Callable[[Ids], Ids]
) -> dict[str, Sense]:
    """What each name means in the publishers' `lists` together. The pack's may mean nothing."""
    kinds: dict[Role, Mapping[str, MarketTerm]]
    kinds = {"category": markets.categories, "product": markets.products}
    senses = {
        key: Sense(role, Named(term.name, frozenset()), ABSENT)
        for role, terms in kinds.items()
        for key, term in terms.items()
    }
    found: defaultdict[str, list[Sense]] = defaultdict(list)
    for goods in lists:
        for key, sense in dict(_Goods(goods, markets, places_of).senses()).items():
            found[key].append(sense)
    return senses | {key: _united(own) if own[1:] else own[0] for key, own in found.items()}


def _united(senses: list[Sense]) -> Sense:
    best = min(senses, key=lambda sense: (sense.cost, sense.role != "product"))
    names = [sense.named for sense in senses]
    ids = frozenset().union(*(name.ids for name in names))
    wider = frozenset().union(*(name.wider for name in names))
    sorts = frozenset().union(*(name.wider for name in names if not name.ids))
    return best._replace(value=Named(best.named.label, ids, wider, sorts))


class _Goods:
    """The senses of one publisher's names of products and categories."""

    def __init__(
        self, goods: Mapping[int, Good], markets: Markets, places_of: Callable[[Ids], Ids]
    ) -> None:
        self._markets = markets
        self._places_of = places_of
        self._own = grouped((good.product, number) for number, good in goods.items())
        self._varieties = grouped((good.variety, n) for n, good in goods.items() if good.variety)
        self._labels = grouped(
            (label, n)
            for n, good in goods.items()
            for label in _LEVELS.split(good.category)
            if label
        )
        self._stated = set(map(markets.category, self._labels))
        self._classes = grouped((t, n) for n, good in goods.items() for t in self._lineage(good))
        self._terms = {name: markets.product(name) for name in self._own}
        self._synonyms = grouped(
            (t, name) for name, t in self._terms.items() if self._is_plain(name)
        )
        self._remarked = grouped((self._terms[good.product], n) for n, good in goods.items())
        self._stems = grouped(
            (markets.product(label.removesuffix("类")), number)
            for label, numbers in self._labels.items()
            for number in numbers
        )
        self._pieces = grouped(
            (name_key(piece), number)
            for name, numbers in self._own.items()
            for piece in _PIECES.split(name)
            for number in numbers
        )
        self._parts = grouped(
            (markets.products.get(key), n) for key, numbers in self._pieces.items() for n in numbers
        )
        self._sorts = grouped(
            (term, number)
            for name, numbers in self._own.items()
            for term in self._heads(name)
            for number in numbers
        )

    def senses(self) -> Iterator[tuple[str, Sense]]:
        """Each key with a sense. Of two for one key, the later is the better."""
        for kind, ids in self._classes.items():
            for key in _keys(kind, self._markets.categories):
                yield key, Sense("category", Named(kind.name, ids))
        for variety, ids in self._varieties.items():
            if len(key := name_key(variety)) > 1:
                yield key, Sense("product", Named(variety, ids), PARTIAL)
        classed = (
            self._markets.product((c.chinese or "").removesuffix("类")) for c in self._classes
        )
        terms = {*self._remarked, *self._parts, *self._stems, *self._sorts, *classed}
        named = {term: self._named(term) for term in terms if term}
        for term, meant in named.items():
            sense = _sense("product", meant)
            if not meant.ids and term in self._stems:  # 西瓜, where 西瓜类 is stated
                sense = Sense("category", Named(term.name, self._stems[term]))
            yield from ((key, sense) for key in _keys(term, self._markets.products))
        for key, ids in self._pieces.items():
            if (
                key[1:]
                and key not in self._markets.products
                and key not in self._markets.categories
            ):
                yield key, Sense("product", Named(key, ids), PARTIAL)
        for label, ids in self._labels.items():
            stated = Sense("category", Named(label, ids))
            if known := self._markets.category(label):
                stated = Sense("category", Named(label, ids | self._classes[known]))
            yield name_key(label), stated
            if (stem := name_key(label.removesuffix("类"))) in self._markets.categories:
                yield stem, stated
        for name in self._own:
            known = self._terms[name]
            wider = named[known].wider if known else frozenset()
            yield name_key(name), Sense("product", Named(name, self._with_synonyms(name), wider))

    def _named(self, term: MarketTerm) -> Named:
        """A term means its foremost published name or, failing any, those with a remark."""
        order = {name_key(name): rank for rank, name in enumerate(term.names)}
        if names := sorted(self._synonyms.get(term, ())):
            ids = self._with_synonyms(min(names, key=lambda n: order.get(name_key(n), len(order))))
        else:
            ids = self._remarked.get(term) or self._parts.get(term, frozenset())
        kind = self._markets.category(f"{term.chinese}类")
        stated = self._stems.get(term) or (self._classes.get(kind) if kind else None)
        return Named(term.name, ids, stated or self._sorts.get(term, frozenset()))

    def _with_synonyms(self, name: str) -> Ids:
        """Two names that one market lists side by side are two products, whatever the pack says."""
        ids, term = self._own[name], self._terms[name]
        names = self._synonyms.get(term, frozenset())
        others = [self._own[other] for other in names - {name} if name in names]
        places = self._places_of(ids) if others else frozenset()
        return ids.union(*(other for other in others if places.isdisjoint(self._places_of(other))))

    def _is_plain(self, name: str) -> bool:
        """Whether all of a name means its product, as "Gur(Jaggery)" does and "Peas(Dry)" not."""
        pieces = (piece for piece in _PIECES.split(name) if piece.strip())
        term = self._terms[name]
        return bool(term) and all(self._markets.product(piece) == term for piece in pieces)

    def _heads(self, name: str) -> set[MarketTerm | None]:
        """The products that a name is a sort of, as 富士苹果 is of 苹果."""
        head = _PIECES.split(name)[0].strip()
        parts = head.split() if head.isascii() else list(head)
        ends = (" ".join(parts[start:]) for start in range(len(parts)))
        return set(map(self._markets.product, ends)) - {None}

    def _lineage(self, good: Good) -> set[MarketTerm]:
        """The categories that the publisher states, and those of the pack that add to them."""
        stated = [t for t in map(self._markets.category, _LEVELS.split(good.category)) if t]
        known = self._markets.category_of(good.product)
        agreed = known.lineage if known and all(term in known.lineage for term in stated) else ()
        added = {term for term in agreed if not stated or term not in self._stated}
        return added | {wider for term in stated for wider in term.lineage}


def _keys(term: MarketTerm, terms: Mapping[str, MarketTerm]) -> list[str]:
    return [key for key in map(name_key, term.names) if terms[key] is term]


def _sense(role: Role, named: Named) -> Sense:
    return Sense(role, named, 1 if named.ids else ABSENT)
