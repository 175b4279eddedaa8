"""Each takes the documents of the passages found, in order and with repeats."""

from collections.abc import Callable, Collection, Sequence
from math import ceil, log2
from statistics import fmean

from cityhall.evaluation.datasets import Question

Metric = Callable[[Sequence[str], Collection[str]], float]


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
