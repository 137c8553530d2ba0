"""A stored source beside its page, and teaching its site's wrapper a key that was missed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from specsift.batch.auto_wrappers import AutoWrappers, site_of_page
from specsift.catalog import Catalog
from specsift.catalog.addresses import UPLOAD, site_of
from specsift.catalog.reviews import Review
from specsift.catalog.source_rows import StoredSource, public_id
from specsift.catalog.verdicts import pair_id
from specsift.document import Page
from specsift.errors import InputError, UsageError
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.products import typed
from specsift.readers.wrappers import Wrapper
from specsift.readers.wrappers.induction import learn_by_keys
from specsift.records import Spec
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.web.services.context import AppContext

#: A lesson is tried on so many other pages before it is saved.
PREVIEWED = 10
#: And it is applied at once to so many, in a few seconds. The rest get it when next read.
APPLIED = 200


class PageEffect(Struct, frozen=True):
    """What a lesson changes in the sheet of one source."""

    id: str
    name: str | None
    gained: tuple[Spec, ...]
    lost: tuple[Spec, ...]


class TaughtKey(Struct, frozen=True):
    """What a key teaches: on its own page first, then on others. `site` keeps the wrapper."""

    site: str | None
    effects: list[PageEffect]


def page_of(catalog: Catalog, entry: StoredSource, words: Words) -> Page | None:
    """A source's page: its kept copy, or the file that a command read. Nothing is fetched."""
    source = entry.record.source
    is_file = entry.kind == "page" and not site_of(source) and not source.startswith(UPLOAD)
    with suppress(InputError):
        if copy := catalog.copies.of(entry):
            return open_page(copy, words=words)
        if is_file and os.path.isabs(entry.origin) and os.path.isfile(entry.origin):
            return open_page(read_file(entry.origin), words=words)
    return None


def confirm(catalog: Catalog, source: str, pairs: list[str]) -> None:
    """Vouch for pairs. Their keys become known, and help to find the sheets of other sites."""
    with catalog.transaction():
        keys = [pair.read.key for pair in catalog.reviews.confirm(source, *pairs)]
        catalog.keys.add(keys, catalog.reviews.of(source).entry.site or "", confirmed=True)


def teach(
    context: AppContext, source: str, key: str, *, others: int = PREVIEWED, save: bool = False
) -> TaughtKey:
    """Learn the block that a key is in, and try that on `others` of the site's pages.

    Only `save` changes anything. Raises `InputError` if the page has no such key with a value.
    """
    with context.open("write") as catalog, AutoWrappers(context.db) as auto_wrappers:
        review = catalog.reviews.of(source)
        if not (page := page_of(catalog, review.entry, context.domain.words)):
            raise UsageError("no copy of this page is kept; read the page again first")
        wrapper = _wrapper(page, key, review)
        site = None
        with suppress(UsageError):
            site = site_of_page(page)
        pages = islice(
            _neighbours(catalog, review.entry, context.domain.words), others if site else 0
        )
        effects = [_effect(auto_wrappers, wrapper, review, page, context)]
        effects += (_effect(auto_wrappers, wrapper, *other, context) for other in pages)
        if save:
            if site:
                auto_wrappers.teach(wrapper, page, [key])
            with catalog.transaction():
                for effect in effects:
                    if effect.gained or effect.lost:
                        catalog.reviews.amend(effect.id, effect.gained, effect.lost)
    return TaughtKey(site, effects)


def _wrapper(page: Page, key: str, review: Review) -> Wrapper:
    """The newest wrapper outranks the others, so it must also have the blocks taught before."""
    if not any(map(str.isalnum, key)):
        raise UsageError("there is no key to teach; click one on the page, or type it")
    wrapper = learn_by_keys(page, [key])
    if not wrapper:
        raise InputError(page.source, "no_wrapper", "no block has that key; choose another")
    keys = [key]
    for pair in review.pairs:
        is_shown = pair.read.origin == "page" and not pair.variant and pair.state != "deleted"
        if is_shown and not _reads(wrapper, pair.read.key):
            with suppress(InputError):
                wrapper = learn_by_keys(page, [*keys, pair.read.key]) or wrapper
                keys.append(pair.read.key)
    return wrapper


def _reads(wrapper: Wrapper, key: str) -> bool:
    return any(fold_key(key) in block.keys for block in wrapper.blocks)


def _neighbours(
    catalog: Catalog, entry: StoredSource, words: Words
) -> Iterator[tuple[Review, Page]]:
    for source in catalog.sources_near(entry, APPLIED):
        review = catalog.reviews.of(source)
        if page := page_of(catalog, review.entry, words):
            yield review, page


def _effect(
    auto_wrappers: AutoWrappers, wrapper: Wrapper, review: Review, page: Page, context: AppContext
) -> PageEffect:
    preview = auto_wrappers.preview(wrapper, page)
    states = {pair.id: pair.state for pair in review.pairs}
    read, name = list(preview.gained), review.entry.record.name
    if review.entry.kind == "page" and name != (preview.after.name or name):
        return PageEffect(public_id(review.entry.id), name, (), ())  # the file has been overwritten
    # The sheet may be older than a wrapper that the site has now. But one model's section of a
    # page must not gain all that the page says of the others.
    if review.entry.kind == "page":
        keys = {fold_key(pair.read.key) for pair in review.pairs}
        read += [spec for spec in preview.after.specs if fold_key(spec.key) not in keys]
    new = {pair_id(None, spec) for spec in read} - states.keys()
    specs = typed(preview.after, context.domain).specs
    return PageEffect(
        public_id(review.entry.id),
        name,
        tuple(spec for spec in specs if pair_id(None, spec) in new),
        tuple(spec for spec in preview.lost if states.get(pair_id(None, spec)) == "open"),
    )
