"""Learning a wrapper from pages or examples."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing, nullcontext
from itertools import islice
from typing import NamedTuple

from specsift.batch.auto_wrappers import AutoWrappers, site_of_page
from specsift.batch.downloads import download_ahead
from specsift.batch.failures import error_of
from specsift.batch.parts import parts_of
from specsift.batch.session import Session
from specsift.document import Page
from specsift.errors import InputError, UsageError
from specsift.knowledge.words import Words
from specsift.readers.wrappers import Wrapper, induction
from specsift.records import Failure, Html, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.addresses import without_credentials
from specsift.sources.inputs import Source, inputs_of

# Three to five examples teach a template. Each page stays in memory while rules are tried on it.
MAX_EXAMPLES = 100


class ExamplesMissed(InputError):
    """Some of the examples' values could not be learnt. `wrapper` was learnt from the others.

    `problems` has a line for each. `wrapper` is None if nothing was left to learn from.
    """

    def __init__(self, problems: Sequence[InputError], wrapper: Wrapper | None) -> None:
        first = problems[0]
        more = f" ({len(problems) - 1} more are in `problems`)" if problems[1:] else ""
        super().__init__(first.source, first.code, first.cause + more)
        self.problems = tuple(problems)
        self.wrapper = wrapper


class _Way(NamedTuple):
    """How the blocks of a page are to be found."""

    keys: Sequence[str]
    other: Source | None
    related: bool
    selective: bool
    pool: Collection[str]


def learn_wrapper(
    session: Session,
    source: Source | Iterable[Product],
    other: Source | None = None,
    *,
    keys: str | Sequence[str] = (),
    related: bool = False,
    selective: bool = False,
) -> Wrapper:
    """Carry out `specsift.learn_wrapper`, which describes the arguments."""
    db, keys = session.db, [keys] if isinstance(keys, str) else keys
    if sum(map(bool, (keys, other, related))) > 1:
        raise UsageError(
            "a key, a second page and a related page are three ways to learn; give one"
        )
    if isinstance(source, str | os.PathLike | Html):
        found = _page_or_examples(source, session)
        folder = "" if isinstance(source, Html) else os.path.dirname(source)
    else:
        found, folder = list(islice(source, MAX_EXAMPLES + 1)), ""
    if not isinstance(found, Page) and (keys or other or related or selective):
        raise UsageError(
            "examples say all that is wanted; give them without a key or a second page"
        )
    with nullcontext() if db is None else AutoWrappers(db) as auto_wrappers:
        problems: list[InputError] = []
        if isinstance(found, Page):
            way = _Way(
                keys, other, related, selective, auto_wrappers.trusted_keys if auto_wrappers else ()
            )
            pages, wrapper = [found], _from_page(found, _address(source, found), way, session)
        else:
            pages, wrapper, problems = _from_examples(found, folder, session)
        is_learnt = bool(wrapper.blocks or wrapper.fields)
        if auto_wrappers and is_learnt:
            for site in dict.fromkeys(map(site_of_page, pages)):
                auto_wrappers.teach(wrapper, site, keys)
    if problems:
        raise ExamplesMissed(problems, wrapper if is_learnt else None)
    return wrapper


def _page_or_examples(source: Source, session: Session) -> Page | list[Product]:
    with closing(download_ahead(inputs_of([source]), session)) as inputs:
        parts = list(islice(parts_of(inputs, words=session.domain.words), MAX_EXAMPLES + 1))
    name = source.name if isinstance(source, Html) else os.fsdecode(source)
    for part in parts:
        if isinstance(part, Failure):
            raise error_of(part)
    if len(parts) == 1 and isinstance(parts[0], str | Html):
        return _opened(parts[0], session.domain.words)
    if not parts or not all(isinstance(part, Product) for part in parts):
        shown = without_credentials(name)
        raise UsageError(f"{shown} is neither one page nor a file of examples; name one of these")
    return [part for part in parts if isinstance(part, Product)]


def _from_page(page: Page, named: str | None, way: _Way, session: Session) -> Wrapper:
    keys, other, related, selective, pool = way
    wrapper = None
    if keys:
        wrapper = induction.learn_by_keys(page, keys, selective=selective)
    elif not other and not related:
        wrapper = induction.learn_by_knowledge(page, pool, selective=selective)
    if wrapper is None and (other or related or named):
        second = _page_or_examples(other, session) if other else _related(page, named, session)
        if not isinstance(second, Page):
            shown = without_credentials(str(other))
            raise UsageError(f"{shown} holds records; give a second page of the same template")
        wrapper = induction.learn_by_second_page(page, second, selective=selective)
    if wrapper is None:
        cause = "no block of keys and values was recognised; name one of its keys with --key"
        raise InputError(page.source, "no_wrapper", cause)
    return wrapper


def _related(page: Page, named: str | None, session: Session) -> Page:
    from specsift.learning.wrappers.related_pages import find_related

    if not page.url:
        raise UsageError(
            f"{page.source} has no address to start from; give its URL or a second page"
        )
    with session.fetcher() as fetcher:

        def load(url: str) -> Page:
            return open_page(
                fetcher.submit(url, named=named).result().as_html(url), words=page.words
            )

        if found := find_related(page, load):
            return found
    cause = "no other product's page was found within two links; give a second page, or --key"
    raise InputError(page.source, "no_wrapper", cause)


def _from_examples(
    records: list[Product], folder: str, session: Session
) -> tuple[list[Page], Wrapper, list[InputError]]:
    from specsift.learning.wrappers.fields import FieldExample, learn_fields

    if not 0 < len(records) <= MAX_EXAMPLES:
        raise UsageError(
            f"a wrapper is learnt from 1 to {MAX_EXAMPLES} examples; give three to five"
        )
    examples, problems = [], []
    for record in records:
        try:
            page = _page_or_examples(_located(record.source, folder), session)
            if not isinstance(page, Page):
                raise InputError(record.source, "not_html", "an example's source must be a page")
            _refuse_listed(record, page)
            examples.append(FieldExample(page, record))
        except InputError as error:
            problems.append(error)
    wrapper, missed = learn_fields(examples)
    problems += missed
    if not problems and not wrapper.fields:
        cause = 'its example has no values; add "specs": {"KEY": "VALUE"}, or a "name"'
        problems.append(InputError(records[0].source, "no_wrapper", cause))
    return [example.page for example in examples], wrapper, problems


def _refuse_listed(example: Product, page: Page) -> None:
    """A wrapper gives one record a page, so it would drop a listing's other products."""
    from specsift.readers import read_product
    from specsift.readers.listings import read_listing

    is_listed = example.name and example.name in (tile.name for tile in read_listing(page).tiles)
    if is_listed and read_product(page).name != example.name:
        cause = f"{example.name!r} is one of several products here; use `specsift learn template`"
        raise InputError(example.source, "no_wrapper", cause)


def _address(source: object, page: Page) -> str | None:
    """The URL that the user gave. Only its server may be private, whatever it redirected to."""
    return source if isinstance(source, str) and page.url else None


def _located(source: str, folder: str) -> str:
    """A path beside the examples' file if there is one, else as it is written."""
    beside = os.path.join(folder, source)
    return beside if os.path.isfile(beside) else source


def _opened(document: str | Html, words: Words) -> Page:
    return open_page(read_file(document) if isinstance(document, str) else document, words=words)
