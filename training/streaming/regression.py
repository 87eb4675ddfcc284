"""Maximum likelihood, by Newton's method. A slight ridge keeps a weight finite where the examples never conflict."""

import numpy as np


def choice_weights(features, firsts, offsets, importance, ridge):
    """Each example is the rows from one of `firsts` to the next, and its first row is the right one.

    A row's chance goes by the exponential of its weighted features plus its offset.
    """
    owners = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(features)))
    features = features - features[firsts][owners]

    def loss_at(weights):
        scores = features @ weights + offsets
        highest = np.maximum.reduceat(scores, firsts)
        odds = np.exp(scores - highest[owners])
        totals = np.add.reduceat(odds, firsts)
        return importance @ (highest + np.log(totals)) + ridge * weights @ weights / 2, odds / totals[owners]

    weights = np.zeros(features.shape[1])
    loss, chances = loss_at(weights)
    for _ in range(100):
        means = np.add.reduceat(features * chances[:, None], firsts)
        curvature = (features.T * (chances * importance[owners])) @ features - (means.T * importance) @ means
        step = np.linalg.solve(curvature + ridge * np.eye(len(weights)), importance @ means + ridge * weights)
        while (tried := loss_at(weights - step))[0] > loss + 1e-9:
            step /= 2
        if loss - tried[0] < 1e-3:
            return weights - step
        weights, (loss, chances) = weights - step, tried
    raise ArithmeticError("the weights don't converge: is a feature infinite?")


def logistic_weights(features, truths, importance, ridge):
    """A choice between the features and none."""
    rows = np.zeros((2 * len(features), features.shape[1]))
    rows[2 * np.arange(len(features)) + ~truths] = features
    return choice_weights(rows, np.arange(0, len(rows), 2), np.zeros(len(rows)), importance, ridge)


def fitted_table(examples, ridge):
    """Of (features by name, truth, importance)."""
    features, truths, importance = zip(*examples, strict=True)
    rows = np.array([[1, *each.values()] for each in features], float)
    weights = logistic_weights(rows, np.array(truths), np.array(importance, float), ridge)
    return dict(zip(["bias", *features[0]], weights.round(3).tolist(), strict=True))
