"""Texts and the values wanted from them, to a domain pack of rules."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.downloads import download_ahead
from specsift.batch.failures import error_of, failure_of
from specsift.batch.parts import Part, parts_of
from specsift.batch.prose import sentences_of
from specsift.batch.session import Session
from specsift.document.parsers import parse, pipeline
from specsift.document.sentences import Sentence
from specsift.errors import InputError, UsageError
from specsift.knowledge.domain import FORMAT, Domain, load_domain
from specsift.knowledge.packfile import as_name, plain_separators
from specsift.knowledge.ranking import ranking_text
from specsift.knowledge.rules import BASE, read_rules
from specsift.knowledge.words import Words
from specsift.learning.pack_folders import new_folder, write_pack
from specsift.learning.rules.categories import CategoryLearner, LearntRule
from specsift.learning.rules.examples import TextExample
from specsift.learning.rules.training import LearntPack, learn
from specsift.normalize.attributes import attribute_of
from specsift.readers import read_product
from specsift.readers.prose import Rulebook
from specsift.readers.prose.findings import folded
from specsift.records import Failure, Product
from specsift.sources.content import open_page, unpacked
from specsift.sources.files import read_file
from specsift.sources.inputs import inputs_of

# A key is of a kind, or of a dimension, if this share of its values is.
_TYPICAL = 0.8
_LINE_PHRASES = 6


def files_of(
    knowledge: LearntPack, manifest: Mapping[str, str | None], domain: Domain
) -> dict[str, str]:
    """The text of each file by its name. `manifest` has the fields of `pack.txt`."""
    stated = [f"{name} = {_one_line(text)}" for name, text in manifest.items() if text]
    files = {
        "pack.txt": [f"format = {FORMAT}", *stated],
        "rules.txt": _rules(knowledge),
        "classes.txt": _classes(knowledge),
        "attributes.txt": _attributes(knowledge, domain),
        "categories.txt": _categories(knowledge, domain),
        "ranking.json": [ranking_text(knowledge.rankings)],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _rules(knowledge: LearntPack) -> Iterator[str]:
    yield "# Rules with a precision propose values, and ranking.json picks among them."
    yield "# A rule that you add without one is believed, and outranks them."
    for rule in knowledge.rules:
        yield f"\n[{rule.name}]"
        yield f"match: {rule.pattern}"
        yield from [f"in: {rule.place}"] if rule.place else []
        yield from [f"category: {rule.category}"] if rule.category else []
        yield f"precision: {rule.precision:.2f}"
        yield f"coverage: {rule.covered} of {rule.wanted}"


def _classes(knowledge: LearntPack) -> Iterator[str]:
    yield "# The values that recur in the examples."
    for category in knowledge.categories:
        for name, phrases in category.classes.values():
            yield ""
            for start in range(0, len(phrases), _LINE_PHRASES):
                yield f"{name}: {' | '.join(phrases[start : start + _LINE_PHRASES])}"


def _attributes(knowledge: LearntPack, domain: Domain) -> Iterator[str]:
    yield "# The keys that the shipped terminology lacks.\n\n[Learnt]"
    defined = set(domain.attributes)
    for category in knowledge.categories:
        for key in category.keys:
            name, label = attribute_of(key, domain), key.replace("|", " ")
            if name.isidentifier() and name not in defined and label.strip():
                defined.add(name)
                yield f"{name}: {label} | {_kind(category, key, domain)}"


def _kind(category: CategoryLearner, key: str, domain: Domain) -> str:
    kinds = {f"<{name}>": name for name in domain.units.dimensions()}
    kinds |= {"<code>": "identifier", "<number>": "count"}
    seen = Counter(
        next((k for label, k in kinds.items() if end in e.text[s][label].get(start, ())), "text")
        for e in category.examples
        for s, start, end in e.places.get(key, ())
    )
    kind, count = seen.most_common(1)[0]
    return kind if count >= _TYPICAL * seen.total() else "text"


def _categories(knowledge: LearntPack, domain: Domain) -> Iterator[str]:
    yield "# The attributes that the examples of each category have, the most frequent first."
    for category in knowledge.categories:
        names = [
            name for key in category.keys if (name := attribute_of(key, domain)).isidentifier()
        ]
        if category.name and names:
            yield f"\n[{as_name(category.name)}]\nattributes: {' | '.join(dict.fromkeys(names))}"


__all__ = ["LearntRule", "Lesson", "learn_rules"]

# All examples are in memory at once, at about 6 kB a token.
MAX_TOKENS = 500_000

Path = str | os.PathLike[str]


class Lesson(Struct, frozen=True, kw_only=True):
    """What `learn_rules` wrote, and from how many examples.

    `missed` names each value that is not in its example's text. `failures` are examples that could
    not be read. `rare` lists the keys that too few examples of their category show.
    """

    examples: int
    rules: tuple[LearntRule, ...]
    missed: tuple[Failure, ...]
    failures: tuple[Failure, ...]
    rare: tuple[str, ...]


def learn_rules(
    session: Session,
    examples: Path | Iterable[Product],
    folder: Path,
    *,
    kind: str | None = None,
    parser: str | None = None,
    on_round: Callable[[], None] | None = None,
) -> Lesson:
    """Carry out `specsift.learn_rules`, which describes the arguments."""
    target, domain = new_folder(folder), load_domain()
    if parser:
        pipeline(parser)
    base = os.path.dirname(examples) if isinstance(examples, str | os.PathLike) else ""
    records, failures = _records(examples, session)
    kind = _checked(kind or next((record.kind for record in records if record.kind), None))
    guards = Rulebook(
        read_rules([BASE], domain.units.dimensions()), domain.units, words=domain.words
    )
    taught, missed, tokens = list[TextExample](), list[Failure](), 0
    for record in _spelt_alike(records):
        try:
            sentences = _text(record, base, kind, session, domain.words)
        except InputError as error:
            failures.append(failure_of(record, error))
            continue
        if (tokens := tokens + sum(len(sentence.tokens) for sentence in sentences)) > MAX_TOKENS:
            raise UsageError(f"the examples have more than {MAX_TOKENS:,} tokens; give fewer")
        if parser:
            parse(sentences, parser)
        taught.append(TextExample(sentences, record.category, record.specs, guards))
        missed += _missed(record, taught[-1])
    knowledge = learn(taught, on_round or (lambda: None))
    if not knowledge.categories:
        first = next((f" ({problem.error})" for problem in (*failures, *missed)), "")
        cause = f"no key has a value in the texts of two examples of one category{first}"
        raise UsageError(f'{cause}; give more, each with a "description" and its "specs"')
    manifest = {"name": target.resolve().name, "kind": kind, "parser": parser}
    write_pack(target, files_of(knowledge, manifest, domain))
    return Lesson(
        examples=len(taught),
        rules=tuple(knowledge.rules),
        missed=tuple(missed),
        failures=tuple(failures),
        rare=_rare(taught, knowledge),
    )


def _checked(kind: str | None) -> str | None:
    if kind and not kind.isidentifier():
        raise UsageError(f"{kind!r} is no kind; write one word, such as TrafficAccident")
    return kind


def _parts(source: Path, session: Session) -> list[Part]:
    with closing(download_ahead(inputs_of([source]), session)) as inputs:
        return list(parts_of(inputs, words=session.domain.words))


def _records(
    examples: Path | Iterable[Product], session: Session
) -> tuple[list[Product], list[Failure]]:
    parts = _parts(examples, session) if isinstance(examples, str | os.PathLike) else list(examples)
    if not all(isinstance(part, Product | Failure) for part in parts):
        raise UsageError('examples are records; give a JSON Lines file, each line with "specs"')
    failures = [part for part in parts if isinstance(part, Failure)]
    if len(failures) == len(parts) == 1:
        raise UsageError(failures[0].error)
    return [part for part in parts if isinstance(part, Product)], failures


def _spelt_alike(records: list[Product]) -> Iterator[Product]:
    """The records with one spelling of each category, and each key on one line."""
    spellings: dict[str, str | None] = {"": None}
    for record in records:
        category = _on_a_line(record.category or "")
        specs = [replace(s, key=_on_a_line(s.key), value=s.value.strip()) for s in record.specs]
        yield replace(
            record,
            category=spellings.setdefault(folded(category), category),
            specs=tuple(spec for spec in specs if spec.key and spec.value),
        )


def _on_a_line(name: str) -> str:
    """A name as it reads back from a pack's file."""
    return " ".join(plain_separators(name).split())


