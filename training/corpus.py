"""The labelled pages, their folds, and the comparison of found pairs with labelled ones."""

import gzip
import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from statistics import mean

# The last fold is set aside: its mistakes are not read, and it is scored only on request.
FOLDS = 6
SET_ASIDE = FOLDS - 1
# In place of a fold, for the model that learns from all of them.
NO_FOLD = -1

_IGNORED = re.compile(r"(?!(?<=\d)[.,-]\d|^-\d)[\W_]")


@lru_cache(maxsize=1 << 18)
def comparable(text):
    """`text` without case, spacing and punctuation, but for the marks that belong to a number."""
    packed = "".join(unicodedata.normalize("NFKC", text).casefold().split()).replace("\u2212", "-")
    return _IGNORED.sub("", packed) or packed


def fold_of(family, is_shop=False):
    """A family's fold, fixed by its name. A third of those labelled as shops are set aside."""
    digest = hashlib.sha256(family.encode()).digest()
    return SET_ASIDE if is_shop and digest[2] % 3 == 0 else digest[1] % SET_ASIDE


@dataclass(frozen=True)
class Example:
    """A page with its pairs. Only `scored` pages count in a figure; the others only train."""

    name: str
    site: str
    fold: int
    html: bytes
    pairs: tuple
    neutral: tuple = ()
    scored: bool = True

    def __post_init__(self):
        wanted = {(comparable(key), comparable(value)) for key, value in self.pairs}
        object.__setattr__(self, "wanted", wanted)
        object.__setattr__(self, "regions", [comparable(region) for region in self.neutral])

    def verdict(self, key, value):
        """True for a labelled pair, None for one in a region that counts neither way."""
        key, value = comparable(key), comparable(value)
        if (key, value) in self.wanted:
            return True
        icon = value in ("yes", "no")
        return None if any(key in r and (icon or value in r) for r in self.regions) else False


def load(corpus: Path):
    """The product pages whose pairs are visible, and the listings as pages that have none."""
    labels = _labels(corpus / "specs")
    shops = {label["family"] for label in labels if "shop" in label}
    for label in labels:
        if not label.get("json_only"):
            html = gzip.decompress((corpus / "specs" / label["file"]).read_bytes())
            pairs, neutral = tuple(map(tuple, label["pairs"])), tuple(label["neutral"])
            fold = fold_of(label["family"], label["family"] in shops)
            yield Example(label["file"], label["site"], fold, html, pairs, neutral)
    for label in _labels(corpus / "listings"):
        html = gzip.decompress((corpus / "listings" / label["file"]).read_bytes())
        fold = fold_of(label["site"].partition(".")[0])
        yield Example(label["file"], "listing:" + label["site"], fold, html, (), scored=False)


def _labels(folder):
    with (folder / "labels.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def figures(results):
    """Mean F1 per site, precision and recall, over `(example, found pairs)`."""
    sites = defaultdict(lambda: [0, 0, 0])
    for example, pairs in results:
        found = {(comparable(key), comparable(value)): (key, value) for key, value in pairs}
        verdicts = [example.verdict(*pair) for pair in found.values()]
        counts = verdicts.count(True), verdicts.count(False), len(example.wanted)
        sites[example.site] = [a + b for a, b in zip(sites[example.site], counts, strict=True)]
    right, wrong, wanted = map(sum, zip(*sites.values(), strict=True))
    return {
        "site_f1": mean(2 * r / (r + w + n) for r, w, n in sites.values() if n),
        "precision": right / max(right + wrong, 1),
        "recall": right / wanted,
    }
