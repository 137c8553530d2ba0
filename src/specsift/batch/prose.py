"""A product with what the rules of its domain packs find in its text."""

from functools import lru_cache

from msgspec.structs import asdict, replace

from specsift.document import Page, fragment_text
from specsift.document.body import paragraphs
from specsift.document.conllu import ParsedText
from specsift.document.parsers import parse
from specsift.document.sentences import Sentence, sentences_in
from specsift.errors import InputError
from specsift.knowledge.domain import Domain
from specsift.knowledge.words import Words
from specsift.normalize.products import typed
from specsift.normalize.values import parse_value
from specsift.readers.prose import ProseReader
from specsift.readers.prose.marks import with_digits
from specsift.records import Product, Spec

# A long book's chapter, which rules read in a second or two.
MAX_TEXT = 200_000
_NO_RULES = "Parsed sentences are read by rules; give a pack that has some with --domain."


def with_prose(product: Product, page: Page | None, domain: Domain) -> Product:
    """The product with the facts in its sentences, unless it states the same attribute already."""
    plain = _as_product(product)
    if domain.rules is None:
        return plain if plain is product else replace(plain, notes=(_NO_RULES,))
    sentences = sentences_of(product, page, domain.words, is_product=domain.kind is None)
    if domain.parser and not isinstance(product, ParsedText):
        parse(sentences, domain.parser)
    found = _reader(domain).read(sentences, product.category)
    specs = _unstated(plain, [_with_number(spec, plain, domain) for spec in found], domain)
    # The notes of a page without specifications say why it has none.
    notes = () if specs and page and not plain.specs else plain.notes
    return replace(plain, kind=domain.kind or plain.kind, specs=plain.specs + specs, notes=notes)


def sentences_of(
    product: Product, page: Page | None, words: Words, *, is_product: bool
) -> list[Sentence]:
    """The sentences that rules read, each once. Raises `InputError` past `MAX_TEXT`.

    They are the name's and the description's, and then those of the page's body. Of an article,
    whose description only repeats it, they are the headline's and the body's.
    """
    if isinstance(product, ParsedText):
        return [Sentence(t.text, where=f"line {t.line}", tree=t.words) for t in product.trees]
    body = (
        [(text, page.outline.xpath(e)) for text, e in paragraphs(page.outline, words)]
        if page
        else []
    )
    description = (product.description or "") if is_product or not body else ""
    if "</" in description or "<br" in description:  # shops export descriptions as HTML
        description = fragment_text(description)
    texts = [(description, "description"), *body]
    if len(product.name or "") + sum(len(text) for text, _ in texts) > MAX_TEXT:
        cause = f"its text is longer than the {MAX_TEXT:,} characters that rules read; split it"
        raise InputError(product.source, "too_large", cause)
    once: dict[str, Sentence] = {}
    for text, where in texts:
        for sentence in sentences_in(text, where, words=words):
            once.setdefault(sentence.text, sentence)
    return [*sentences_in(product.name or "", "name", is_name=True, words=words), *once.values()]


@lru_cache(maxsize=8)
def _reader(domain: Domain) -> ProseReader:
    assert domain.rules
    return ProseReader(domain.rules, domain.rankings, domain.units, domain.words)


def _as_product(product: Product) -> Product:
    if not isinstance(product, ParsedText):
        return product
    return Product(**{name: value for name, value in asdict(product).items() if name != "trees"})


def _with_number(spec: Spec, product: Product, domain: Domain) -> Spec:
    """Only sentences spell numbers out, so those are read here, and kept by `typed`."""
    if (plain := with_digits(spec.value, domain.words)) == spec.value:
        return spec
    return replace(
        spec, parsed=parse_value(plain, spec.key, product.language, domain.units, domain.words)
    )


def _unstated(product: Product, found: list[Spec], domain: Domain) -> tuple[Spec, ...]:
    if not (found and product.specs):
        return tuple(found)
    named = typed(replace(product, specs=(*product.specs, *found), variants=()), domain).specs
    own, added = named[: len(product.specs)], named[len(product.specs) :]
    stated = {name for spec in own if spec.value for name in (spec.attribute, spec.key)}
    pairs = zip(found, added, strict=True)
    return tuple(spec for spec, n in pairs if stated.isdisjoint((n.attribute, n.key)))
