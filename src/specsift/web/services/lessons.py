"""Teaching a site a key that was missed. A lesson only adds pairs, and its preview has them all."""

import os
from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.auto_wrappers import wrapper_site
from specsift.catalog import Catalog
from specsift.catalog.reviews import Review
from specsift.catalog.source_rows import StoredSource, public_id
from specsift.document import Page
from specsift.errors import InputError, UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.products import typed
from specsift.readers import read_product
from specsift.readers.offer import find_subject
from specsift.readers.wrappers import Wrapper, wrapper_to_text
from specsift.readers.wrappers.additions import added_specs
from specsift.readers.wrappers.induction import learn_by_keys
from specsift.records import Html, Spec
from specsift.sources.content import open_page
from specsift.web.services.checking import copy_of, own_part

#: A lesson is tried on so many other pages, in a few seconds. The rest get it when next read.
APPLIED = 200


class PageEffect(Struct, frozen=True):
    """The pairs that a lesson adds to the sheet of one source."""

    id: str
    name: str | None
    gained: tuple[Spec, ...]


class Lesson(Struct, frozen=True):
    """What a key teaches: on its own page first, then on others. `site` keeps the wrapper.

    `has_later` says that the site has further pages, which change only when they are next read.
    """

    key: str
    site: str
    wrapper: Wrapper
    effects: list[PageEffect]
    has_later: bool

    @property
    def changed(self) -> list[PageEffect]:
        """The effects that add anything."""
        return [effect for effect in self.effects if effect.gained]


def preview(
    catalog: Catalog, domain: Domain, source: str, key: str, others: int = APPLIED
) -> Lesson:
    """Learn the block that a key is in, and try that on `others` of the site's pages.

    Raises `InputError` if the page has no such key with a value.
    """
    review = catalog.reviews.of(source)
    if not any(map(str.isalnum, key)):
        raise UsageError("there is no key to teach; click one on the page, or type it")
    if not (html := copy_of(catalog, review.entry)):
        raise UsageError("no copy of this page is kept; read the page again first")
    page = open_page(html, words=domain.words)
    if _is_overwritten(review.entry, page):
        raise UsageError("the file now holds another product; read it again first")
    if not (wrapper := learn_by_keys(page, [key], selective=True)):
        raise InputError(page.source, "no_wrapper", "no block has that key; choose another")
    wrapper = replace(wrapper, adds=True)
    site = wrapper_site(page, taught := catalog.wrappers.taught_sites())
    effects = [_effect(wrapper, review, html, page, domain)]
    near = catalog.sources_near(review.entry, others + 1)
    for other in map(catalog.reviews.of, near[:others]):
        with suppress(InputError):
            if html := copy_of(catalog, other.entry):
                page = open_page(html, words=domain.words)
                is_same_site = wrapper_site(page, taught | {site}) == site
                if is_same_site and not _is_overwritten(other.entry, page):
                    effects.append(_effect(wrapper, other, html, page, domain))
    return Lesson(key, site, wrapper, effects, has_later=len(near) >= len(effects))


def teach(catalog: Catalog, domain: Domain, source: str, key: str) -> Lesson:
    """Do what `preview` shows. Raises `UsageError` if that is nothing."""
    lesson = preview(catalog, domain, source, key)
    if not lesson.changed:
        raise UsageError("every sheet has the pairs of that block already; choose another key")
    gained = {effect.id: effect.gained for effect in lesson.changed}
    catalog.reviews.teach(source, key, lesson.site, wrapper_to_text(lesson.wrapper), gained)
    return lesson


def _is_overwritten(entry: StoredSource, page: Page) -> bool:
    """Whether a source's file has come to hold another product since it was read."""
    if page.source != entry.origin or not os.path.isfile(entry.origin):
        return False
    is_newer = os.path.getmtime(entry.origin) > datetime.fromisoformat(entry.read_at).timestamp()
    return is_newer and find_subject(page).name not in (None, entry.record.name)


def _effect(wrapper: Wrapper, review: Review, html: Html, page: Page, domain: Domain) -> PageEffect:
    entry, record = review.entry, review.entry.record
    # A pair that the user has deleted or reworded is not missing.
    read = [pair.read for pair in review.pairs if not pair.variant and pair.state != "lapsed"]
    rows = added_specs(page, wrapper, read, record.variants)
    if rows and entry.model:  # One model must not gain what the page says of the others.
        whole = read_product(page)
        more = added_specs(page, wrapper, whole.specs, whole.variants)
        own = own_part(entry, html, replace(whole, specs=whole.specs + more), domain.words)
        rows = tuple(row for row in rows if own and row in own.specs)
    if rows:
        sheet = replace(record, specs=(*record.specs, *rows), variants=())
        rows = typed(sheet, domain).specs[-len(rows) :]
    return PageEffect(public_id(entry.id), record.name, rows)
