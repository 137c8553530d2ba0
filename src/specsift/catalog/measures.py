"""What a catalogue's products state, for questions that rank, count or average them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from specsift.catalog import families, lookup, merging, search, source_rows
from specsift.catalog.clauses import Clauses
from specsift.catalog.facts import BOOLEAN, HAS_MODELS, SIDES, TEXT
from specsift.catalog.file import CatalogFile
from specsift.catalog.query import AllOf, Among, Condition, Fact, Mentions, Not
from specsift.catalog.where import Clause
from specsift.knowledge.domain import Domain
from specsift.records import Merged

# A family's models count, so it does not count as well.
_IS_MODEL = Not(Fact(HAS_MODELS, "stated"))


class Measure(NamedTuple):
    """The least and the greatest number that a product states of an attribute in one unit."""

    product: int
    unit: str
    least: float
    greatest: float


class Measures:
    """Products by their numbers, which `Among` selects."""

    def __init__(self, file: CatalogFile, domain: Domain) -> None:
        self._file = file
        self._domain = domain

    def attributes(self) -> list[str]:
        """All that some product states. Fields such as ":price" begin with a colon."""
        with self._file.reading() as db:
            return search.attributes_in(db)

    def matching(self, condition: Condition, limit: int) -> list[int]:
        """The first products that meet a condition."""
        with self._file.reading() as db:
            return list(islice(search.matching(db, condition), limit))

    def is_mentioned(self, text: str, names_only: bool = False) -> bool:
        """Whether some product mentions these words."""
        with self._file.reading() as db:
            return search.is_met(db, Mentions(text, names_only))

    def named(self, name: str) -> list[int]:
        """The products that bear a name, without their siblings. A family stands for its models."""
        with self._file.reading() as db:
            found = Among(tuple(families.with_models(db, lookup.named(db, name))))
            return list(search.matching(db, AllOf((found, _IS_MODEL))))

    def nearest(self, name: str) -> list[str]:
        """The products' names that are most like one."""
        with self._file.reading() as db:
            return lookup.nearest_names(db, name)

    def names(self, products: Sequence[int]) -> list[str]:
        """The names of some products."""
        sql = "SELECT coalesce(name, '') FROM json_each(?) j JOIN products p ON p.id = j.value"
        with self._file.reading() as db:
            return [name for (name,) in db.execute(sql, (str(list(products)),))]

    def texts(self, products: Sequence[int], field: str) -> list[str]:
        """What the table of facts holds of some products under a field such as ":kind"."""
        sql = """
            SELECT DISTINCT f.value FROM json_each(?) j
            CROSS JOIN facts f ON f.product = j.value AND attribute = ?"""
        with self._file.reading() as db:
            return [text for (text,) in db.execute(sql, (str(list(products)), field))]

    @contextmanager
    def models(self, scope: Condition) -> Iterator["Models"]:
        """The products in a scope, in one snapshot."""
        with self._file.reading() as db:
            yield Models(db, self._domain, AllOf((scope, _IS_MODEL)))


class Models:
    """The products in question, of which each model of a family is one."""

    def __init__(self, db: Connection, domain: Domain, scope: Condition) -> None:
        self._db, self._domain, self._scope = db, domain, scope
        self._loaded: dict[int, Merged] = {}

    def matching(self, condition: Condition, limit: int | None = None) -> list[int]:
        """Those in the scope that meet a condition."""
        both = AllOf((condition, self._scope))
        if limit is None:
            return search.all_matching(self._db, both)
        return list(islice(search.matching(self._db, both), limit))

    def passing(self, numbers: Sequence[int], condition: Condition) -> list[int]:
        """Those of some products that meet a condition, in the scope or not."""
        passed = set(search.matching(self._db, AllOf((Among(tuple(numbers)), condition))))
        return [number for number in numbers if number in passed]

    def record(self, number: int) -> Merged:
        """The product of a number."""
        if number not in self._loaded:
            members = source_rows.load(self._db, "product", number)
            self._loaded[number] = merging.merge(members, self._domain.units)
        return self._loaded[number]

    def condition(self, clause: Clause) -> Condition:
        """What a comparison of a held attribute means. Raises `MistakeError` if nothing."""
        return Clauses(self._db, self._domain).compared(clause.attribute, clause)

    def units(self, attribute: str) -> list[str]:
        """The units in which the whole catalogue holds an attribute."""
        return search.units_of(self._db, attribute)

    def leading(self, condition: Condition, attribute: str, high: bool, count: int) -> set[int]:
        """In each unit, so many of the matches with the lowest numbers, or with the highest."""
        both = AllOf((self._scope, condition))
        found: set[int] = set()
        for unit in set(self.units(attribute)) - {BOOLEAN, SIDES, TEXT}:
            own: set[int] = set()
            for number in search.by_value(self._db, both, attribute, unit, high):
                own.add(number)
                if len(own) == count:
                    break
            found |= own
        return found

    def measures(self, products: Sequence[int], attributes: Sequence[str]) -> list[Measure]:
        """The numbers of some products under any of some attributes, in reference units."""
        sql = f"""
            SELECT product, unit, min(f.value), max(f.value)
            FROM json_each(?) j CROSS JOIN facts f ON f.product = j.value
            AND attribute IN ({", ".join("?" * len(attributes))})
            WHERE typeof(f.value) != 'text' AND unit != ':boolean' GROUP BY product, unit"""
        rows = self._db.execute(sql, (str(list(products)), *attributes))
        return list(map(Measure._make, rows))
