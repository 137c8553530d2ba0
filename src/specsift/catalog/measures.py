"""What a catalogue's products state, for questions that rank, count or average them."""

from itertools import islice
from typing import NamedTuple

from specsift.catalog import families, lookup, search
from specsift.catalog.clauses import Clauses
from specsift.catalog.facts import BOOLEAN, SIDES, TEXT
from specsift.catalog.file import CatalogFile
from specsift.catalog.query import Among, Condition, Mentions
from specsift.catalog.where import Clause
from specsift.knowledge.domain import Domain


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

    def condition(self, clause: Clause) -> Condition:
        """What one comparison means. Raises `MistakeError` if it has no meaning."""
        with self._file.reading() as db:
            return Clauses(db, self._domain).meaning(clause)

    def matching(self, condition: Condition, limit: int | None = None) -> list[int]:
        """The products that meet a condition."""
        with self._file.reading() as db:
            if limit is None:
                return search.all_matching(db, condition)
            return list(islice(search.matching(db, condition), limit))

    def is_mentioned(self, text: str, names_only: bool = False) -> bool:
        """Whether some product mentions these words."""
        with self._file.reading() as db:
            return search.is_met(db, Mentions(text, names_only))

    def leading(self, condition: Condition, attribute: str, high: bool, count: int) -> set[int]:
        """In each unit, so many of the matches with the lowest numbers, or with the highest."""
        found: set[int] = set()
        with self._file.reading() as db:
            for unit in set(search.units_of(db, attribute)) - {BOOLEAN, SIDES, TEXT}:
                own: set[int] = set()
                for number in search.by_value(db, condition, attribute, unit, high):
                    own.add(number)
                    if len(own) == count:
                        break
                found |= own
        return found

    def named(self, name: str) -> list[int]:
        """The products that bear a name, without their siblings. A family stands for its models."""
        with self._file.reading() as db:
            return search.all_matching(
                db, Among(tuple(families.with_models(db, lookup.named(db, name))))
            )

    def nearest(self, name: str) -> list[str]:
        """The products' names that are most like one."""
        with self._file.reading() as db:
            return lookup.nearest_names(db, name)

    def of(self, products: list[int], attribute: str) -> list[Measure]:
        """The numbers of some products, in reference units or currencies."""
        sql = """
            SELECT product, unit, min(f.value), max(f.value)
            FROM json_each(?) j CROSS JOIN facts f ON f.product = j.value AND attribute = ?
            WHERE typeof(f.value) != 'text' AND unit != ':boolean' GROUP BY product, unit"""
        with self._file.reading() as db:
            rows = db.execute(sql, (str(products), attribute))
            return list(map(Measure._make, rows))
