"""Examples to rules, dictionaries and scores."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from specsift.knowledge.ranking import Ranking, Scores
from specsift.readers.prose.learning.categories import Category, LearntRule
from specsift.readers.prose.learning.examples import Example
from specsift.readers.prose.learning.scoring import Judged, fit
from specsift.readers.prose.learning.tagger import Corpus, Tagger
from specsift.readers.prose.ranking.candidates import candidates_of
from specsift.readers.prose.ranking.ranker import words_in

# The score must learn how far to trust rules and tagger on texts that they have not seen. So each
# of this many parts of the examples gets its candidates from what the others teach.
FOLDS = 5


class Knowledge(NamedTuple):
    """All that was learnt."""

    categories: list[Category]
    rules: list[LearntRule]
    rankings: list[Ranking]


def learn(examples: Sequence[Example], on_round: Callable[[], None] = lambda: None) -> Knowledge:
    """What the examples teach. `on_round` is called after each of `FOLDS` + 1 rounds of work."""
    categories = _categories(examples)
    if not categories:
        return Knowledge([], [], [])
    ordered = [example for category in categories for example in category.examples]
    corpus = Corpus(ordered, {category.name: list(category.keys) for category in categories})
    judged: list[Judged] = []
    for fold in range(FOLDS):
        judged += _judged(categories, corpus, fold)
        on_round()
    weights = fit(judged, [(c.name, key) for c in categories for key in c.keys])
    tagger = Tagger(corpus, range(len(ordered)))
    rankings = [
        Ranking(
            category=category.name,
            examples=len(category.examples),
            words=_words(category),
            tagger=tagger.sparse(category.name),
            keys=[
                Scores(key, values, weights[category.name, key])
                for key, values in category.counts(set(range(len(category.examples)))).items()
            ],
        )
        for category in categories
    ]
    rules = [rule for category in categories for rule in category.rules()]
    on_round()
    return Knowledge(categories, rules, rankings)


def _categories(examples: Sequence[Example]) -> list[Category]:
    grouped: dict[str | None, list[Example]] = {}
    for example in examples:
        grouped.setdefault(example.category, []).append(example)
    class_names: set[str] = set()
    categories = (Category(name, members, class_names) for name, members in grouped.items())
    return [category for category in categories if category.keys]


def _judged(categories: list[Category], corpus: Corpus, fold: int) -> Iterator[Judged]:
    """The candidates in one part of the examples, as proposed by what the rest teaches."""
    numbers = [number for category in categories for number in range(len(category.examples))]
    tagger = Tagger(corpus, [index for index, n in enumerate(numbers) if n % FOLDS != fold])
    first = 0
    for category in categories:
        unseen = set(range(fold, len(category.examples), FOLDS))
        seen = set(range(len(category.examples))) - unseen
        counts, findings = category.counts(seen), category.findings(category.clauses(seen), unseen)
        for number in sorted(unseen):
            example, spans = category.examples[number], corpus.samples[first + number].spans
            chances = tagger.chances(first + number)
            proposed = candidates_of(example.sentences, spans, chances, findings[number], counts)
            for key in filter(example.teaches, proposed):
                for value, _, features in proposed[key]:
                    yield Judged(
                        (category.name, key), features, value in example.values.get(key, ())
                    )
        first += len(category.examples)


def _words(category: Category) -> dict[str, int]:
    counts = Counter(word for example in category.examples for word in words_in(example.sentences))
    return {word: count for word, count in sorted(counts.items()) if count > 1}
