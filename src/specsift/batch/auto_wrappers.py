"""Reading pages with what a catalogue has learnt, and teaching it more."""

import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import PurePath
from typing import Self

from specsift.batch.wrapper_store import WrapperStore, site_named
from specsift.catalog import Catalog
from specsift.catalog.addresses import address_of, site_of
from specsift.catalog.file import CatalogError
from specsift.document import Page
from specsift.document.sentences import Sentence
from specsift.errors import UsageError
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.readers.offer import Subject, find_subject
from specsift.readers.product import explained, with_misfit
from specsift.readers.specs import Sheet
from specsift.readers.wrappers import Wrapper
from specsift.readers.wrappers.induction import learn_automatically
from specsift.readers.wrappers.wrapper_set import PageExtraction, WrapperSet
from specsift.records import MIN_SHEET_PAIRS, Mention, Product

# Each commit waits for the disk, and a kill loses no more than these pages' counts and keys.
_SAVE_PAGES = 100
# A batch over the whole web must not keep every site's wrappers in memory.
_MOST_SITES = 1000
# Learning takes as long as reading a page. A run may try so often on a site's very first page.
_EAGER_ATTEMPTS = 4
# More pairs are a table of data, whose keys a wrapper has no room to remember.
_MOST_PAIRS = 1000
# Automatic extraction is seldom wrong about a pair of this confidence.
_CONFIDENT = 0.9
# What two sites call a property is no quirk or misreading of one template.
_TRUSTING_SITES = 2
# A longer key is a sentence.
_KEY_WORDS = 5


