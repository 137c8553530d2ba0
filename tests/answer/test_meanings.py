import typing

from specsift.answer.questions.meanings import WordRole
from specsift.answer.questions.tokens import grammar
from specsift.knowledge.words import shipped_words


def test_the_roles_of_words_are_the_lists_of_the_word_file():
    lexicons = [grammar(topic, shipped_words()) for topic in ("prices", "products")]
    roles = {sense.role for lexicon in lexicons for (sense,) in lexicon.values()}
    assert roles == set(typing.get_args(WordRole))
