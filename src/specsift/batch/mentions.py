"""Linking the names in a text to a catalogue's records."""

from typing import TYPE_CHECKING

from msgspec.structs import asdict

from specsift.batch.prose import MAX_TEXT
from specsift.batch.session import Session
from specsift.document.sentences import Sentence, sentences_in
from specsift.errors import UsageError
from specsift.records import Linked, Mention, Product

if TYPE_CHECKING:
    from specsift.batch.auto_wrappers import AutoWrappers


def mentions(session: Session, text: str) -> list[Mention]:
    """Carry out `specsift.mentions`, which describes the arguments."""
    if len(text) > MAX_TEXT:
        raise UsageError(f"the text has over {MAX_TEXT:,} characters; give it in parts")
    with session.catalog() as catalog:
        return catalog.linker.mentions(sentences_in(text, words=session.domain.words))


def linked(product: Product, sentences: list[Sentence], auto_wrappers: "AutoWrappers") -> Product:
    """The record with its mentions, unless it is of a kind that has other fields of its own."""
    if type(product) is not Product:
        return product
    return Linked(**asdict(product), mentions=tuple(auto_wrappers.mentions(sentences)))
