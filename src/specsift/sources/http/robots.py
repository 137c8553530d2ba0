"""Reading robots.txt for one user agent (RFC 9309)."""

import re

from protego import Protego

# RFC 9309 lets a crawler stop reading here.
_MAX_BYTES = 500 * 2**10

_AGENT_LINE = re.compile(r"\s*+user[-\s]*+agent\b\s*+:?\s*+(\*(?![^\s#])|[\w-]*)", re.IGNORECASE)
_TOKEN = re.compile(r"(?:.*?\bcompatible;)?\s*([\w-]*)")
_OWN, _OTHER = "own", "other"


class Robots:
    """The rules of the groups that name the user agent's product token, or else those for `*`."""

    def __init__(self, body: bytes, user_agent: str) -> None:
        # Protego takes a group whose name begins any word of the user agent, such as `spec`. So
        # the groups are matched here, and it sees only whether each is ours.
        names = {product_token(user_agent): _OWN, "": _OTHER, "*": "*"}
        lines = body[:_MAX_BYTES].decode("utf-8-sig", "replace").splitlines()
        for number, line in enumerate(lines):
            if agent := _AGENT_LINE.match(line):
                lines[number] = f"user-agent: {names.get(agent[1].lower(), _OTHER)}"
        self._rules = Protego.parse("\n".join(lines))
        self.crawl_delay: float = self._rules.crawl_delay(_OWN) or 0
        self.sitemaps: list[str] = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        """Whether the user agent may fetch `url`."""
        return self._rules.can_fetch(url, _OWN)


def product_token(user_agent: str) -> str:
    """A crawler's name in lower case: `bot` of `Bot/2` and `Mozilla/5.0 (compatible; Bot/2)`."""
    match = _TOKEN.match(user_agent.lower())
    return match[1] if match else ""
