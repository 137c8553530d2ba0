"""Fitting a `Chooser` to cases in which some of the candidates are right, or none is."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from specsift.scoring.choice import Chooser


@dataclass(frozen=True)
class Case:
    """Each candidate's signs, whether each is right, and whether choosing none is."""

    signs: list
    right: list
    none_is_right: bool
    weight: float = 1.0


def fit_chooser(cases, penalty, favouring=(), opposing=()):
    """The weights under which a right answer is likeliest, with a penalty on their squares.

    A sign that begins with one of `favouring` cannot count against a candidate, nor one of
    `opposing` for it. That keeps a few odd pages from turning a sign's meaning round.
    """
    cases = [case for case in cases if case.signs]
    rows = [sorted(signs) for case in cases for signs in (*case.signs, ())]
    names = sorted({sign for signs in rows for sign in signs})
    numbers = {name: number for number, name in enumerate(names)}
    columns = [numbers[sign] for signs in rows for sign in signs]
    ends = np.cumsum([0, *map(len, rows)])
    features = csr_matrix((np.ones(len(columns)), columns, ends), (len(rows), len(names)))
    right = np.array(
        [one for c in cases for one in (*c.right, c.none_is_right or not any(c.right))], dtype=bool
    )
    owner = np.repeat(np.arange(len(cases)), [len(case.signs) + 1 for case in cases])
    weights = np.array([case.weight for case in cases])

    def loss(slopes):
        odds = np.exp(np.clip(features @ slopes, -60, 60))
        total, wanted = np.bincount(owner, odds), np.bincount(owner, odds * right)
        errors = weights[owner] * odds * (1 / total[owner] - right / wanted[owner])
        value = weights @ np.log(total / wanted) + penalty * slopes @ slopes / 2
        return value, features.T @ errors + penalty * slopes

    bounds = [
        (0 if n.startswith(favouring) else None, 0 if n.startswith(opposing) else None)
        for n in names
    ]
    slopes = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    rounded = zip(names, np.round(slopes, 2).tolist(), strict=True)
    return Chooser({name: slope for name, slope in rounded if slope})
