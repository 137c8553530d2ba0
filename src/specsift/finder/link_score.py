"""How likely a link is to lead to the model sought, judged before it is fetched."""

from itertools import pairwise
from urllib.parse import quote

from specsift.finder.page_summary import PageSummary
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name, terms_of
from specsift.sources.locale import Locale
from specsift.sources.sites.link_words import text_topics, url_topics
from specsift.sources.sites.links import PageLink
from specsift.sources.sites.urls import locale_of, segments_of, url_phrases

# The scale of link scores. From `NAMED` on a link names the model, and from `SURE` on its sheet.
NAMED, SURE = 65, 110
_BY_FIT = {Fit.EXACT: 100, Fit.DESCRIBED: 88, Fit.OTHER: 30, Fit.NONE: 0}
# For a link that is a part of the name, as its series or its category is.
_BY_PART = 50
# For a link that has the code's opening letters as a word, as `XT series` has of `XT-200`.
_BY_LETTERS = 40
# A sibling's page often links to the model, so likeness is worth up to this much.
_BY_LIKENESS, _LEAST_LIKENESS = 26, 0.5
# For a link that has all of the name's words, or its initials, as `chain-saw` has of `CS5800`.
_BY_WORDS, _BY_INITIALS = 20, 14
# What the signs of a link add. Naming the model still outweighs all of them.
_SPECS, _PRODUCTS, _SITE_MAPS, _REGIONS, _ARTICLES, _SERVICE, _COMPANY = 18, 7, 40, 6, -35, -20, -30
# A few words and no number are a menu's entry, behind which many products may lie.
_MENU, _MENU_CHARS = 8, 30
# The same page in a further language teaches nothing new, but for the home page.
_ALTERNATE = -20
# A name in a folder, and not in the last part, is that of the page above.
_BELOW = -14
# Sorting and filtering give the same products under endless addresses.
_PER_PARAMETER = -4
# The user's language goes before the site's first, and that before the site's others.
_OWN_LOCALE, _OTHER_LOCALE, _OUTSIDE = 3, -8, -10


class LinkScorer:
    """Judges links for one model, on a site that was entered at `start`."""

    def __init__(self, name: ModelName, locale: Locale, start: str, words: Words) -> None:
        self._words = words
        self._name = name
        self._locale = locale
        self._start = segments_of(start)
        self._start_locale = locale_of(start)
        self._name_words = [word for word in name.parts if len(word) > 2 or not word.isascii()]
        self._initials = _initials(name)
        self._letters = _opening_letters(name)
        self._by_text: dict[str, float] = {}
        self._by_link: dict[PageLink, float] = {}

    def score(self, link: PageLink) -> float:
        """Above `NAMED` for a link that names the model, and below zero for a poor one."""
        if link not in self._by_link:
            self._by_link[link] = self._score(link)
        return self._by_link[link]

    def address_fit(self, url: str) -> Fit:
        """How well an address names the model."""
        return self._name.fit(" | ".join(url_phrases(url)))

    def locale_points(self, url: str, language: str = "") -> int:
        """How well a page suits the user, by the language that it or its address declares."""
        marker = locale_of(url)
        if suits := max(self._locale.suits(marker or ""), self._locale.suits(language)):
            return _OWN_LOCALE * suits
        return 0 if marker in (None, self._start_locale) else _OTHER_LOCALE

    def _score(self, link: PageLink) -> float:
        address, text = url_topics(link.url, self._words), text_topics(link.text, self._words)
        subjects = url_phrases(link.url)
        subject = "".join(subjects[-2 if address.specs else -1 :][:1])
        naming = max(
            self._cached_name_score(link.text),
            self._cached_name_score(link.card) + _BELOW / 2,
            self._cached_name_score(subject),
            self._cached_name_score(" | ".join(subjects[-2:])) + (0 if address.specs else _BELOW),
        )
        points = self.locale_points(link.url) + _PER_PARAMETER * link.url.count("&")
        points += _OUTSIDE * (segments_of(link.url)[: len(self._start)] != self._start)
        points += min(
            _ARTICLES * (address.articles or (text.articles and naming < NAMED)),
            _SERVICE * (address.service or text.service),
            _COMPANY * (address.company or (text.company and naming < NAMED)),
        )
        if link.language and len(subjects) > bool(locale_of(link.url)):
            return points + _ALTERNATE + naming / 2 * (naming >= NAMED)
        if naming >= NAMED:
            return points + naming + _SPECS * (address.specs or text.specs)
        is_plain = not link.card and not any(map(str.isdecimal, link.text + subject))
        is_menu = is_plain and 0 < len(link.text) <= _MENU_CHARS
        points += _PRODUCTS * (
            address.products + (text.products or text_topics(subject, self._words).products)
        )
        points += _REGIONS * (address.regions or text.regions) + _MENU * is_menu
        return min(
            points + max(naming, _SITE_MAPS * (address.site_maps or text.site_maps)), NAMED - 1
        )

    def _cached_name_score(self, text: str) -> float:
        if text not in self._by_text:
            self._by_text[text] = self._name_score(text) if text else 0
        return self._by_text[text]

    def _name_score(self, text: str) -> float:
        folded = fold_name(text)
        fit = self._name.fit(text) if self._name.is_within(folded) or "/" in text else Fit.NONE
        if fit > Fit.OTHER:
            return _BY_FIT[fit]
        likeness = self._name.likeness(text)
        shared = sum(word in folded for word in self._name_words) / max(len(self._name_words), 1)
        initials = "".join(word[0] for word in words_of(text))
        return max(
            _BY_FIT[fit],
            _BY_PART * self._name.has_part(text),
            _BY_LETTERS * (self._letters in text.split() and not any(map(str.isdecimal, text))),
            _BY_LIKENESS * likeness * (likeness >= _LEAST_LIKENESS),
            _BY_WORDS * shared**2 + _BY_INITIALS * any(part in initials for part in self._initials),
        )


def guessed_address(page: PageSummary, producer: str, product: str) -> str | None:
    """Where the model's page would be, if `page` is at an address that spells its own name."""
    named = {fold_name(heading) for heading in page.headings}
    for segment in segments_of(page.url):
        if fold_name(segment) in named and segment in page.url:
            slug = words_of(product.replace("+", " plus"))
            maker = words_of(producer)[:1]
            if segment.split("-")[:1] == maker != slug[:1]:
                slug = maker + slug
            before, _, after = page.url.rpartition(segment)
            return before + quote("-".join(slug)) + after
    return None


def _opening_letters(name: ModelName) -> str | None:
    """The letters before a code's first number, in capitals. A single one says too little."""
    letters, *rest = [term.text for term in terms_of(name.core)] or [""]
    is_code = len(letters) > 1 and letters.isalpha() and "".join(rest[:1]).isdecimal()
    return letters.upper() if is_code else None


def _initials(name: ModelName) -> set[str]:
    """The last two letters before each number of a code, which often stand for its kind."""
    terms = [term.text for term in terms_of(name.core)]
    return {
        letters[-2:]
        for letters, digits in pairwise(terms)
        if letters.isalpha() and len(letters) > 1 and digits.isdecimal()
    }
