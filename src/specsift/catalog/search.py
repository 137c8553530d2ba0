"""A typed query to SQL. Whatever a user typed travels as a bound parameter."""

from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from specsift.catalog import ids
from specsift.catalog.facts import BOOLEAN, spaced
from specsift.catalog.query import AllOf, Among, AnyOf, ChangedSince, Condition, Fact, Mentions, Not

# A condition with fewer matches than this leads the search. With more, a walk through the
# products meets them soon enough, and needs no memory.
_NARROW = 1000
# From this length a word also finds those that begin with it, such as its plural.
_STEM_LETTERS = 4
# What a family's source changes is in its history, and concerns its models too.
_CHANGED = f"""
    SELECT p.id FROM history h CROSS JOIN sources s ON s.id = h.source OR h.source > 0
        AND s.id BETWEEN -(h.source + 1) * {ids.MAX_MODELS} AND -h.source * {ids.MAX_MODELS}
    CROSS JOIN products p ON p.id = s.product WHERE h.at >= ? AND +rank > 0"""


class _Sql(NamedTuple):
    text: str
    parameters: tuple[object, ...]


def matching(db: Connection, condition: Condition, below: int | None = None) -> Iterator[int]:
    """The numbers of the products that meet a condition: oldest first, or down from `below`."""
    few = _candidates(db, condition)
    test = _test(condition if few is None else AllOf((Among(tuple(few)), condition)))
    rank = "rank" if few is None else "+rank"  # or SQLite would walk that index for the few
    order = f"> 0 ORDER BY {rank}" if below is None else f"< {ids.rank(below)} ORDER BY {rank} DESC"
    sql = f"SELECT id FROM products p WHERE {test.text} AND {rank} {order}"
    rows = db.execute(sql, test.parameters)
    return (number for (number,) in rows)


def all_matching(db: Connection, condition: Condition) -> list[int]:
    """As `matching`, at once. Where many match, their indexes are quicker than a test of each."""
    if _candidates(db, condition) is not None:
        return list(matching(db, condition))
    return sorted(_members(db, condition), key=ids.rank)


def is_met(db: Connection, condition: Mentions) -> bool:
    """Whether any product meets a condition, however many do."""
    select = _select(condition)
    return db.execute(f"{select.text} LIMIT 1", select.parameters).fetchone() is not None


def by_value(
    db: Connection, condition: Condition, attribute: str, unit: str, high: bool
) -> Iterator[int]:
    """The products that meet a condition, from the lowest number in a unit or the highest.

    A product comes once for each of its numbers, but only for the lowest of its prices.
    """
    test = _test(condition)
    sql = f"""
        SELECT p.id FROM facts f INDEXED BY facts_by_value CROSS JOIN products p ON p.id = f.product
        WHERE f.attribute = ? AND f.unit = ? AND {test.text} AND (f.attribute != ':price' OR f.value
        = (SELECT min(+value) FROM facts WHERE product = p.id AND attribute = ':price'
        AND +unit = f.unit)) ORDER BY f.value {"DESC" if high else "ASC"}"""
    return (number for (number,) in db.execute(sql, (attribute, unit, *test.parameters)))


def attributes_in(db: Connection) -> list[str]:
    """All attributes that some product has, found by leaps through the index."""
    found = [""]
    sql = "SELECT min(attribute) FROM facts WHERE attribute > ?"
    while name := db.execute(sql, (found[-1],)).fetchone()[0]:
        found.append(name)
    return found[1:]


def units_of(db: Connection, attribute: str) -> list[str]:
    """The units in which an attribute's values are held; none if no product has it."""
    found = [""]
    sql = "SELECT min(unit) FROM facts WHERE attribute = ? AND unit > ?"
    while unit := db.execute(sql, (attribute, found[-1])).fetchone()[0]:
        found.append(unit)
    return found[1:]


def narrower_attributes(db: Connection, condition: Condition) -> list[str]:
    """Attributes that extend the name of one in a condition, as `battery_voltage` does."""
    asked = set(_attributes(condition))
    return [
        name
        for name in attributes_in(db)
        if name not in asked and any(f"_{part}_" in f"_{name}_" for part in asked)
    ]


def _attributes(condition: Condition) -> Iterator[str]:
    match condition:
        case Fact(attribute):
            yield attribute
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from _attributes(part)


def _candidates(db: Connection, condition: Condition) -> set[int] | None:
    """A few products that include all matches, if an index yields so few."""
    match condition:
        case Not():
            return None
        case Among(numbers):
            return set(numbers)
        case AllOf(parts):
            return next((few for p in parts if (few := _candidates(db, p)) is not None), None)
        case AnyOf(parts):
            found = [_candidates(db, part) for part in parts]
            return None if None in found else set().union(*filter(None, found))
    select = _select(condition)
    rows = db.execute(f"{select.text} LIMIT {_NARROW}", select.parameters).fetchall()
    return {number for (number,) in rows} if len(rows) < _NARROW else None


