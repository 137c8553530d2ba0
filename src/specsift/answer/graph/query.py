"""Running one query, within limits."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from specsift.answer.graph import engine
from specsift.answer.graph.graphs import graph_of
from specsift.batch.session import Session
from specsift.errors import InputError, UsageError, require
from specsift.publish.layout import Layout
from specsift.publish.rdf.results import Results
from specsift.publish.rdf.terms import Namespaces
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    pass

#: Longer than any query that a person writes, with room for thousands of VALUES.
MAX_CHARS = 200_000
# Systems' timers end somewhere; this is a week.
_MAX_SECONDS = 604_800


def sparql(
    session: Session,
    query: str,
    *,
    timeout: float = 60,
    vocabulary: Literal["goodrelations", "plain"] | None = None,
    base: str | None = None,
    mapping: str | os.PathLike[str] | None = None,
    models: bool = False,
    on_rebuild: Callable[[], object] | None = None,
) -> Results:
    """Carry out `specsift.sparql`, which describes the arguments."""
    require("rdf", "sparql", "pyoxigraph")
    if not query.strip():
        raise UsageError("the query is empty; try: SELECT * WHERE { ?product gr:name ?name }")
    if len(query) > MAX_CHARS:
        raise UsageError(f"the query has over {MAX_CHARS:,} characters; split it")
    if not 0 < timeout <= _MAX_SECONDS:
        raise UsageError(f"the timeout is {timeout}; give seconds, from above 0 to {_MAX_SECONDS}")
    if vocabulary not in (None, "goodrelations", "plain"):
        raise UsageError(f"vocabulary is {vocabulary!r}; give goodrelations or plain")
    layout = Layout(
        session.domain, vocabulary=vocabulary, base=base, mapping=mapping, models=models
    )
    prefixes = Namespaces(layout.base).prefixes | {"schema": "https://schema.org/"}
    query = query.removeprefix("\ufeff").encode(errors="replace").decode()
    job = engine.Job(query=query, base=layout.base, prefixes=prefixes, timeout=timeout, graph=None)

    def before_rebuild() -> None:
        _run(job)  # a mistake is told before a graph is made for it
        if on_rebuild:
            on_rebuild()

    with session.catalog() as catalog:
        job["graph"] = str(graph_of(catalog, session.required_db, layout, before_rebuild))
    return _run(job)


def _run(job: engine.Job) -> Results:
    """The engine cannot be interrupted and may exhaust its stack, so it has its own process."""
    with tempfile.TemporaryFile() as answer:
        try:
            done = subprocess.run(
                [sys.executable, "-P", engine.__file__],
                input=json.dumps(job).encode(),
                stdout=answer,
                stderr=subprocess.PIPE,
                timeout=job["timeout"],
            )
        except subprocess.TimeoutExpired:
            cause = f"it was stopped after {job['timeout']:g} s; narrow it, or raise the timeout"
            raise InputError("the query", "timeout", cause) from None
        message = printable(" ".join(done.stderr.decode(errors="replace").split()))
        if done.returncode == engine.REFUSED:
            raise UsageError(message)
        if done.returncode == engine.TOO_LARGE or done.returncode < 0:
            cause = (
                "it needs too much memory, or its answer is too long; add a LIMIT or simplify it"
            )
            raise InputError("the query", "too_large", cause)
        if done.returncode:
            cause = f"it failed ({message[-200:]}); run it again, or delete {job['graph']}"
            raise InputError("the query", "internal_error", cause)
        answer.seek(0)
        return Results(answer.readline() == engine.GRAPH, answer.read(), job["prefixes"])
