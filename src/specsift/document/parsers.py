"""Dependency trees from spaCy. Only this module knows it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from specsift.document.sentences import Sentence, TreeWord
from specsift.errors import UsageError


@cache
def pipeline(name: str) -> Any:
    """An installed spaCy pipeline, by name or folder. Raises UsageError with how to install it."""
    download = f"python -m spacy download {name}"
    try:
        import spacy
    except ImportError:
        cause = f"the parser {name} needs spaCy; run: pip install 'specsift[nlp]' && {download}"
        raise UsageError(cause) from None
    try:
        loaded = spacy.load(name, exclude=["ner"])
    except OSError:
        raise UsageError(f"the parser {name} is not installed; run: {download}") from None
    except (ImportError, ValueError) as error:
        detail = " ".join(str(error).split())
        raise UsageError(f"the parser {name} cannot be loaded: {detail:.300}") from None
    return loaded


def parse(sentences: Sequence[Sentence], name: str) -> None:
    """Give each sentence that has none the tree that the pipeline `name` finds."""
    bare = [sentence for sentence in sentences if not sentence.tree]
    for sentence, parsed in zip(bare, pipeline(name).pipe(s.text for s in bare), strict=True):
        sentence.tree = [
            TreeWord(
                word.idx,
                word.idx + len(word),
                (word.lemma_ or word.text).lower(),
                word.pos_.lower(),
                word.dep_.lower(),
                -1 if word.head.i == word.i else word.head.i,
                str(word.morph).lower(),
            )
            for word in parsed
        ]
