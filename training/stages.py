"""The cascade, trained a stage at a time.

Each stage is fitted once per fold, without that fold, and once on all folds. A page always gets
the opinion of the model that has not seen its family, and the next stage learns from that.
"""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from corpus import FOLDS, NO_FOLD
from fitting import fit_filter, fit_trees
from network import fit_network

from specsift.document import Page
from specsift.knowledge.words import shipped_words
from specsift.normalize import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs import tokens
from specsift.readers.specs.blocks import filter_features, find_keys
from specsift.readers.specs.choice import key_text, value_text
from specsift.readers.specs.context import context_features
from specsift.readers.specs.features import pair_features
from specsift.readers.specs.naming import Naming
from specsift.readers.specs.proposals import propose

# A neutral region holds slogans, size charts and the like: no mistake, but better left out.
NEUTRAL_WEIGHT = 0.1
# A word gets an embedding if this many sites use it, so that none is peculiar to a site.
FEWEST_SITES = 6
# Sites with fewer pairs weigh more, since the main figure is a mean over sites.
USUAL_PAIRS = 30
# Doubtful candidates are few, so the second judge learns from all between these log odds.
LEARNT_FROM, LEARNT_UP_TO = -3.25, 2.75


class Study:
    """One example on its way through the cascade; each stage adds its results as attributes."""

    def __init__(self, example):
        self.example = example
        self.fold = example.fold
        self.weight = 1.0
        self.phrases = ph.PagePhrases(Page(example.html, example.name).outline, shipped_words())
        self.names = Naming(self.phrases.outline)
        self.keys = find_keys(self.phrases)
        self.proposals = None

    def label(self, proposals):
        """Whether each candidate is a labelled pair, and how much that should weigh."""
        keys = [key_text(text, self.phrases) for text in proposals.texts]
        labels, weights = [], []
        for key, end in zip(proposals.key.tolist(), proposals.end.tolist(), strict=True):
            value = value_text(self.phrases, proposals.keys.end[key], end)
            verdict = self.example.verdict(keys[key], value)
            labels.append(bool(verdict))
            # Rows whose value is an icon are neutral only because the labels cannot say it, and
            # a rating or a sales rank is no specification wherever it stands.
            neutral = 0 if value in ("yes", "no") else NEUTRAL_WEIGHT
            neutral = max(neutral, proposals.words[lexicon.NON_SPEC, key])
            weights.append(neutral if verdict is None else 1)
        return np.array(labels, dtype=bool), np.array(weights) * self.weight


def study(examples):
    """The examples, weighted so that large sites do not dominate."""
    pairs = Counter()
    for example in examples:
        pairs[example.site] += len(example.pairs) + 5
    studies = [Study(example) for example in examples]
    for one in studies:
        weight = min((USUAL_PAIRS / pairs[one.example.site]) ** 0.6, 2)
        one.weight = weight if one.example.scored else weight / 2
    return studies


def cross_fit(fit, rows, parallel=False):
    """A model for each fold that has not seen it, from `(fold, features, labels, weights)` rows."""
    folds = [*range(FOLDS), NO_FOLD]

    def without(fold):
        return [np.concatenate([row[n] for row in rows if row[0] != fold]) for n in (1, 2, 3)]

    if not parallel:
        return {fold: fit(*without(fold)) for fold in folds}
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = [pool.submit(fit, *without(fold)) for fold in folds]
        return {fold: job.result() for fold, job in zip(folds, jobs, strict=True)}


def train_filter(studies):
    """Fit the filter, and propose pairs for the keys that it passes."""
    rows = []
    for one in studies:
        right = np.zeros(len(one.keys.end), dtype=bool)
        if everything := propose(one.phrases, one.keys):
            right[everything.key[one.label(everything)[0]]] = True
        rows.append(
            (one.fold, filter_features(one.phrases, one.keys).T, right, np.ones(len(right)))
        )
    models = cross_fit(fit_filter, rows)
    for one, (_, features, _, _) in zip(studies, rows, strict=True):
        scores = models[one.fold](features.T)
        one.proposals = propose(one.phrases, one.keys.only(scores > 0))
        if one.proposals:
            one.filter_scores = scores[scores > 0]
            one.labels, one.weights = one.label(one.proposals)
    return models


def train_first(studies):
    """Fit the trees that look at each candidate alone."""
    for one in studies:
        one.features = pair_features(one.phrases, one.proposals)
    rows = [(one.fold, one.features.T, one.labels, one.weights) for one in studies]
    models = cross_fit(partial(fit_trees, count=220, depth=6, rate=0.14), rows)
    for one in studies:
        one.first = models[one.fold](one.features)
    return models


def gather_vocabulary(studies):
    """The tokens in use on several sites, and for each the number of its stand-in."""
    sites, shapes = defaultdict(set), {}
    for one in studies:
        if not one.example.scored:
            continue
        site, phrases, keys = one.example.site.partition(".")[0], one.phrases, one.proposals.keys
        for start, end in zip(keys.start, keys.end, strict=True):
            for word in tokens.split(phrases.text(start, end + 1)[:100]):
                shapes[word.lower()] = shape = tokens.shape_of(word, shipped_words())
                sites[shape].add(site)
                if not word.isdigit():
                    sites[word.lower()].add(site)
            for stem in one.names.around(phrases.parents[phrases.parent[end]]).stems:
                sites[stem].add(site)
    common = sorted(token for token, users in sites.items() if len(users) >= FEWEST_SITES)
    known = [tokens.PADDING, *tokens.TAG_TOKENS, *common]
    numbers = {token: number for number, token in enumerate(known)}

    def stand_in(token):
        if token.isalpha():
            return numbers.get(shapes[token], 0)
        return 0 if token[1:].isalpha() else numbers[token]  # An unknown class name is left out.

    return tokens.TokenIndex(known), list(map(stand_in, known))


def train_network(studies, vocabulary, stand_ins):
    """Fit the convolutional network."""
    rows = []
    for one in studies:
        numbers = vocabulary.encode(
            one.phrases, one.proposals, np.arange(len(one.labels)), one.names
        )
        rows.append((one.fold, numbers, one.labels, one.weights))
    models = cross_fit(partial(fit_network, stand_ins=stand_ins), rows, parallel=True)
    for one, row in zip(studies, rows, strict=True):
        one.network = models[one.fold](row[1])
    return models


def train_second(studies):
    """Fit the trees that weigh a doubtful candidate against its neighbours and rivals."""
    rows = []
    for one in studies:
        if len(asked := np.flatnonzero((one.first > LEARNT_FROM) & (one.first < LEARNT_UP_TO))):
            opinions = one.first, asked, one.network[asked]
            context = context_features(one.phrases, one.proposals, *opinions, one.names)
            features = np.vstack([context, one.features[:, asked]])
            rows.append((one.fold, features.T, one.labels[asked], one.weights[asked]))
    return cross_fit(partial(fit_trees, count=240, depth=6, rate=0.055), rows)
