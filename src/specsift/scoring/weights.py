"""A judge's models as one file of plain arrays, named `model.part`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

M = TypeVar("M", bound=Struct)


def save_weights(path: Path, models: Mapping[str, Struct], **others: Any) -> None:
    """Write the models, and any other arrays, to an `.npz` file."""
    arrays = {
        f"{name}.{part}": getattr(model, part)
        for name, model in models.items()
        for part in model.__struct_fields__
    }
    np.savez(path, **arrays, **others)


class Weights:
    """A file that `save_weights` wrote."""

    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as arrays:
            self.arrays = dict(arrays)

    def model(self, name: str, kind: type[M]) -> M:
        """The model that was saved under a name."""
        return kind(*(self.arrays[f"{name}.{part}"] for part in kind.__struct_fields__))
