"""Checking a source by hand: confirming, correcting and deleting its pairs."""

import math
from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog import source_rows, storing, verdicts
from specsift.catalog.correcting import MAX_CHARS
from specsift.catalog.file import CatalogFile
from specsift.catalog.source_rows import StoredSource, public_id
from specsift.catalog.verdicts import DOUBT, P, ReviewedPair, Verdict, pair_id
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold_key
from specsift.normalize.products import typed
from specsift.records import Spec


class Review(Struct, frozen=True):
    """One source, and its pairs with what has been said of each."""

    entry: StoredSource
    pairs: list[ReviewedPair]


class Doubts(Struct, frozen=True):
    """A source with the number of its pairs that are worth a look."""

    id: str
    name: str | None
    source: str
    count: int


class Reviews:
    """One catalogue's verdicts. A source goes by its id. Mistakes raise `UsageError`."""

    def __init__(self, file: CatalogFile, domain: Domain) -> None:
        self._file = file
        self._domain = domain

    def of(self, source: str) -> Review:
        """A source as it stands."""
        with self._file.reading() as db:
            return _review(db, source)

    def doubtful(self, limit: int, before: str = "") -> list[Doubts]:
        """The newest sources that have doubtful pairs of their own, or those `before` one."""
        sql = f"""
            SELECT id, name, sources.source, doubts FROM (
                SELECT source AS id, count(*) AS doubts FROM specs INDEXED BY specs_in_doubt
                WHERE confidence < {DOUBT} AND source < ?
                GROUP BY source ORDER BY source DESC LIMIT ?
            ) JOIN sources USING (id) ORDER BY id DESC"""
        with self._file.reading() as db:
            rows = db.execute(sql, (source_rows.number_of(before) or math.inf, limit))
            return [Doubts(public_id(number), *rest) for number, *rest in rows]

    def confirm(self, source: str, *pairs: str) -> list[ReviewedPair]:
        """Vouch for those of these pairs of which nothing was said yet, and give them."""
        with self._file.writing() as db:
            review, wanted = _review(db, source), set(pairs)
            found = [pair for pair in review.pairs if pair.id in wanted and pair.state == "open"]
            said = {
                pair.id: Verdict(pair.variant, pair.read, replace(pair.read, confidence=1.0))
                for pair in found
            }
            verdicts.save(db, review.entry.id, said)
            record = verdicts.judged(review.entry.record, said)
            storing.restate(db, review.entry, record, self._domain)
            return found

    def correct(self, source: str, pair: str, key: str, value: str) -> None:
        """Give a pair other words, which are typed as a page's would be."""
        key, value = " ".join(key.split()), "\n".join(value.strip().splitlines())
        if not key or not value or len(key + value) > MAX_CHARS:
            cause = f"a pair needs a key and a value, of at most {MAX_CHARS:,} characters"
            raise UsageError(f"{cause}; fill in both, or delete the pair")
        with self._file.writing() as db:
            entry, found = _pair(db, source, pair)
            read = found.read
            made = replace(read, confidence=1.0)
            if (key, value) != (read.key, read.value):
                made = Spec(key=key, value=value, group=read.group, origin="user", where=read.where)
                # The other values settle whether "1,400" has a decimal comma.
                others = [spec for spec in entry.record.specs if spec != found.spec]
                record = replace(entry.record, specs=(*others, made), variants=())
                made = typed(record, self._domain).specs[-1]
            self._decide(db, entry, found, made)

    def delete(self, source: str, pair: str) -> None:
        """Take a pair out of its sheet."""
        with self._file.writing() as db:
            self._decide(db, *_pair(db, source, pair), None)

    def undo(self, source: str, pair: str) -> None:
        """Take back what was said of a pair."""
        with self._file.writing() as db:
            entry, found = _pair(db, source, pair)
            self._decide(db, entry, found, None if found.state == "lapsed" else found.read)
            db.execute("DELETE FROM verdicts WHERE source = ? AND pair = ?", (entry.id, pair))

    def amend(self, source: str, gained: Sequence[Spec], lost: Sequence[Spec]) -> None:
        """Add and remove what a wrapper reads differently. What the user vouched for stays."""
        with self._file.writing() as db:
            review = _review(db, source)
            record, known = review.entry.record, {pair.id: pair for pair in review.pairs}
            gone = [known.get(pair_id(None, spec)) for spec in lost]
            dropped = {pair.spec for pair in gone if pair and pair.state == "open"}
            new = tuple(spec for spec in gained if pair_id(None, spec) not in known)
            said = verdicts.load(db, review.entry.id)
            new = verdicts.judged(replace(record, specs=new), said).specs
            specs = (*(spec for spec in record.specs if spec not in dropped), *new)
            storing.restate(db, review.entry, replace(record, specs=specs), self._domain)

    def applied(self, record: P, product: str, place: str) -> P:
        """A reading that was just stored as part of a product, as the user has left its pairs."""
        sql = """
            SELECT DISTINCT id FROM addresses a JOIN verdicts USING (source)
            JOIN sources ON id = a.source WHERE address = ? AND product = ?"""
        with self._file.reading() as db:
            row = db.execute(sql, (place, source_rows.number_of(product))).fetchone()
            return verdicts.judged(record, verdicts.load(db, row[0])) if row else record

    def _decide(
        self, db: Connection, entry: StoredSource, pair: ReviewedPair, made: Spec | None
    ) -> None:
        sheet = dict(verdicts.sheets_of(entry.record)).get(pair.variant, ())
        earlier = verdicts.load(db, entry.id).get(pair.id)
        others = [spec for spec in sheet if spec != pair.spec]
        position = earlier.position if earlier else len(sheet)
        position = sheet.index(pair.spec) if pair.spec in sheet else position
        is_sole = all(fold_key(spec.key) != fold_key(pair.read.key) for spec in others)
        verdict = Verdict(pair.variant, pair.read, made, position, is_sole)
        verdicts.save(db, entry.id, {pair.id: verdict})
        others[position:position] = [made] if made else []
        record = verdicts.with_sheets(
            entry.record, lambda name, specs: tuple(others) if name == pair.variant else specs
        )
        storing.restate(db, entry, record, self._domain)


def _review(db: Connection, source: str) -> Review:
    found = source_rows.load(db, "id", source_rows.number_of(source))
    if not found:
        raise UsageError(f"the catalogue has no source '{source:.40}'; it may have been forgotten")
    return Review(found[0], verdicts.pairs_of(found[0].record, verdicts.load(db, found[0].id)))


def _pair(db: Connection, source: str, name: str) -> tuple[StoredSource, ReviewedPair]:
    review = _review(db, source)
    if pair := next((pair for pair in review.pairs if pair.id == name), None):
        return review.entry, pair
    raise UsageError("that pair is no longer in the sheet; reload it")
