"""Checking a source by hand: verdicts on its pairs, lessons for its site, and undoing them."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog import actions, links, product_actions, source_rows, storing, verdicts
from specsift.catalog.actions import Action
from specsift.catalog.correcting import MAX_CHARS
from specsift.catalog.file import CatalogFile
from specsift.catalog.ids import family_of
from specsift.catalog.source_rows import StoredSource, public_id
from specsift.catalog.verdicts import DOUBT, P, ReviewedPair, Verdict, identity, pair_id, wording
from specsift.catalog.wrappers import Wrappers
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold_key
from specsift.normalize.products import typed
from specsift.records import Spec, wrapper_rule


class Review(Struct, frozen=True):
    """One source, and its pairs with what has been said of each. `last` is what undo takes back.

    Where one of its variants was asked for, `model` is that variant's name.
    """

    entry: StoredSource
    pairs: list[ReviewedPair]
    last: Action | None = None
    model: str | None = None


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
        """A source as it stands. A model's pairs are among its family's."""
        with self._file.reading() as db:
            return _review(db, source)

    def doubtful(self, limit: int, before: str = "") -> list[Doubts]:
        """The newest sources that have doubtful pairs of their own, or those `before` one."""
        sql = f"""
            SELECT id, name, sources.source, doubts FROM (
                SELECT source AS id, count(*) AS doubts FROM specs INDEXED BY specs_in_doubt
                WHERE confidence < {DOUBT} AND source > 0 AND source < ?
                GROUP BY source ORDER BY source DESC LIMIT ?
            ) JOIN sources USING (id) ORDER BY id DESC"""
        with self._file.reading() as db:
            rows = db.execute(sql, (source_rows.number_of(before) or math.inf, limit))
            return [Doubts(public_id(number), *rest) for number, *rest in rows]

    def count_doubtful(self) -> int:
        """How many sources `doubtful` has in all."""
        sql = f"""SELECT count(DISTINCT source) FROM specs INDEXED BY specs_in_doubt
            WHERE confidence < {DOUBT}"""
        with self._file.reading() as db:
            return int(db.execute(sql).fetchone()[0])

    def confirm(self, source: str, *pairs: str) -> None:
        """Vouch for those of these pairs of which nothing was said yet. Their keys become known."""
        with self._file.writing() as db:
            review, wanted = _review(db, source), set(pairs)
            found = [pair for pair in review.pairs if pair.id in wanted and pair.state == "open"]
            made = {pair: replace(pair.read, confidence=1.0) for pair in found}
            self._act(db, review, "confirm", _verdicts_on(db, review, made))

    def correct(self, source: str, pair: str, key: str, value: str) -> None:
        """Give a pair other words, which are typed as a page's would be."""
        key, value = " ".join(key.split()), "\n".join(value.strip().splitlines())
        if not key or not value or len(key + value) > MAX_CHARS:
            cause = f"a pair needs a key and a value, of at most {MAX_CHARS:,} characters"
            raise UsageError(f"{cause}; fill in both, or delete the pair")
        with self._file.writing() as db:
            review, found = _pair(db, source, pair)
            read, record = found.read, review.entry.record
            made = replace(read, confidence=1.0)
            if (key, value) != (read.key, read.value):
                made = Spec(key=key, value=value, group=read.group, origin="user", where=read.where)
                made = replace(made, condition=read.condition, symbol=read.symbol)
                # The other values settle whether "1,400" has a decimal comma.
                others = [spec for spec in record.specs if spec != found.spec]
                record = replace(record, specs=(*others, made), variants=())
                made = typed(record, self._domain).specs[-1]
            self._act(db, review, "correct", _verdicts_on(db, review, {found: made}))

    def delete(self, source: str, pair: str) -> None:
        """Take a pair out of its sheet."""
        with self._file.writing() as db:
            review, found = _pair(db, source, pair)
            if found.state != "deleted":
                self._act(db, review, "delete", _verdicts_on(db, review, {found: None}))

    def restore(self, source: str, pair: str) -> None:
        """Withdraw what was said of a pair, and leave it as its source has it now, if at all."""
        with self._file.writing() as db:
            review, found = _pair(db, source, pair)
            if found.state != "open":
                self._act(db, review, "restore", {pair: None})

    def teach(
        self, source: str, key: str, site: str, wrapper: str, gained: Mapping[str, Sequence[Spec]]
    ) -> None:
        """Keep the text of a wrapper that adds to a site's sheets, and give sources its pairs."""
        with self._file.writing() as db:
            number = Wrappers(self._file).add(site, wrapper, "taught")
            for name, specs in gained.items():
                entry = _review(db, name).entry
                added = tuple(replace(spec, rule=wrapper_rule(number)) for spec in specs)
                record = replace(entry.record, specs=entry.record.specs + added)
                storing.restate(db, entry, record, self._domain)
            actions.log(db, _review(db, source).entry.id, Action("teach", key, wrapper=number))

    def correct_product(
        self, source: str, values: Mapping[str, str | None], reset: Collection[str] = ()
    ) -> None:
        """Set fields of a source's product, and `reset` others. A price is this source's alone."""
        with self._file.writing() as db:
            sheet = _review(db, source).entry.id
            if values or reset:
                action = product_actions.correct(
                    db, _number(db, source), values, reset, self._domain
                )
                actions.log(db, sheet, action)

    @contextmanager
    def relinking(
        self, source: str, kind: actions.Kind, subject: str, *others: str
    ) -> Iterator[None]:
        """A block that joins or parts the products of these sources, as an action on the first."""
        with self._file.writing() as db:
            products = {links.product_of(db, _number(db, name)) for name in (source, *others)}
            members = [number for product in products for number in links.members_of(db, product)]
            before = product_actions.links_of(db, members)
            yield
            after = product_actions.links_of(db, members)
            changed = tuple(
                (*two, before.get(two)) for two in after if after[two] != before.get(two)
            )
            actions.log(db, _review(db, source).entry.id, Action(kind, subject, links=changed))

    def undo(self, source: str, action: int | None = None) -> Action:
        """Take back the last action on a source, and give it. An `action` must be its id."""
        with self._file.writing() as db:
            review = _review(db, source)
            if not (last := review.last):
                raise UsageError("there is nothing to undo on this sheet")
            if action not in (None, last.id):
                raise UsageError("the sheet has changed since it was shown; reload it")
            if last.wrapper:
                self._unteach(db, last.wrapper)
            elif last.verdicts:
                self._change(db, review, last.verdicts)
            else:
                product_actions.take_back(db, last, self._domain)
            actions.drop(db, last)
            return last

    def applied(self, record: P, product: str, place: str) -> P:
        """A reading that was just stored as part of a product, as the user has left its pairs."""
        sql = """
            SELECT DISTINCT id FROM addresses a JOIN verdicts USING (source)
            JOIN sources ON id = a.source WHERE address = ? AND product = ?"""
        with self._file.reading() as db:
            row = db.execute(sql, (place, source_rows.number_of(product))).fetchone()
            return verdicts.judged(record, verdicts.load(db, row[0])) if row else record

    def _act(
        self, db: Connection, review: Review, kind: actions.Kind, said: Mapping[str, Verdict | None]
    ) -> None:
        if said:
            earlier = verdicts.load(db, review.entry.id)
            keys = [pair.spec.key for pair in review.pairs if pair.id in said]
            subject = f"{len(keys)} pairs" if keys[1:] else keys[0]
            action = Action(kind, subject, {name: earlier.get(name) for name in said})
            actions.log(db, review.entry.id, action)
            self._change(db, review, said)

    def _change(self, db: Connection, review: Review, said: Mapping[str, Verdict | None]) -> None:
        """Put verdicts in place of the present ones, on the pairs as the source has them now."""
        entry, pairs = review.entry, {pair.id: pair for pair in review.pairs}
        earlier, kept = verdicts.load(db, entry.id), dict(said)
        sheets = {variant: list(specs) for variant, specs in verdicts.sheets_of(entry.record)}
        for name, verdict in said.items():
            now = verdict and pair_id(verdict.variant, verdict.latest or verdict.read)
            pair = pairs.get(name) or pairs.get(now or "")
            read = pair.read if pair and not pair.is_gone else None
            kept[name] = verdict and verdict.seeing(read)
            if pair and read and pair.variant in sheets:
                made = verdict.applied(read) if verdict else read
                if pair.state != "deleted":
                    _replace(sheets[pair.variant], pair.spec, made)
                elif made:
                    sheets[pair.variant].insert(earlier[pair.id].position, made)
        verdicts.save(db, entry.id, kept)
        record = verdicts.with_sheets(entry.record, lambda variant, _: tuple(sheets[variant]))
        storing.restate(db, entry, record, self._domain)

    def _unteach(self, db: Connection, wrapper: int) -> None:
        """Drop a wrapper with the pairs that it added, even to pages that were read later."""
        Wrappers(self._file).drop(wrapper)
        sql = """SELECT source FROM specs WHERE rule = ?1
            UNION SELECT source FROM verdicts WHERE instr(verdict, CAST(json_quote(?1) AS BLOB))"""
        for (number,) in db.execute(sql, (rule := wrapper_rule(wrapper),)).fetchall():
            review = _review(db, public_id(number))
            added = [pair for pair in review.pairs if pair.read.rule == rule]
            gone, record = {pair.spec for pair in added}, review.entry.record
            verdicts.save(db, number, {pair.id: None for pair in added})
            specs = tuple(spec for spec in record.specs if spec not in gone)
            storing.restate(db, review.entry, replace(record, specs=specs), self._domain)