class AutoWrappers:
    """A catalogue's wrappers and known keys at work. Use it in a `with` block, from any thread."""

    def __init__(self, db: str | os.PathLike[str]) -> None:
        self._catalog = Catalog(db, "create")
        self._path = os.path.abspath(db)
        self._lock = threading.RLock()
        self._stores: dict[str, WrapperStore] = {}
        self._shown: defaultdict[str, set[str]] = defaultdict(set)
        self._pages = self._attempts = 0
        self._taught = self._catalog.wrappers.taught_sites()
        self._trusted_keys = self._catalog.keys.trusted(_TRUSTING_SITES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return _in_worker, (self._path,)

    @property
    def trusted_keys(self) -> frozenset[str]:
        """The folded keys that are confirmed, or that several sites have shown."""
        return self._trusted_keys

    def read(self, page: Page, *, explain: bool = False) -> Product:
        """The page's product, by its site's wrappers where they fit. They learn from the page.

        A note reports a wrapper that has stopped fitting. `explain` adds one on the way taken.
        """
        subject = find_subject(page)
        site, learnt = _site(page, subject), None
        with self._lock:
            # A page of no site, such as an upload, is read with what was taught for its name.
            name = site or (page.source if page.source in self._taught else None)
            store = self._store(name) if name else None
            outcome = (store.wrappers if store else WrapperSet()).read(
                page, subject, self._trusted_keys
            )
            # Trouble with the file is no fault of this page. Storing or closing reports it.
            with suppress(CatalogError):
                learnt = self._learn(store, page, outcome) if store and site else None
                self._count_page()
        product, misfit = outcome.product, outcome.misfit
        news = f", and wrapper {learnt} was learnt from it" if learnt else ""
        # A folder may hold pages of any site, so only a wrapper that has been of use is missed.
        if misfit and (misfit.uses or not os.path.isabs(site or "")):
            note = f"The wrapper {misfit.id} does not fit this page's layout."
            note += f" What it misses was read automatically{news}."
            product = with_misfit(product, note)
        return explained(product, outcome.way + news) if explain else product

    def mentions(self, sentences: Iterable[Sentence]) -> list[Mention]:
        """The catalogue's things that the sentences name."""
        with self._lock:
            return self._catalog.linker.mentions(sentences)

    def teach(self, wrapper: Wrapper, site: Page | str, keys: Iterable[str] = ()) -> int:
        """Keep a wrapper that outranks the site's others, and confirm `keys`. Gives its id."""
        with self._lock, self._catalog.transaction():
            self.confirm(keys, site)
            self._taught |= {name := site_of_page(site)}
            return self._store(name).teach(wrapper)

    def confirm(self, keys: Iterable[str], site: Page | str) -> None:
        """Trust keys that the user vouches for. A site is a page, host or URL."""
        with self._lock:
            self._catalog.keys.add(keys, site_of_page(site), confirmed=True)
            self._trusted_keys = self._catalog.keys.trusted(_TRUSTING_SITES)

    def save(self) -> None:
        """Write the counts and keys gathered, and take up what other processes have learnt."""
        with self._lock:
            if self._shown or any(store.has_changes for store in self._stores.values()):
                with self._catalog.transaction():
                    for site, keys in self._shown.items():
                        self._catalog.keys.add(keys, site)
                    for store in self._stores.values():
                        store.save()
            self._shown.clear()
            self._stores = dict(list(self._stores.items())[-_MOST_SITES:])
            for store in self._stores.values():
                store.is_current = False

    def close(self) -> None:
        """Save, and release the file."""
        with self._lock, self._catalog:
            self.save()

    def _store(self, site: str) -> WrapperStore:
        site = _taught_for(site, self._taught)
        store = self._stores.pop(site, None) or WrapperStore(site, self._catalog)
        self._stores[site] = store
        if not store.is_current:
            store.refresh()
        return store

    def _learn(self, store: WrapperStore, page: Page, outcome: PageExtraction) -> int | None:
        """Take in what automatic extraction read. Gives the id of a wrapper learnt from it."""
        sheet = outcome.automatic
        if not sheet or not MIN_SHEET_PAIRS <= len(sheet.specs) <= _MOST_PAIRS:
            return None
        if keys := _new_keys(sheet, page.words):
            self._shown[store.site] |= keys
        if not outcome.is_new or sheet.variants:
            return None
        is_urgent = self._attempts < _EAGER_ATTEMPTS or (outcome.misfit and outcome.misfit.uses)
        if not (store.is_due_to_learn() or is_urgent):
            return None
        self._attempts += 1
        wrapper = learn_automatically(page, sheet)
        return store.add_learnt(wrapper) if wrapper else None

    def _count_page(self) -> None:
        self._pages += 1
        saves, rest = divmod(self._pages, _SAVE_PAGES)
        if not rest:
            self.save()
            if saves.bit_count() == 1:  # Ever more seldom, as the keys take ever longer to load.
                self._trusted_keys = self._catalog.keys.trusted(_TRUSTING_SITES)


def site_of_page(page: Page | str) -> str:
    """The site of a page, or one given by its host, a URL or a folder. Raises `UsageError`."""
    if isinstance(page, str):
        return site_named(page)
    if site := _site(page, find_subject(page)):
        return site
    raise UsageError(f"{page.source} is of no known site; give the page's URL or its file")


def wrapper_site(page: Page, taught: Collection[str]) -> str:
    """The name under which a page's wrappers are kept, given the sites that have taught ones."""
    return _taught_for(_site(page, find_subject(page)) or page.source, taught)


def _taught_for(site: str, taught: Collection[str]) -> str:
    """What is taught for a folder holds below it."""
    if not (taught and os.path.isabs(site)):
        return site
    return next(filter(taught.__contains__, (site, *map(str, PurePath(site).parents))), site)


def _site(page: Page, subject: Subject) -> str | None:
    """Where a page was fetched, or else where it says that it is from, or else its folder."""
    if site := site_of(page.url or "") or site_of(subject.url or ""):
        return site
    return os.path.dirname(address_of(page.source)) if os.path.isfile(page.source) else None


def _new_keys(sheet: Sheet, words: Words) -> set[str]:
    """The keys that are sure, and that no pack knows. Its own finds are never sure."""
    keys = {fold_key(spec.key) for spec in sheet.specs if spec.confidence >= _CONFIDENT}
    return {
        key
        for key in keys - words.known_keys - words.non_spec_labels
        if key.count(" ") < _KEY_WORDS
    }


@cache
def _in_worker(db: str) -> AutoWrappers:
    """A worker's own, which shares what it learns through the file."""
    auto_wrappers = AutoWrappers(db)

    def close() -> None:
        with suppress(CatalogError):  # the parent meets the same trouble, and reports it
            auto_wrappers.close()

    atexit.register(close)
    return auto_wrappers
