"""What was learnt from examples, as the files of a domain pack."""

from collections import Counter
from collections.abc import Iterator, Mapping

from specsift.knowledge.domain import FORMAT, Domain
from specsift.knowledge.packfile import as_name
from specsift.knowledge.ranking import ranking_text
from specsift.normalize.attributes import attribute_of
from specsift.readers.prose.learning.categories import CategoryLearner
from specsift.readers.prose.learning.learner import LearntPack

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