def _text(
    record: Product, base: str, kind: str | None, session: Session, words: Words
) -> list[Sentence]:
    product, page = record, None
    place = record.source if "://" in record.source else os.path.join(base, record.source)
    if not record.description and ("://" in place or os.path.isfile(place)):
        part, *more = _parts(place, session) or [record]
        if isinstance(part, Failure):
            raise error_of(part)
        if more:
            raise InputError(place, "bad_row", "an example has one text; split this file")
        if isinstance(part, Product):
            product = part
        else:
            page = open_page(
                unpacked(read_file(part) if isinstance(part, str) else part), words=words
            )
            product = read_product(page)
    if not (sentences := sentences_of(product, page, words, is_product=kind is None)):
        cause = 'the example has no text; give it a "description", or an existing "source" page'
        raise InputError(record.source, "bad_row", cause)
    return sentences


def _missed(record: Product, example: TextExample) -> Iterator[Failure]:
    for spec in example.missed:
        cause = f"{spec.key} = {spec.value!r:.80} is not in its text; write it as the text does"
        yield failure_of(record, InputError(record.source, "example_not_found", cause))
    for key in example.denied:
        cause = f"the text denies its {key} or says it of something else; it was not learnt from"
        yield failure_of(record, InputError(record.source, "example_not_found", cause))


def _rare(examples: list[TextExample], knowledge: LearntPack) -> tuple[str, ...]:
    learnt = {(category.name, key) for category in knowledge.categories for key in category.keys}
    wanted = Counter((example.category, key) for example in examples for key in example.places)
    return tuple(f"{k} in {c}" if c else k for c, k in wanted if (c, k) not in learnt)