def _verdicts_on(
    db: Connection, review: Review, made: Mapping[ReviewedPair, Spec | None]
) -> dict[str, Verdict]:
    """The verdicts that make these of their pairs."""
    earlier = verdicts.load(db, review.entry.id)
    sheets = verdicts.sheets_of(review.entry.record)
    places = {(variant, spec): n for variant, specs in sheets for n, spec in enumerate(specs)}
    read = [(pair.variant, pair.read) for pair in review.pairs if not pair.is_gone]
    keys = Counter((variant, fold_key(spec.key)) for variant, spec in read)
    wordings = Counter(wording(*pair) for pair in read)
    return {
        pair.id: Verdict(
            pair.variant,
            pair.read,
            spec,
            places.get((pair.variant, pair.spec), was.position if was else 0),
            is_sole=keys[pair.variant, fold_key(pair.read.key)] == 1,
            has_twin=wordings[wording(pair.variant, pair.read)] > 1,
        )
        for pair, spec in made.items()
        for was in [earlier.get(pair.id)]
    }


def _replace(sheet: list[Spec], old: Spec, new: Spec | None) -> None:
    """A pair that a page repeats word for word is one pair, so all its copies change."""
    if old.origin == "user":
        places = [sheet.index(old)]
    else:
        same = identity(None, old)
        places = [
            n for n, s in enumerate(sheet) if s.value == old.value and identity(None, s) == same
        ]
    for place in reversed(places):
        is_first = place == places[0]
        sheet[place : place + 1] = [new] if new and is_first else []


def _number(db: Connection, source: str) -> int:
    if not links.product_of(db, number := source_rows.number_of(source) or 0):
        raise UsageError(f"the catalogue has no source '{source:.40}'; it may have been forgotten")
    return number


def _review(db: Connection, source: str) -> Review:
    number = _number(db, source)
    (entry,) = source_rows.load(db, "id", family_of(number))
    model = source_rows.load(db, "id", number, specs=False)[0].variant if number < 0 else None
    pairs = verdicts.pairs_of(entry.record, verdicts.load(db, entry.id))
    return Review(entry, pairs, actions.last(db, entry.id), model)


def _pair(db: Connection, source: str, name: str) -> tuple[Review, ReviewedPair]:
    review = _review(db, source)
    if pair := next((pair for pair in review.pairs if pair.id == name), None):
        return review, pair
    raise UsageError("that pair is no longer in the sheet; reload it")
