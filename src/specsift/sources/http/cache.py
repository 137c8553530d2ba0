"""A private HTTP cache on disk (RFC 9111), one file a response.

It is only ever a saving: an entry that cannot be read or written is as good as absent.
"""

import hashlib
import os
import re
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from zlib_ng import zlib_ng

from specsift.sources.files import cache_folder
from specsift.sources.http.messages import Request, Response

# Some 5,000 compressed product pages: a long list's worth, and no burden on a laptop.
MAX_CACHE_BYTES = 500 * 2**20

# Part of each entry's name, so that entries of another layout are never read and age out.
_FORMAT_VERSION = 2

_MAX_AGE = re.compile(r'(?<![\w-])max-age\s*=\s*"?(\d{0,12})')
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


class Cache:
    """Responses kept under `$XDG_CACHE_HOME/specsift/http`. Runs may share it."""

    def __init__(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self._folder = cache_folder() / "http"
        self._max_bytes = max_bytes

    def load(self, request: Request) -> Response | None:
        """The response stored for this very request, fresh or not."""
        try:
            packed = self._path(request).read_bytes()
            return msgspec.msgpack.decode(zlib_ng.decompress(packed), type=Response)
        except (OSError, zlib_ng.error, msgspec.DecodeError):
            return None

    def store(self, request: Request, response: Response) -> None:
        """Keep a successful response if it can be used again, in place of any earlier one."""
        with suppress(OSError, UnicodeError):
            if not _reusable(response):
                self._path(request).unlink()
                return
            kept = msgspec.structs.replace(response, set_cookies=())
            packed = zlib_ng.compress(msgspec.msgpack.encode(kept))
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                draft.write(packed)
            os.replace(draft.name, self._path(request))

    def prune(self) -> None:
        """Delete the oldest entries until the cache is within its size."""
        with suppress(OSError):
            entries = [(path, path.stat()) for path in self._folder.iterdir()]
            kept = 0
            for path, status in sorted(entries, key=lambda entry: -entry[1].st_mtime):
                kept += status.st_size
                if kept > self._max_bytes:
                    path.unlink()

    def _path(self, request: Request) -> Path:
        # Every header counts, cookies too, which satisfies any Vary and keeps two logins apart. So
        # does trust: a private page that was once named is not thereby open to a link.
        identity = str(request.url), sorted(request.headers.items()), request.trusted
        digest = hashlib.sha256(repr(identity).encode()).hexdigest()
        return self._folder / f"{digest}.v{_FORMAT_VERSION}"


def is_fresh(response: Response) -> bool:
    """Whether the server allowed this response to be used now without asking again."""
    directives = response.headers.get("cache-control", "").lower()
    if "no-cache" in directives:
        return False
    max_age = _MAX_AGE.search(directives)
    lifetime = int(max_age[1] or 0) if max_age else response.seconds_until("expires") or 0
    return _current_age(response) < lifetime


def _current_age(response: Response) -> float:
    """Seconds since the origin server made the response (RFC 9111, section 4.2.3)."""
    stated = response.headers.get("age", "").partition(",")[0].strip()
    by_age = (float(stated) if stated.isdecimal() else 0) + response.delay
    by_date = (response.fetched_at - response.date).total_seconds()
    resident = (datetime.now(UTC) - response.fetched_at).total_seconds()
    return max(by_age, by_date) + max(resident, 0)


def conditional(request: Request, stored: Response) -> Request:
    """The request, asking for a body only if it differs from the stored one."""
    asked = {ask: stored.headers[has] for has, ask in _VALIDATORS.items() if has in stored.headers}
    return msgspec.structs.replace(request, headers=request.headers | asked)


def refreshed(stored: Response, not_modified: Response) -> Response:
    """The stored response, brought up to date by a 304."""
    news = {
        name: value
        for name, value in not_modified.headers.items()
        if value and not name.startswith("content-")
    }
    kept = {name: value for name, value in stored.headers.items() if name not in ("age", "date")}
    return msgspec.structs.replace(
        not_modified, status=stored.status, headers=kept | news, body=stored.body
    )


def _reusable(response: Response) -> bool:
    headers = response.headers
    if "no-store" in headers.get("cache-control", "").lower() or "*" in headers.get("vary", ""):
        return False
    return is_fresh(response) or any(name in headers for name in _VALIDATORS)
