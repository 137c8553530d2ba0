"""The engines that answer in JSON: SearXNG and Brave's Search API."""

from http import HTTPStatus
from typing import TypeVar

import msgspec
from msgspec import Struct
from yarl import URL

from specsift.errors import InputError
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.locale import Locale

T = TypeVar("T")

BRAVE_URL = "https://api.search.brave.com/res/v1/web/search"
# Brave refuses a request beyond these, or for a country that it does not list.
_BRAVE_CHARS, _BRAVE_WORDS, _BRAVE_COUNT = 400, 50, 20
_BRAVE_COUNTRIES = frozenset(
    "ar at au be br ca ch cl cn de dk es fi fr gb hk id in it jp kr mx my nl no nz ph pl pt ru sa "
    "se tr tw us za".split()
)
_BRAVE_LANGUAGES = {
    **{
        code: code
        for code in "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml "
        "mr ms nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi".split()
    },
    "ja": "jp",
    "no": "nb",
    "zh": "zh-hans",
    "zh-TW": "zh-hant",
    "zh-HK": "zh-hant",
    "pt": "pt-pt",
    "pt-BR": "pt-br",
    "en-GB": "en-gb",
}


class _Result(Struct):
    url: str | None = None


class _Results(Struct):
    results: list[_Result]
    unresponsive_engines: list[list[str]] = []

    @property
    def urls(self) -> list[str]:
        return [result.url for result in self.results if result.url]


class _BraveReply(Struct):
    web: _Results | None = None  # absent when nothing was found


class Searxng:
    """A SearXNG instance, at the address of its home page or of its `/search`."""

    name = "searxng"
    outage = ""

    def __init__(self, fetcher: Fetcher, url: URL) -> None:
        self._fetcher = fetcher
        self._url = url.with_path(url.path.rstrip("/").removesuffix("/search") + "/search")

    def search(self, query: str, locale: Locale, page: int) -> list[str]:
        """See `SearchEngine`."""
        url = self._url.with_query(q=query, format="json", language=locale.tag, pageno=page)
        advice = {403: "add json to search.formats in its settings.yml"}
        reply = _ask(self.name, self._fetcher, url, {}, _Results, advice)
        # No failure: the reply does not name the engines that did answer, and found nothing.
        self.outage = ", ".join(": ".join(entry) for entry in reply.unresponsive_engines)
        return reply.urls


class Brave:
    """Brave's Search API."""

    name = "brave"
    outage = ""

    def __init__(self, fetcher: Fetcher, url: URL, key: str) -> None:
        self._fetcher = fetcher
        self._url = url
        self._headers = {"X-Subscription-Token": key}

    def search(self, query: str, locale: Locale, page: int) -> list[str]:
        """See `SearchEngine`."""
        url = self._url.with_query(
            q=" ".join(query.split()[:_BRAVE_WORDS])[:_BRAVE_CHARS],
            count=_BRAVE_COUNT,
            offset=page - 1,
            country=locale.home.upper() if locale.home in _BRAVE_COUNTRIES else "ALL",
            spellcheck="false",  # it would "correct" a model into its better-known neighbour
            result_filter="web",
        )
        if language := _BRAVE_LANGUAGES.get(locale.tag) or _BRAVE_LANGUAGES.get(locale.language):
            url = url.update_query(search_lang=language)
        advice = dict.fromkeys((401, 403, 422), "check BRAVE_API_KEY")
        advice[429] = "the plan's rate or quota is used up"
        reply = _ask(self.name, self._fetcher, url, self._headers, _BraveReply, advice)
        return reply.web.urls if reply.web else []


def _ask(
    name: str,
    fetcher: Fetcher,
    url: URL,
    headers: dict[str, str],
    shape: type[T],
    advice: dict[int, str],
) -> T:
    try:
        response = fetcher.call(str(url), {"Accept": "application/json"} | headers).result()
    except InputError as error:
        raise InputError(name, "search_failed", error.cause, error.status) from error
    if response.status != HTTPStatus.OK:
        hint = f" ({advice[response.status]})" if response.status in advice else ""
        raise InputError(name, "search_failed", f"HTTP {response.status}{hint}")
    try:
        return msgspec.json.decode(response.body, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(name, "search_failed", "its answer is not its API's JSON") from error
