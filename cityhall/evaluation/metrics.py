"""Measures of a ranking, of a confidence, and of the difference between two systems."""

from collections.abc import Callable, Collection, Sequence
from math import ceil, log2
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from cityhall.evaluation.datasets import Question

BINS = 10
RESAMPLES = 5000

# Takes the documents of the passages found, in order and with repeats.
Metric = Callable[[Sequence[str], Collection[str]], float]
Means = NDArray[np.float64]


def ndcg_at_10(found: Sequence[str], gold: Collection[str]) -> float:
    ranked = list(dict.fromkeys(found))[:10]
    gain = sum(1 / log2(rank + 2) for rank, each in enumerate(ranked) if each in gold)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(len(gold), 10)))


def recall_at_5(found: Sequence[str], gold: Collection[str]) -> float:
    return len(set(found[:5]) & set(gold)) / len(gold)


def means(questions: Sequence[Question], values: Sequence[float]) -> dict[str, float | None]:
    held_out = [value for each, value in zip(questions, values, strict=True) if each.is_held_out]
    return {
        "all": round(fmean(values), 4),
        "held_out": round(fmean(held_out), 4) if held_out else None,
    }


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[ceil(share * len(values)) - 1]


def ece(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error, over bins of equal width."""
    stated = np.array(confidences, dtype=float)
    bins = np.minimum((stated * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, stated - np.array(right))).sum() / len(stated))


def auroc(confidences: Sequence[float], right: Sequence[bool]) -> float | None:
    """The chance that a right answer is surer than a wrong one. None unless there are both."""
    stated, is_right = np.array(confidences, dtype=float), np.array(right, dtype=bool)
    if is_right.all() or not is_right.any():
        return None
    wrong = np.sort(stated[~is_right])
    below, not_above = (wrong.searchsorted(stated[is_right], side) for side in ("left", "right"))
    return float((below + not_above).mean() / 2 / len(wrong))


def paired_interval(
    first: Sequence[float],
    second: Sequence[float],
    compare: Callable[[Means, Means], Means] = np.subtract,
) -> tuple[float, float]:
    """A 95% bootstrap interval for the difference of two means, or with `np.divide` their ratio.

    The two systems had the same questions, so each resample draws the same ones for both.
    """
    pairs = np.array([first, second], dtype=float)
    chance, count = np.random.default_rng(0), len(first)
    resampled = [pairs[:, chance.integers(count, size=count)].mean(1) for _ in range(RESAMPLES)]
    low, high = np.percentile(compare(*np.transpose(resampled)), [2.5, 97.5])
    return float(low), float(high)
