"""What the words of an address or a link say of the page behind it, whichever model is sought."""

import re
from functools import lru_cache
from typing import NamedTuple

from specsift.knowledge.folding import fold_key, words_of
from specsift.knowledge.words import Words
from specsift.sources.sites.urls import url_phrases

# "Tech Specs" and "View all specifications" are such links; a sentence that has the word is not.
_SPEC_LINK_CHARS = 50
# A folder such as `company-news` says what its pages are, by its last word. `press-brake` does not.
_LABEL_WORDS = 2

_DATED = re.compile(r"/(?:19|20)\d\d/\d\d?/")


class LinkTopics(NamedTuple):
    """Which of the lists in `sites.txt` an address or a link's text draws on."""

    specs: bool
    products: bool
    site_maps: bool
    articles: bool
    service: bool
    company: bool
    regions: bool

    @property
    def is_off_topic(self) -> bool:
        """Whether the page is something other than a product's own."""
        return self.articles or self.service or self.company


@lru_cache(maxsize=2**14)
def url_topics(url: str, words: Words) -> LinkTopics:
    """The signs in an address. Only its last part can say "specifications"."""
    subjects = url_phrases(url)
    topics = _topics(subjects, says_specs("".join(subjects[-1:]), words), words)
    return topics._replace(articles=True) if _DATED.search(url) else topics


@lru_cache(maxsize=2**14)
def text_topics(text: str, words: Words) -> LinkTopics:
    """The signs in a link's text."""
    return _topics(text.split(" | "), says_specs(text.partition(" | ")[0], words), words)


def says_specs(text: str, words: Words) -> bool:
    """Whether a short text announces specifications."""
    return len(text) <= _SPEC_LINK_CHARS and (
        fold_key(text) in words.spec_headings
        or words.phrases("sites", "links", "specs").within(text)
    )


def _topics(parts: list[str], specs: bool, words: Words) -> LinkTopics:
    labels = [found for part in parts if 0 < len(found := words_of(part)) <= _LABEL_WORDS]

    def has(name: str) -> bool:
        listed = words.phrases("sites", "links", name)
        if name == "products":
            return any(map(listed.among, labels))
        return any("".join(label) in listed or listed.among(label[-1:]) for label in labels)

    regions = any(map(words.phrases("sites", "links", "regions").within, parts))
    kinds = map(has, ("products", "maps", "stories", "service", "company"))
    return LinkTopics._make([specs, *kinds, regions])
