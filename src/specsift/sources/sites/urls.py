"""What an address says of its page: the site, the language and the subject."""

import re
from functools import lru_cache
from urllib.parse import unquote, unquote_plus, urldefrag, urljoin, urlsplit

from specsift.knowledge.conventions import convention
from specsift.sources.http.domains import public_suffixes

_INDEX = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)
_PAGE_ENDING = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cfm)$", re.IGNORECASE)
_SCRIPT = re.compile(r"\.(?:php\d?|aspx?|jsp|cfm|cgi)$", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|sessionid|phpsessid|sid)=[^/]*", re.IGNORECASE)
# As in `/dp/B01/ref=sr_1_4?qid=1374&sr=1-4`: the search and the place in it that led there.
_REFERRED = re.compile(r"((?:/[^/]+){2,})/ref=[^/]*(?:/[\d-]+)?")
# Under a name such as `sid`, a shorter value numbers a shop or a section.
_SESSION_CHARS = 16
_LOCALE = re.compile(r"([a-z]{2})(?:[-_][a-z]{2,4})?")


def resolve(base: str, href: str) -> str | None:
    """The absolute HTTP address that a link leads to, without fragment, or None."""
    try:
        url = urldefrag(urljoin(base, href.strip())).url
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return url if usable and parts.username is None else None


def ending_of(url: str) -> str:
    """What follows the last dot of the address's path, in lower case."""
    _, dot, ending = urlsplit(url).path.rpartition(".")
    return ending.lower() if dot else ""


def is_file(url: str) -> bool:
    """Whether the address ends as that of a picture, a download or the like."""
    return ending_of(url) in convention("addresses", "files")


@lru_cache(maxsize=2**14)
def page_key(url: str) -> str:
    """What all addresses of one page share, with or without `www`, `index.html` or tracking."""
    parts = urlsplit(without_tracking(url))
    query = sorted(filter(None, parts.query.split("&")))
    path = _INDEX.sub("", unquote(parts.path)).rstrip("/")
    if referred := _REFERRED.fullmatch(path):
        path, query = referred[1], [pair for pair in query if not pair.startswith(("qid=", "sr="))]
    return f"{server_of(url).removeprefix('www.')}{path}?{'&'.join(query)}"


def without_tracking(url: str) -> str:
    """The address without the parameters that follow a visitor or name a session."""
    if "=" not in url:
        return url
    parts = urlsplit(url)
    path = _SESSION_IN_PATH.sub("", parts.path)
    query = "&".join(pair for pair in parts.query.split("&") if not _tracks(pair, path))
    return parts._replace(path=path, query=query).geturl()


def _tracks(pair: str, path: str) -> bool:
    name, _, value = pair.lower().partition("=")
    if name == "ref" and _SCRIPT.search(path) and any(map(str.isdecimal, value)):
        return False  # as in `product.php?ref=4711`, an article's number
    if name in convention("addresses", "sessions"):
        return len(value) >= _SESSION_CHARS and value.isalnum() and not value.isalpha()
    return name.startswith("utm_") or name in convention("addresses", "tracking")


@lru_cache(maxsize=2**14)
def server_of(url: str) -> str:
    """The host, with its port if it has one."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


@lru_cache(maxsize=1024)
def domain_of(server: str) -> str:
    """The registrable domain, such as `gigabyte.com.tw`. A server that has none is its own."""
    domain = public_suffixes().privatesuffix(server.partition(":")[0])
    return domain or server.removeprefix("www.")


def segments_of(url: str) -> list[str]:
    """The folders and the file of an address, decoded and without the file's ending."""
    path = _PAGE_ENDING.sub("", _INDEX.sub("", unquote(urlsplit(url).path)))
    return [segment for segment in path.split("/") if segment]


def url_phrases(url: str) -> list[str]:
    """The segments and the query's values, with spaces between their words."""
    values = [unquote_plus(pair.partition("=")[2]) for pair in urlsplit(url).query.split("&")]
    return [re.sub("[-_]+", " ", part) for part in (*segments_of(url), *values) if part]


@lru_cache(maxsize=2**14)
def locale_of(url: str) -> str | None:
    """The language or country that the first folders or the subdomain name, such as `de-at`."""
    folders = [segment.lower() for segment in segments_of(url)[:2]]
    marks = [mark for mark in folders if _is_locale(mark)]
    if marks and marks[0] == folders[0]:
        return "-".join(marks)
    subdomain, *others = server_of(url).split(".")
    return subdomain if len(others) > 1 and _is_locale(subdomain) else None


def _is_locale(mark: str) -> bool:
    match = _LOCALE.fullmatch(mark)
    return match is not None and match[1] in convention("addresses", "locales")
