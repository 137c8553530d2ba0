"""Whether a query can reach the nodes that give each fact's source, which are half of a graph.

Nothing points to those nodes, so a pattern matches them only by one of their own properties or by
leaving the property open. The test errs on one side: whatever it cannot rule out needs them.
"""

import re

_SIGNS = re.compile(
    r"""
    :(?:about|property|value|key|text|source|where|sentence)\b | urn: | \\  # named, however spelt
    | describe
    | !(?!=)  # any property but some
    | \?(?!\w)  # a path of no steps, which matches every node; so may a star
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HARMLESS_STAR = re.compile(r"\A\s*select\s+(?:distinct\s+)?\*|\(\s*\*\s*\)", re.IGNORECASE)
_VARIABLE = re.compile(r"[?$]\w+")
# A variable that is a property follows a subject, a semicolon or a bracket, and precedes an object.
_NO_SUBJECT = frozenset("{}(.,=")
_NO_OBJECT = re.compile(
    r"\s*(?:[}\]);,=>&|/]|\.(?!\d)|<=?\s|(?<=\s)(?:filter|optional|bind|minus|values)[\s({])",
    re.IGNORECASE,
)


def may_read_facts(query: str) -> bool:
    """False only if the answer is the same without the nodes of facts."""
    patterns = query[query.find("{") : query.rfind("}") + 1]
    if _SIGNS.search(query) or "#" in patterns or "*" in _HARMLESS_STAR.sub("", query):
        return True
    return any(
        _last_sign(patterns, variable.start()) not in _NO_SUBJECT
        and not _NO_OBJECT.match(patterns, variable.end())
        for variable in _VARIABLE.finditer(patterns)
    )


def _last_sign(text: str, end: int) -> str:
    return next((text[place] for place in range(end - 1, -1, -1) if not text[place].isspace()), "")
