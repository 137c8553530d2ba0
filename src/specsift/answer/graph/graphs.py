"""Each catalogue's graph, kept on disk and followed by a new one when the catalogue changes."""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from specsift.catalog import Catalog, CatalogError
from specsift.publish.layout import Layout
from specsift.publish.rdf.terms import digest
from specsift.sources.files import cache_folder
from specsift.version import __version__

# Another process may still be reading a graph that was used so recently.
_IN_USE_SECONDS = 120
# The catalogue of a graph unused for a month is probably gone.
_ABANDONED_SECONDS = 30 * 86_400


def graph_of(
    catalog: Catalog, db: str | os.PathLike[str], layout: Layout, before: Callable[[], object]
) -> Path:
    """The folder of the catalogue's graph as it is now. `before` is called if it must be made."""
    owner = digest(os.path.realpath(db), _shape(layout))
    with catalog.snapshot():
        folder = cache_folder() / "graphs" / f"{owner}-{catalog.edition()}"
        try:
            if not folder.is_dir():
                before()
                _make(folder, owner, catalog, layout)
            os.utime(folder)
            _tidy(folder, owner)
        except (OSError, sqlite3.OperationalError) as error:
            reason = getattr(error, "strerror", None) or error
            cause = f"the graph could not be kept in {folder.parent} ({reason})"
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


def _make(folder: Path, owner: str, catalog: Catalog, layout: Layout) -> None:
    """A graph gets its name only when it is whole, and is never written again."""
    from specsift.answer.graph.updates import Draft

    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.", dir=folder.parent) as scratch:
        Draft(catalog, layout).write(draft := Path(scratch, "store"), _latest(folder.parent, owner))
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
