"""How well predictions agree with the truth."""

from typing import Any

import numpy as np

from symsvm.rules import Array


def accuracy(predicted: Array, truth: Array) -> dict[str, Any]:
    correct = int((predicted == truth).sum())
    return {"accuracy": correct / len(truth), "correct": correct}


def errors(fitted: Array, truth: Array) -> dict[str, Any]:
    residuals = fitted.astype(float) - truth.astype(float)
    return {"rmse": float(np.sqrt(np.mean(residuals**2))), "mae": float(np.mean(np.abs(residuals)))}
