"""Logistic regression over hashed features, kept as plain arrays."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

LEAST_USES = 2


@dataclass(frozen=True)
class Logistic:
    # The feature columns that it uses, and for each a weight a class.
    columns: NDArray[np.intp]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    @classmethod
    def fit(cls, features: csr_array, classes: NDArray[np.intp], freedom: float) -> Logistic:
        """Classes are numbered from zero. One that has no example is never predicted."""
        counts = np.bincount(classes)
        columns = np.flatnonzero(np.bincount(features.indices) >= LEAST_USES)
        weights = np.zeros((len(columns), len(counts)), np.float32)
        bias = np.log(counts + 1e-9).astype(np.float32)
        seen = np.flatnonzero(counts)
        if len(seen) > 1 and len(columns):
            model = LogisticRegression(C=freedom, solver="newton-cg", max_iter=20, tol=1e-3)
            with warnings.catch_warnings():
                # The limit on steps is there to bound the time, and rare classes are normal.
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "(?i).*(line search|unique classes)")
                model.fit(features[:, columns], classes)
            # Of two classes, scikit-learn scores only the second.
            bias[seen] = 0
            scored = seen[-len(model.intercept_) :]
            weights[:, scored], bias[scored] = model.coef_.T, model.intercept_
        return cls(columns, weights, bias)

    def scores(self, features: csr_array) -> NDArray[np.float64]:
        """For each row, the logarithm of each class's probability, but for a constant."""
        return np.asarray(features[:, self.columns] @ self.weights + self.bias, np.float64)
