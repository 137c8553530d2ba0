"""Fitting linear models, perceptrons and trees, in the form that specsift runs."""

import json
import tempfile
import warnings
from pathlib import Path

import numpy as np
from catboost import CatBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from specsift.scoring.models import Linear, Perceptron, Trees

SEED = 7
# The share of labelled keys that the filter may lose.
FILTER_LOSS = 0.007
DROPOUT, CHOOSER_RATE, DECAY = 0.1, 0.02, 0.3


def fit_filter(features, labels, weights):
    """A logistic regression, shifted so that it passes nearly every labelled key."""
    balance = np.where(labels, (~labels).sum() / labels.sum(), 1)
    fitted = LogisticRegression(max_iter=1000).fit(features, labels, weights * balance)
    slopes = fitted.coef_[0].astype(np.float32)
    return Linear(slopes, -np.quantile(features[labels] @ slopes, FILTER_LOSS).astype(np.float32))


def fit_perceptron(features, labels, hidden, epochs=14, penalty=0.02):
    """A network with one hidden layer, trained for so many passes."""
    network = MLPClassifier(
        (hidden,), alpha=penalty, max_iter=epochs, learning_rate_init=0.002, random_state=SEED
    )
    with warnings.catch_warnings(action="ignore"):  # that more passes would fit more closely
        network.fit(features, labels)
    (inner, outer), (inner_bias, outer_bias) = network.coefs_, network.intercepts_
    return Perceptron(*(a.astype(np.float32) for a in (inner.T, inner_bias, outer.T, outer_bias)))


def fit_chooser(features, is_right, sizes, weights, hidden=24, steps=80):
    """A network that picks a right candidate of each group, or none by scoring all below 0.

    The groups follow each other in `features`, with these `sizes` and `weights`.
    """
    rng, (count, width) = np.random.default_rng(SEED), features.shape
    shapes = (hidden, width), (hidden,), (1, hidden), (1,)
    parts = [
        (rng.uniform(-1, 1, shape) / np.sqrt(fan_in)).astype(np.float32)
        for shape, fan_in in zip(shapes, (width, width, hidden, hidden), strict=True)
    ]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    groups = np.repeat(np.arange(len(sizes)), sizes)
    has_none = np.bincount(groups, is_right) == 0
    shares = (np.array(weights) / len(sizes))[groups]
    kept = (rng.random((count + steps, width)) > DROPOUT).astype(np.float32) / (1 - DROPOUT)
    for step in range(1, steps + 1):
        inner, inner_bias, outer, outer_bias = parts
        inputs = features * kept[step : step + count]
        units = np.maximum(inputs @ inner.T + inner_bias, 0)
        odds = np.exp((units @ outer[0] + outer_bias).clip(-20, 20))
        total, right = 1 + np.bincount(groups, odds), np.bincount(groups, odds * is_right)
        slopes = odds / total[groups] - odds * is_right / (has_none + right + 1e-9)[groups]
        slopes = (shares * slopes).astype(np.float32)
        back = np.outer(slopes, outer[0]) * (units > 0)
        gradients = back.T @ inputs, back.sum(0), slopes @ units, slopes.sum()
        rate = CHOOSER_RATE * min(1, 3 * (1 - step / (steps + 1)))
        for part, mean, square, gradient in zip(parts, means, squares, gradients, strict=True):
            # AdamW (Loshchilov and Hutter, 2019).
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            size = np.sqrt(square / (1 - 0.999**step)) + 1e-8
            part -= rate * (mean / (1 - 0.9**step) / size + DECAY * part)
    return Perceptron(*parts)


def fit_trees(features, labels, weights, count, depth, rate):
    """Boosted oblivious trees."""
    fitted = CatBoostClassifier(
        iterations=count,
        depth=depth,
        learning_rate=rate,
        border_count=31,
        rsm=0.25,
        l2_leaf_reg=10,
        leaf_estimation_iterations=2,
        random_seed=SEED,
        allow_writing_files=False,
        verbose=False,
    ).fit(features, labels, sample_weight=weights)
    with tempfile.TemporaryDirectory() as folder:
        fitted.save_model(f"{folder}/trees.json", format="json")
        saved = json.loads(Path(folder, "trees.json").read_text())
    # Question 0 is never answered yes; it fills the levels that a shallow tree lacks.
    questions = {(0, np.inf): 0}
    asked, leaves = (
        np.zeros((depth, count), dtype=np.int64),
        np.zeros((count, 2**depth), np.float32),
    )
    for number, tree in enumerate(saved["oblivious_trees"]):
        leaves[number, : len(tree["leaf_values"])] = tree["leaf_values"]
        for level, split in enumerate(tree["splits"] or ()):
            question = split["float_feature_index"], split["border"]
            asked[level, number] = questions.setdefault(question, len(questions))
    leaves[0] += saved["scale_and_bias"][1][0]
    columns, borders = zip(*questions, strict=True)
    trees = Trees(np.array(columns), np.array(borders, dtype=np.float32), asked, leaves)
    expected = fitted.predict(features[:500], prediction_type="RawFormulaVal")
    np.testing.assert_allclose(trees(features[:500].T), expected, atol=1e-3)
    return trees
