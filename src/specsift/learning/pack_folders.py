"""The folder into which a learnt domain pack is written."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from specsift.errors import UsageError
from specsift.publish.replacing import replacing


def new_folder(folder: str | os.PathLike[str]) -> Path:
    """The folder's path. Raises UsageError if it holds anything."""
    target = Path(folder)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{target} exists already; name a new folder, so that no edit is lost")
    return target


def write_pack(folder: Path, files: Mapping[str, str]) -> None:
    """Write each file's text to its path in the folder: all of them or, after an error, none.

    Raises `UsageError` if the folder cannot be made, and `OSError` if the disk is full.
    """
    with ExitStack() as undo:
        for name, text in files.items():
            path = folder / name
            for parent in reversed(path.parents):
                if not parent.exists():
                    _make_folder(parent, folder)
                    undo.callback(parent.rmdir)
            with replacing(path) as stream:
                stream.write(text.encode(errors="replace"))
            undo.callback(path.unlink)
        undo.pop_all()


def _make_folder(path: Path, pack: Path) -> None:
    try:
        path.mkdir()
    except OSError as error:
        raise UsageError(f"{pack} cannot be written ({error.strerror}); name another") from error
