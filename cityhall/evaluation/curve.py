"""What each threshold would cost and score, from runs in which both models answered."""

from collections.abc import Sequence
from typing import NamedTuple

from cityhall.evaluation.answers import Problem
from cityhall.evaluation.journal import Figures, Record
from cityhall.evaluation.scores import mean

THRESHOLDS = [step / 20 for step in range(21)]


class _Result(NamedTuple):
    right: bool
    seconds: float
    is_deep: bool


def curve(problems: Sequence[Problem], records: Sequence[Record]) -> list[Figures]:
    points = []
    for threshold in THRESHOLDS:
        results = [_at(threshold, *pair) for pair in zip(problems, records, strict=True)]
        points.append(
            {
                "threshold": threshold,
                "accuracy": mean(each.right for each in results),
                "model_seconds": mean(each.seconds for each in results),
                "deep_share": mean(each.is_deep for each in results),
            }
        )
    return points


def _at(threshold: float, problem: Problem, record: Record) -> _Result:
    if not record.attempts:  # it failed, or abstained before any model wrote
        return _Result(record.right, 0, is_deep=False)
    first = record.attempts[0]
    deeper = next((each for each in record.attempts[1:] if each.tier != first.tier), None)
    if deeper and first.confidence is not None and first.confidence < threshold:
        return _Result(problem.is_right(deeper.text), first.seconds + deeper.seconds, is_deep=True)
    return _Result(problem.is_right(first.text), first.seconds, is_deep=first.tier == "deep")
