"""Telling a bot wall from a page or an ordinary error. Walls are reported, never evaded."""

import tomllib
from functools import cache
from importlib.resources import files

from specsift.sources.http.messages import Response

# A challenge is a small page. A large one that was served in full merely mentions one.
_MAX_CHALLENGE_BYTES = 100_000
_REFUSALS = frozenset({401, 403, 405, 429, 503})


def is_bot_wall(response: Response) -> bool:
    """Whether the response is a challenge or a block meant for robots."""
    signs = _signs()
    if any(name in response.headers for name in signs["headers"]):
        return True
    refused = response.status in _REFUSALS
    if not refused and len(response.body) > _MAX_CHALLENGE_BYTES:
        return False
    text = response.body[:_MAX_CHALLENGE_BYTES].lower().decode("latin-1")
    markers = signs["markers"] + (signs["refusal_markers"] if refused else [])
    return any(marker in text for marker in markers)


@cache
def _signs() -> dict[str, list[str]]:
    return tomllib.loads((files("specsift.sources.http") / "walls.toml").read_text("utf-8"))
