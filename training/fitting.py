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
    import torch
    from torch import nn

    torch.manual_seed(SEED)
    inputs, right = torch.tensor(features), torch.tensor(is_right).float()
    groups = torch.repeat_interleave(torch.tensor(sizes))

    def total(values):
        return torch.zeros(len(sizes)).index_add(0, groups, values)

    inner, outer = nn.Linear(inputs.shape[1], hidden), nn.Linear(hidden, 1)
    network = nn.Sequential(nn.Dropout(0.1), inner, nn.ReLU(), outer)
    optimizer = torch.optim.AdamW(network.parameters(), 0.02, weight_decay=0.3)
    has_none, shares = total(right) == 0, torch.tensor(weights)
    for _ in range(steps):
        odds = network(inputs)[:, 0].clamp(-20, 20).exp()
        losses = total(odds).log1p() - (has_none + total(odds * right) + 1e-9).log()
        optimizer.zero_grad()
        (shares * losses).mean().backward()
        optimizer.step()
    parts = inner.weight, inner.bias, outer.weight, outer.bias
    return Perceptron(*(part.detach().numpy() for part in parts))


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
