"""The process that answers one query. It is run as a script, and imports nothing of specsift's.

It reads a `QueryJob` as JSON, and writes a line for the kind of answer and then the answer.
"""

import errno
import json
import os
import re
import sys
from contextlib import suppress
from itertools import filterfalse, islice
from typing import Any, NoReturn, TypedDict

#: Exit statuses, beside 0 and those of a crash.
REFUSED, TOO_LARGE = 3, 4
#: The first line of an answer in N-Triples, and of one in SPARQL's JSON.
GRAPH, TABLE = b"graph\n", b"table\n"

# Enough to sort some millions of rows, and little enough to leave a server running.
MAX_MEMORY = 2 * 2**30
# The caller holds the whole answer in memory.
MAX_ANSWER = 256 * 2**20

_KEYWORD = re.compile(r"(ser)(v)(?=ice)", re.IGNORECASE | re.ASCII)
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00(?:[46][1-9a-fA-F]|[57][0-9aA])")
_UPDATE = re.compile(
    r"(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b", re.IGNORECASE
)
_PROLOGUE = re.compile(r"(?:\s++|#[^\n]*+|(?:PREFIX|BASE)[^<>]{0,200}+<[^<>]*+>)*+", re.IGNORECASE)
_PLACE = re.compile(r"error at (\d+):(\d+)")
_HINTS = {
    "Prefix not found": "declare the prefix",
    "variable that is unbound": "name in GROUP BY each variable that stands beside an aggregate",
}
_SHOWN = 30


class QueryJob(TypedDict):
    """A query and its setting. Without a `graph`, which is a folder, the query is only checked."""

    query: str
    base: str
    prefixes: dict[str, str]
    timeout: float
    graph: str | None


def main() -> None:
    """Answer the job on standard input."""
    import pyoxigraph as ox

    job: QueryJob = json.load(sys.stdin.buffer)
    _limit(job["timeout"])
    setting: dict[str, Any] = {"base_iri": job["base"], "prefixes": job["prefixes"]}
    query = job["query"]
    if escape := _ESCAPED_LETTER.search(query):
        _refuse(f"the query has {escape[0]} for a plain letter; write the letter itself")
    try:
        ox.Store().query(_disarmed(query), **setting)
    except (SyntaxError, RuntimeError) as error:
        _refuse(_mistake(query, str(error)))
    if job["graph"] is None:
        return
    answer, out = ox.Store.read_only(job["graph"]).query(query, **setting), sys.stdout.buffer
    try:
        if isinstance(answer, ox.QueryTriples):
            out.write(GRAPH)
            answer.serialize(out, ox.RdfFormat.N_TRIPLES)
        else:
            out.write(TABLE)
            answer.serialize(out, ox.QueryResultsFormat.JSON)
        out.flush()
    except OSError as error:
        if error.errno != errno.EFBIG:
            raise
        os._exit(TOO_LARGE)  # an orderly exit would try to write the rest


def _limit(timeout: float) -> None:
    if sys.platform == "win32":
        return
    import resource
    import signal

    signal.alarm(int(timeout) + 2)  # in case the caller is killed first
    limits = {
        resource.RLIMIT_DATA: MAX_MEMORY,
        resource.RLIMIT_FSIZE: MAX_ANSWER,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        with suppress(ValueError):  # the system's own limit is lower
            resource.setrlimit(kind, (most, most))


def _disarmed(query: str) -> str:
    """The query with each "service" misspelt, which parses only if none was the keyword.

    SERVICE is a query's one way out: FROM only chooses among the store's graphs. The engine cannot
    be told to refuse it, and a scanner of our own might read strings, comments and IRIs otherwise
    than the engine does. The stand-ins are letters found nowhere in the query, even as escapes, so
    names that differed still differ, and a prefix that was undeclared still is.
    """
    used = set(map(ord, query))
    used |= {int(code, 16) for code in re.findall(r"\\(?:u|U0000)([0-9a-fA-F]{4})", query)}
    free = [chr(code) for code in islice(filterfalse(used.__contains__, range(0x4E00, 0xA000)), 2)]
    if len(free) < 2:
        _refuse("the query uses every Chinese character; split it")
    return _KEYWORD.sub(lambda word: word[1] + free[word[2] == "V"], query)


def _mistake(query: str, error: str) -> str:
    """The engine's complaint, whose list of all that could have followed is of little use."""
    if (prologue := _PROLOGUE.match(query)) and _UPDATE.match(query, prologue.end()):
        return "the query would change the graph, which is read-only; use SELECT, ASK or CONSTRUCT"
    if not (place := _PLACE.match(error)):
        return f"the query cannot be run ({error:.200}); correct it"
    line, column = int(place[1]), int(place[2])
    text = "".join(query.split("\n")[line - 1 : line])
    near = text[max(column - 1 - _SHOWN, 0) : column + _SHOWN]
    if re.search(r"(?<![\w?$:/#])service(?![a-z])", text[: column + _SHOWN], re.IGNORECASE):
        return "the query names a SERVICE, but may not reach the network; remove that clause"
    cause = next((hint for sign, hint in _HINTS.items() if sign in error), "check the syntax there")
    return f"the query has a mistake at line {line}, column {column}, in {near!r}; {cause}"


def _refuse(cause: str) -> NoReturn:
    sys.stderr.buffer.write(cause.encode(errors="replace"))
    sys.exit(REFUSED)


if __name__ == "__main__":
    main()
