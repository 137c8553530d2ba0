"""The learnt scores of a pack, kept in its `ranking.json`."""

import os

import msgspec
from msgspec import Struct

from specsift.errors import UsageError

# Raised whenever a feature changes its name or meaning, since older weights then mislead.
FORMAT = 1
# Thirty times what a thousand examples give.
MAX_BYTES = 100_000_000


class Scores(Struct, frozen=True):
    """What was learnt about one key in one category.

    `values` gives, for each folded value, how many examples mention it and how many want it.
    `weights` score a candidate's features, in log odds that it is right.
    """

    key: str
    values: dict[str, tuple[int, int]]
    weights: dict[str, float]


class Ranking(Struct, frozen=True):
    """What was learnt about one category, which is None for examples that named none.

    `words` counts the examples that hold each word. `tagger` gives a token feature's weights in
    hundredths, as pairs of column and weight. Each key has three columns: for a value's first
    token, its last, and any.
    """

    category: str | None
    examples: int
    words: dict[str, int]
    tagger: dict[str, list[int]]
    keys: list[Scores]


class _Head(Struct):
    format: int


class _File(_Head):
    categories: list[Ranking]


def read_rankings(folder: str) -> list[Ranking]:
    """A pack's rankings, if it has any. Raises UsageError for a file that cannot be used."""
    path = os.path.join(folder, "ranking.json")
    if not os.path.exists(path):
        return []
    try:
        if os.path.getsize(path) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
        with open(path, "rb") as file:
            content = file.read().removeprefix(b"\xef\xbb\xbf")
        if (found := msgspec.json.decode(content, type=_Head).format) != FORMAT:
            raise ValueError(f"it has format {found}, and this specsift reads format {FORMAT}")
        return msgspec.json.decode(content, type=_File).categories
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise UsageError(f"{path}: cannot be used ({error}); learn the rules again") from None


def ranking_text(rankings: list[Ranking]) -> str:
    """The content of a `ranking.json`."""
    return msgspec.json.encode(_File(FORMAT, rankings)).decode()
