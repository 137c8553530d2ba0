"""Whatever is done to a catalogue, and in whatever order, its tables fit together."""

import random
import sqlite3
from contextlib import closing, suppress

import pytest

from specsift.catalog import Selection, storing
from specsift.catalog.ids import leading, public_id
from specsift.errors import UsageError
from specsift.knowledge.domain import load_domain
from specsift.records import Spec, Variant

GTINS = [None, None, "4006381333931", "4006381333948", "5901234123457"]
DERIVED = ("products", "facts")


def read(chance, put, _catalog, _ids):
    def sold():
        return {"gtin": chance.choice(GTINS), "price": chance.choice([None, "10", "12"])}

    def weight():
        return f"{chance.randint(1, 3)} kg"

    names = chance.choices(["P100", "P200", "Red", "Red"], k=chance.choice([0, 0, 1, 3]))
    variants = [
        Variant(name=n, specs=(Spec(key="Weight", value=weight()),), **sold()) for n in names
    ]
    page = f"{chance.choice(['a', 'b', 'orla'])}.example/{chance.randrange(2)}"
    name = chance.choice(["Orla K100", "Orla P100", "Orla pumps"])
    put(page, name, {"Weight": weight()}, variants=tuple(variants), **sold())


def amend(chance, _put, catalog, ids):
    one, other = chance.choices(ids, k=2)
    values = chance.choice([{"gtin": chance.choice(GTINS)}, {"price": "7"}, {"weight": "9 kg"}])
    chance.choice(
        [
            lambda: catalog.correct(one, values),
            lambda: catalog.correct(one, values, source=one),
            lambda: catalog.correct(one, {}, undo=list(values)),
            lambda: catalog.join([one, other], force=True),
            lambda: catalog.part([one]),
            lambda: catalog.dismiss(one, other),
            lambda: catalog.remove([one]),
            lambda: catalog.forget([one]),
            lambda: catalog.mark_gone(catalog.reviews.of(one).entry.place),
        ]
    )()


def rows(db):
    return [set(db.execute(f"SELECT * FROM {table}")) for table in DERIVED]


@pytest.mark.parametrize("seed", range(5))
def test_any_sequence_of_readings_and_corrections(catalog, put, db, seed):
    chance = random.Random(seed)
    with closing(sqlite3.connect(db)) as raw:
        for _ in range(40):
            ids = [public_id(number) for (number,) in raw.execute("SELECT id FROM sources")]
            with suppress(UsageError):
                chance.choice([read, amend] if ids else [read])(chance, put, catalog, ids)
            members = {}
            for number, product in raw.execute("SELECT id, product FROM sources"):
                members.setdefault(product, []).append(number)
            assert all(product == leading(numbers) for product, numbers in members.items())
            kept = rows(raw)
            assert {row[0] for row in kept[0]} == members.keys()
            storing.reindex(raw, members, load_domain())
            assert not [a ^ b for a, b in zip(rows(raw), kept, strict=True) if a != b]
            raw.rollback()
            for selection in Selection(), Selection(where="has weight"), Selection(since="2020"):
                given = [x.id for p in catalog.products(selection) for x in (p, *p.variants)]
                assert len(given) == len(set(given))
            assert all(pair.id != pair.other_id for pair in catalog.duplicates())
