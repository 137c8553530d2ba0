"""The engines that need no key, whose result pages the ddgs package reads."""

import math
import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException
from yarl import URL

from specsift.errors import InputError, UsageError
from specsift.sources.http.addresses import shown_address
from specsift.sources.http.options import FetchOptions
from specsift.sources.http.proxies import Proxies
from specsift.sources.locale import Locale

# These pages are meant for people and soon block a fast client, so they get twice a site's pause.
_PAUSES = 2
# They search only their own articles.
_ENCYCLOPEDIAS = frozenset({"wikipedia", "grokipedia"})

# The regions of ddgs, which are DuckDuckGo's, by ISO country and language. A country's or a
# language's first one stands in for those that are not listed.
_REGIONS = {
    **{
        region: region
        for region in "us-en es-es ar-es at-de au-en be-nl be-fr bg-bg br-pt ca-en ca-fr ch-de "
        "ch-fr ch-it cl-es cn-zh co-es cz-cs de-de dk-da ee-et fi-fi fr-fr gr-el hr-hr hu-hu id-id "
        "id-en ie-en il-he in-en it-it lt-lt lv-lv mx-es my-ms my-en nl-nl no-no nz-en pe-es ph-en "
        "ph-tl pl-pl pt-pt ro-ro ru-ru se-sv sg-en sk-sk th-th tr-tr ua-uk ve-es vn-vi "
        "za-en".split()
    },
    "es-ca": "ct-ca",
    "gb-en": "uk-en",
    "hk-zh": "hk-tzh",
    "jp-ja": "jp-jp",
    "kr-ko": "kr-kr",
    "no-nb": "no-no",
    "no-nn": "no-no",
    "sa-ar": "xa-ar",
    "sa-en": "xa-en",
    "si-sl": "sl-sl",
    "tw-zh": "tw-tzh",
    "uk-en": "uk-en",
    "us-es": "ue-es",
}
_NO_REGION = "wt-wt"


@dataclass
class _Result:
    """Takes the place of ddgs's own, which unquotes `href` and so names another page."""

    title: str = ""
    href: str = ""
    body: str = ""


class Ddgs:
    """The back ends of ddgs that show one index, as one vote: the first that has hits gives it."""

    outage = ""

    def __init__(self, backends: Sequence[str], options: FetchOptions) -> None:
        self.name = f"ddgs={','.join(backends)}"
        self._backends = [_Backend(name, options) for name in backends]

    def search(self, query: str, locale: Locale, page: int) -> list[str]:
        """See `SearchEngine`."""
        causes = []
        for backend in self._backends:
            try:
                if found := backend.search(query, _region(locale), page):
                    return found
            except InputError as error:
                causes.append(error.cause)
        if len(causes) == len(self._backends):
            raise InputError(self.name, "search_failed", ", ".join(dict.fromkeys(causes)))
        return []


class _Backend:
    """Asked directly, since `DDGS.text` reorders the hits and hides a refusal."""

    def __init__(self, name: str, options: FetchOptions) -> None:
        self._name = name
        kind = ENGINES["text"][name]
        proxy = None if options.proxy else os.environ.get("DDGS_PROXY")
        try:
            proxy = proxy or Proxies(options).for_url(URL(kind.search_url))
            exact = type(kind.__name__, (kind,), {"result_type": _Result})
            self._engine = exact(proxy=proxy, timeout=math.ceil(options.timeout))
        except InputError as error:
            raise UsageError(f"engine ddgs: {error.cause}") from error
        self._pause = _PAUSES * options.delay
        self._lock = threading.Lock()
        self._last_start = -math.inf

    def search(self, query: str, region: str, page: int) -> list[str]:
        with self._lock:
            time.sleep(max(0, self._last_start + self._pause - time.monotonic()))
            self._last_start = time.monotonic()
            try:
                results = self._engine.search(query, region=region, page=page)
            except TimeoutException as error:
                raise self._failure("no answer in time") from error
            except DDGSException as error:
                raise self._failure("no connection") from error
            except Exception as error:  # ddgs lets its parser's errors through
                raise self._failure("its answer is no page of results") from error
        if results is None:
            raise self._failure("it refused the request")
        # DuckDuckGo's links hold the address as a parameter, which ddgs cuts out still quoted.
        return [r.href if "://" in r.href else unquote(r.href) for r in results if r.href]

    def _failure(self, cause: str) -> InputError:
        return InputError(self._name, "search_failed", cause)


def ddgs_engines(settings: Iterable[str], options: FetchOptions) -> list[Ddgs]:
    """An engine for each index. A setting lists back ends with commas, and an empty one is all."""
    offered = sorted(set(ENGINES["text"]) - _ENCYCLOPEDIAS)
    by_index: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for setting in map(shown_address, settings):
        for name in [name.strip() for name in setting.split(",") if name.strip()] or offered:
            if name not in offered:
                raise UsageError(f"ddgs has no back end {name!r}; use one of {', '.join(offered)}")
            by_index[ENGINES["text"][name].provider][name] = None
    return [Ddgs(list(names), options) for names in by_index.values()]


def _region(locale: Locale) -> str:
    language = locale.language
    keys = [
        f"{locale.home}-{language}",
        *(key for key in _REGIONS if key[:2] == locale.country),
        f"{Locale(language).home}-{language}",
        *(key for key in _REGIONS if key[3:] == language),
    ]
    return next(filter(None, map(_REGIONS.get, keys)), _NO_REGION)
