"""What someone typed or sent, as addresses, uploads and queries. None of it is a local path."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from specsift.catalog.addresses import UPLOAD
from specsift.errors import UsageError
from specsift.records import Html, Query
from specsift.sources.http.addresses import has_bare_login, shown_address

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HOST = re.compile(r"(?:[^\W_][\w-]*\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?]\S*)?")
_FILE = re.compile(r"[^/]*\.(?:x?html?|pdf|csv|tsv|xlsx?|jsonl?|gz|txt|db)", re.IGNORECASE)
_NOT_IN_NAME = re.compile(r"[./\\:@]")
_SEPARATORS = ",;，；、"
# An address may have commas of its own, as in /kettle,123.html.
_BEFORE_ADDRESS = re.compile(rf"\s+|[{_SEPARATORS}](?=https?://|www\.)", re.IGNORECASE)
# A longer name is a mistake, and would fill every message.
_NAME_CHARS = 200


class ReadRequest(Struct, frozen=True):
    """Read pages, data sheets or tables of products."""

    title: str
    sources: Sequence[str | Html]


class FindRequest(Struct, frozen=True):
    """Find products by their makers and models."""

    title: str
    queries: Sequence[Query]


def uploaded(name: str, content: bytes | str, url: str | None = None) -> Html:
    """A file that came with a request."""
    base = re.split(r"[/\\]", name)[-1][-_NAME_CHARS:].encode(errors="replace").decode()
    return Html(content, url, f"{UPLOAD}{base or 'page'}")


def web_address(text: str) -> str:
    """A URL, which may lack its scheme. Raises `UsageError` for anything else."""
    text = text.strip()
    if _URL.fullmatch(text):
        return text
    if _is_address(text):
        return f"https://{text}"
    cause = f"'{shown_address(text):.60}' is no web address, and no local path is read"
    raise UsageError(f"{cause}; give an address that begins with https://, or upload the file")


def web_addresses(text: str) -> tuple[str, ...]:
    """The distinct URLs of a text, parted by spaces, commas or semicolons. As `web_address`."""
    words = (word.strip(_SEPARATORS) for word in _BEFORE_ADDRESS.split(text))
    parted = [each for word in words if word for each in _parted(word)]
    if parted and not any(_NOT_IN_NAME.search(word) for word in parted[:2]):
        raise UsageError(
            f"'{parted[0]:.60}' is no web address; a name goes under Maker and Model in Add"
        )
    return tuple(dict.fromkeys(map(web_address, parted)))


def query_of(maker: str, model: str, site: str) -> Query:
    """The product to find. Raises `UsageError` if too little is said of it."""
    maker, model = (" ".join(text.split())[:_NAME_CHARS] for text in (maker, model))
    if not model:
        raise UsageError("the model is missing; give its name or number, as in EOS 90D")
    if not maker and not site.strip():
        raise UsageError("the maker is missing; give its name, or its site")
    return Query(maker, model, web_address(site) if site.strip() else None)


def _parted(word: str) -> Iterator[str]:
    parts = re.split(f"[{_SEPARATORS}]", word)
    yield from parts if "://" not in word and all(map(_is_address, parts)) else [word]


def _is_address(word: str) -> bool:
    if has_bare_login(word):
        word = shown_address(word)
    return bool(_URL.fullmatch(word) or (_HOST.fullmatch(word) and not _FILE.fullmatch(word)))
