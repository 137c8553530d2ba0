"""What a crawl can tell of a link without fetching it."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.readers.listings.counters import has_counter
from specsift.sources.sites.link_words import text_topics, url_topics
from specsift.sources.sites.urls import is_file, locale_of, segments_of, server_of, url_phrases

# Relative links that are resolved wrongly make addresses longer and deeper than real ones.
_MAX_CHARS, _MAX_SEGMENTS, _MAX_REPEATS = 2000, 12, 2
_DIGITS = re.compile(r"\d+")


def parameters_of(url: str) -> dict[str, str]:
    """The query's values by name."""
    return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))


def has_side_effect(url: str, words: Words, *, is_listed: bool = False) -> bool:
    """Whether fetching it may do something, such as fill a cart or end a session.

    For a listing's own link the folders are no proof: a shop may sell carts and baskets.
    """
    actions_list, parameters = words.phrases("crawling", "deeds", "addresses"), parameters_of(url)
    actions = words.phrases("crawling", "deeds", "actions")
    named = [part for n, value in parameters.items() if n in actions for part in value.split("/")]
    segments = segments_of(url)
    if is_listed:
        return any(name in actions_list for name in (*parameters, *named)) or (
            sum(segment in actions_list for segment in segments) > (not parameters)
        )
    return any(name in actions_list for name in (*parameters, *named, *segments))


@lru_cache(maxsize=2**13)
def is_crawlable(url: str, words: Words) -> bool:
    """Whether an ordinary link may be to a page of its own, and harmless to fetch."""
    segments = segments_of(url)
    return not (
        len(url) > _MAX_CHARS
        or len(segments) > _MAX_SEGMENTS
        or max(Counter(segments).values(), default=0) > _MAX_REPEATS
        or is_file(url)
        or has_side_effect(url, words)
        or any(_is_view(name, words) for name in parameters_of(url))
    )


def _is_view(name: str, words: Words) -> bool:
    first = "".join(words_of(_DIGITS.sub("", name))[:1])
    return name in words.phrases("crawling", "parameters", "views") or first in words.terms(
        "crawling", "parameters", "filters"
    )


def narrows(url: str, listing: str, words: Words) -> bool:
    """Whether a link adds a parameter to a listing's address, as a filter does."""
    if "?" not in url or segments_of(url) != segments_of(listing):
        return False
    own, theirs = parameters_of(listing), parameters_of(url)
    stored_records = (
        theirs.get(name) == value
        for name, value in own.items()
        if not has_counter(f"{name}=1", words)
    )
    return bool(theirs.keys() - own.keys()) and all(stored_records)


def is_home(url: str, words: Words) -> bool:
    """Whether an address is that of a site's first page, in any of its languages."""
    homes, locale = words.phrases("crawling", "folders", "homes"), (locale_of(url) or "").split("-")
    parts = [*segments_of(url), *(v.rpartition("/")[2] for v in parameters_of(url).values())]
    return all(p in homes or p.lower() in (*locale, "-".join(locale)) for p in parts)


def is_beneath(url: str, folder: str) -> bool:
    """Whether an address goes on from another's path."""
    ours, theirs = segments_of(folder), segments_of(url)
    return len(theirs) > len(ours) > 0 and theirs[: len(ours)] == ours


def is_off_topic(url: str, words: Words) -> bool:
    """Whether an address speaks of news, support or the company, and not of products."""
    return url_topics(url, words).is_off_topic and not names_product(url, words)


def names_product(url: str, words: Words) -> bool:
    """Whether the last folder that says anything says that this is a product's page."""
    return _kind(url, words) == "products"


def names_category(url: str, words: Words) -> bool:
    """Whether it says that this is a list of products."""
    return _kind(url, words) == "categories"


def names_specs(url: str, words: Words) -> bool:
    """Whether its last part says "specifications" in so many words."""
    return words.phrases("sites", "links", "specs").within("".join(url_phrases(url)[-1:]))


def _kind(url: str, words: Words) -> str | None:
    segments = segments_of(url)
    folders = segments if "?" in url else segments[:-1]
    for folder in reversed(folders):
        for kind in "products", "categories":
            if folder in words.phrases("crawling", "folders", kind):
                return kind
    return None


def site_version(url: str) -> tuple[str, str | None]:
    """The host and the language to which a page belongs."""
    return server_of(url).removeprefix("www."), locale_of(url)


def url_pattern(url: str, words: Words) -> str:
    """What the pages of one calendar, one filter or one news section share."""
    segments = segments_of(url)
    if is_off_topic(url, words):
        off_topic = (n for n, part in enumerate(segments, 1) if _is_off_topic_folder(part, words))
        if depth := next(off_topic, None):
            return f"{server_of(url)}/{'/'.join(segments[:depth])}/*"
    rest = f"{'/'.join(segments)}?{'&'.join(sorted(parameters_of(url)))}"
    return f"{server_of(url)}/{_DIGITS.sub('0', rest)}"


def _is_off_topic_folder(segment: str, words: Words) -> bool:
    return text_topics(" ".join(words_of(segment)), words).is_off_topic
