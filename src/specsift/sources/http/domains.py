"""Domain names, by the Public Suffix List."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_IP_ADDRESS = re.compile(r"\d+(?:\.\d+){3}|\[[\da-f:.]+\]")
_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)+|localhost")
# Reserved by RFC 6761, or customary on private networks (RFC 6762, appendix G).
_PRIVATE_ENDINGS = frozenset(
    "example invalid localhost test local internal intranet private corp home lan".split()
)


@cache
def public_suffixes() -> "PublicSuffixList":
    """The bundled list, never a download. Its private suffixes part `a.github.io` from others."""
    from publicsuffixlist import PublicSuffixList  # slower to load than a small site to walk

    return PublicSuffixList(accept_unknown=False)


def is_plain_host(text: str) -> bool:
    """Whether a text is an IP address or a name with a known ending, which `john.doe` is not."""
    host = text.lower().removesuffix(".")
    if not _NAME.fullmatch(host) or _IP_ADDRESS.fullmatch(host):
        return bool(_IP_ADDRESS.fullmatch(host))
    return host.rpartition(".")[2] in _PRIVATE_ENDINGS or bool(public_suffixes().publicsuffix(host))
