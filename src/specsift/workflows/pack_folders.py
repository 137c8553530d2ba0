"""The folder into which a learnt domain pack is written."""

import os
from collections.abc import Mapping
from pathlib import Path

from specsift.errors import UsageError


def new_folder(folder: str | os.PathLike[str]) -> Path:
    """The folder's path. Raises UsageError if it holds anything."""
    target = Path(folder)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{target} exists already; name a new folder, so that no edit is lost")
    return target


def write_pack(folder: Path, files: Mapping[str, str]) -> None:
    """Write each file's text to its path in the folder. Raises UsageError if that fails."""
    try:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8", "replace")
    except OSError as error:
        raise UsageError(f"{folder} cannot be written ({error.strerror}); name another") from error
