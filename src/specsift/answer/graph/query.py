"""Running one query, within limits."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from specsift.answer.graph import engine
from specsift.answer.graph.reach import may_read_facts
from specsift.batch.session import Session
from specsift.catalog import Catalog, CatalogError
from specsift.errors import InputError, UsageError, require
from specsift.publish.layout import Layout
from specsift.publish.rdf.results import Results
from specsift.publish.rdf.terms import Namespaces, digest
from specsift.publish.terminal import printable
from specsift.sources.files import cache_folder
from specsift.version import __version__

# Another process may still be reading a graph that was used so recently.
_IN_USE_SECONDS = 120
# The catalogue of a graph unused for a month is probably gone.
_ABANDONED_SECONDS = 30 * 86_400


def graph_of(
    catalog: Catalog,
    db: str | os.PathLike[str],
    layout: Layout,
    with_facts: bool,
    before: Callable[[], object],
) -> Path:
    """The folder of the catalogue's graph as it is now. `before` is called if it must be made.

    Facts' sources are left out until a query needs them. From then on, that graph serves all.
    """
    graphs, owner = cache_folder() / "graphs", digest(os.path.realpath(db), _shape(layout))
    with catalog.snapshot():
        try:
            with_facts = with_facts or _latest(graphs, f"{owner}-whole") is not None
            folder = graphs / f"{owner}-{'whole' if with_facts else 'lean'}-{catalog.edition()}"
            if not folder.is_dir():
                before()
                _make(folder, catalog, layout, with_facts)
            os.utime(folder)
            _tidy(folder, owner)
        except (OSError, sqlite3.OperationalError) as error:
            reason = getattr(error, "strerror", None) or error
            cause = f"the graph could not be kept in {graphs} ({reason})"
            raise CatalogError(f"{cause}; free some space, or set XDG_CACHE_HOME") from error
    return folder


def _shape(layout: Layout) -> str:
    """All that a graph depends on, but for the catalogue."""
    domain = layout.domain
    packs = [
        (path, path.stat().st_mtime_ns)
        for folder in domain.folders[1:]
        for path in sorted(Path(folder).resolve().rglob("*.txt"))
    ]
    options = layout.vocabulary == "plain", layout.base, layout.mapping, layout.models
    return repr((__version__, version("pyoxigraph"), options, packs))


def _make(folder: Path, catalog: Catalog, layout: Layout, with_facts: bool) -> None:
    """A graph gets its name only when it is whole, and is never written again."""
    from specsift.answer.graph.updates import GraphUpdate

    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.", dir=folder.parent) as scratch:
        earlier = _latest(folder.parent, folder.name.rpartition("-")[0])
        GraphUpdate(catalog, layout, with_facts).write(draft := Path(scratch, "store"), earlier)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process was first
                raise


def _latest(graphs: Path, owner: str) -> Path | None:
    """The catalogue's graph that was last used, if any."""
    with suppress(FileNotFoundError):  # another process is tidying
        own = (folder for folder in graphs.iterdir() if _is_of(folder, owner))
        return max(own, key=os.path.getmtime, default=None)
    return None


def _is_of(folder: Path, owner: str) -> bool:
    # A draft's name has a dot. Making one may take long, and shows in no time of its folder.
    return folder.name.startswith(owner) and "." not in folder.name


def _tidy(current: Path, owner: str) -> None:
    for folder in current.parent.iterdir():
        with suppress(FileNotFoundError):
            idle = time.time() - folder.stat().st_mtime
            if idle > (_IN_USE_SECONDS if _is_of(folder, owner) else _ABANDONED_SECONDS):
                shutil.rmtree(folder, ignore_errors=True)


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
        raise UsageError("the query is empty; try: SELECT * WHERE { ?product a gr:Individual }")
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
    job = engine.QueryJob(
        query=query, base=layout.base, prefixes=prefixes, timeout=timeout, graph=None
    )

    def before_rebuild() -> None:
        _run(job)  # a mistake is told before a graph is made for it
        if on_rebuild:
            on_rebuild()

    with session.catalog() as catalog:
        db, with_facts = session.required_db, may_read_facts(query)
        job["graph"] = str(graph_of(catalog, db, layout, with_facts, before_rebuild))
    return _run(job)


def _run(job: engine.QueryJob) -> Results:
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