def _members(db: Connection, condition: Condition) -> set[int]:
    match condition:
        case Among():
            return set(matching(db, condition))
        case AnyOf(parts):
            return set().union(*(_members(db, part) for part in parts))
        case Not():
            return _members(db, AllOf((condition,)))
        case AllOf(parts):
            sets = [_members(db, part) for part in parts if not isinstance(part, Not)]
            found = set.intersection(*sets) if sets else set(matching(db, AllOf(())))
            return found.difference(*(_members(db, p.part) for p in parts if isinstance(p, Not)))
    return {number for (number,) in db.execute(*_select(condition))}


def _select(condition: Fact | Mentions | ChangedSince) -> _Sql:
    """The products that meet a simple condition, from its index."""
    match condition:
        case Mentions():
            return _Sql("SELECT rowid FROM search WHERE search MATCH ?", (_match(condition),))
        case ChangedSince(stamp):
            return _Sql(_CHANGED, (stamp,))
    tests = _fact_tests(condition)
    selects = [f"SELECT product FROM facts WHERE {test.text}" for test in tests]
    return _joined(" UNION ALL ", selects, tests)


def _test(condition: Condition) -> _Sql:
    """Whether the product `p` meets a condition."""
    match condition:
        case Not(part):
            test = _test(part)
            return _Sql(f"NOT {test.text}", test.parameters)
        case AllOf(()) | AnyOf(()):
            return _Sql("1" if isinstance(condition, AllOf) else "0", ())
        case AllOf(parts) | AnyOf(parts):
            tests = list(map(_test, parts))
            word = " AND " if isinstance(condition, AllOf) else " OR "
            test = _joined(word, [test.text for test in tests], tests)
            return _Sql(f"({test.text})", test.parameters)
        case Among(numbers):
            return _Sql("p.id IN (SELECT value FROM json_each(?))", (str(list(numbers)),))
        case Mentions():
            select = _select(condition)
            return _Sql(f"+p.id IN ({select.text})", select.parameters)
        case ChangedSince(stamp):
            joined = "sources s CROSS JOIN history h"
            joined += f" ON h.source IN (s.id, -s.id / {ids.MAX_MODELS} * (s.id < 0))"
            return _Sql(
                f"EXISTS (SELECT 1 FROM {joined} WHERE s.product = p.id AND h.at >= ?)", (stamp,)
            )
    tests = _fact_tests(condition)
    # The plus keeps SQLite from searching the index of all values once for each product.
    own = [test.text.replace("unit =", "+unit =") for test in tests]
    test = _joined(
        " OR ", [f"EXISTS (SELECT 1 FROM facts WHERE product = p.id AND {t})" for t in own], tests
    )
    return _Sql(f"({test.text})", test.parameters)


def _fact_tests(fact: Fact) -> list[_Sql]:
    """Tests on a row of `facts`, of which one must hold."""
    name, measured = (fact.attribute,), (fact.attribute, fact.unit)
    of_unit = "attribute = ? AND unit = ? AND"
    match fact.operator:
        case "stated":
            return [_Sql("attribute = ?", name)]
        case "affirmed":
            return [_Sql("attribute = ? AND (unit != ? OR value)", (*name, BOOLEAN))]
        case "contains":
            test = "attribute = ? AND instr(' ' || replace(words, ';', ' ;') || ' ', ?)"
            return [_Sql(test, (*name, f" {fact.value} "))]
        case "overlaps":
            ends = *measured, fact.value, fact.up_to
            return [
                _Sql(f"{of_unit} value BETWEEN ? AND ? AND bound IS NULL", ends),
                _Sql(f"{of_unit} up_to >= ? AND value <= ?", ends),
            ]
        case "<" | "<=" | ">" | ">=" | "=":
            # "< 0.5 W" is surely below 1 W, but may not be above 0.3 W.
            test = f"{of_unit} value {fact.operator} ? AND coalesce(bound = ?, 1)"
            return [_Sql(test, (*measured, fact.value, fact.operator[0]))]
    raise ValueError(f"{fact.operator!r} is no operator")


def _match(mentions: Mentions) -> str:
    """FTS5's query. `spaced` leaves only letters and digits, so nothing ends a phrase early."""
    phrases = [
        f'"{words}"' + "*" * (len(words) >= _STEM_LETTERS and words.isalpha())
        for words in map(spaced, mentions.text.split())
        if words
    ]
    query = " ".join(phrases) or '""'
    return f"names : ({query})" if mentions.names_only else query


def _joined(separator: str, texts: list[str], parts: list[_Sql]) -> _Sql:
    return _Sql(separator.join(texts), tuple(value for part in parts for value in part.parameters))
