"""The cascade of models, from a page's phrases to the chance of each candidate pair."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from specsift.readers.specs.blocks import filter_features, find_keys
from specsift.readers.specs.context import context_features, doubtful
from specsift.readers.specs.features import pair_features
from specsift.readers.specs.naming import Naming
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.proposals import Proposals, propose
from specsift.readers.specs.tokens import TokenIndex
from specsift.scoring.arrays import Floats, stack
from specsift.scoring.models import Linear, Network, Trees, chance
from specsift.scoring.weights import Weights, save_weights

WEIGHTS = Path(__file__).with_name("weights.npz")

_MODELS: dict[str, Any] = {"filter": Linear, "first": Trees, "network": Network, "second": Trees}


class Judge(Struct, frozen=True):
    """Each model sees only what the one before it has passed."""

    filter: Linear
    first: Trees
    network: Network
    second: Trees
    vocabulary: TokenIndex

    def propose(self, phrases: PagePhrases) -> Proposals | None:
        """The candidates whose keys pass the filter, if there are any."""
        keys = find_keys(phrases)
        return propose(phrases, keys.only(self.filter(filter_features(phrases, keys)) > 0))

    def weigh(self, phrases: PagePhrases, proposals: Proposals | None, names: Naming) -> Floats:
        """The chance that each candidate is a specification."""
        if not proposals:
            return np.zeros(0, np.float32)
        features = pair_features(phrases, proposals)
        log_odds = self.first(features)
        if len(asked := doubtful(log_odds)):
            network = self.network(self.vocabulary.encode(phrases, proposals, asked, names))
            context = context_features(phrases, proposals, log_odds, asked, network, names)
            second = self.second(stack([context, features.take(asked, 1)]))
            # The first opinion steadies the second, which learnt from fewer candidates.
            log_odds[asked] = (2 * second + log_odds[asked]) / 3
        return chance(log_odds)

    def save(self, path: Path) -> None:
        """Write the weights as plain arrays."""
        tokens = np.frombuffer("\n".join(self.vocabulary.tokens).encode(), np.uint8)
        save_weights(path, {name: getattr(self, name) for name in _MODELS}, tokens=tokens)

    @classmethod
    def load(cls, path: Path) -> "Judge":
        """The judge that `save` wrote."""
        weights = Weights(path)
        models = {name: weights.model(name, kind) for name, kind in _MODELS.items()}
        tokens = weights.arrays["tokens"].tobytes().decode().split("\n")
        return cls(**models, vocabulary=TokenIndex(tokens))


@cache
def shipped_judge() -> Judge:
    """The judge that comes with the package."""
    return Judge.load(WEIGHTS)
