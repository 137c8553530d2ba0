"""One request and one response, as the parts of the fetcher exchange them."""

from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import lru_cache

from msgspec import Struct
from yarl import URL

from specsift.records import Html
from specsift.sources.limits import MAX_BYTES


class Request(Struct, frozen=True, kw_only=True):
    """A GET, or with a `body` a POST. Only a `trusted` one may reach a private address."""

    url: URL
    headers: dict[str, str]
    trusted: bool
    body: bytes | None = None
    max_bytes: int = MAX_BYTES
    """The limit on the response's body."""


class Response(Struct, frozen=True, kw_only=True):
    """What a server answered. Header names are lower case; `body` is decompressed."""

    url: str
    status: int
    headers: dict[str, str]
    body: bytes
    fetched_at: datetime
    delay: float = 0
    """Seconds from sending the request to `fetched_at`."""
    set_cookies: tuple[str, ...] = ()

    @property
    def charset(self) -> str | None:
        """The character set that Content-Type declares."""
        return _charset(self.headers.get("content-type", ""))

    def as_html(self, source: str) -> Html:
        """The body as a page whose record is to be named `source`."""
        return Html(self.body, self.url, source, self.charset, self.fetched_at)

    @property
    def date(self) -> datetime:
        """When the server made the response, or else when it arrived."""
        return _http_date(self.headers.get("date", "")) or self.fetched_at

    def seconds_until(self, header: str) -> float | None:
        """The time that a header such as Expires names, counted from the response's own date."""
        moment = _http_date(self.headers.get(header, ""))
        return (moment - self.date).total_seconds() if moment else None


@lru_cache(maxsize=64)
def _charset(content_type: str) -> str | None:
    message = Message()
    message["content-type"] = content_type
    return message.get_content_charset()


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
