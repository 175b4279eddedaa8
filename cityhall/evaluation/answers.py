"""Questions whose answers are known, each in the very words that every system is sent."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import chain, zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from cityhall.evaluation import grading
from cityhall.evaluation.datasets import is_held_out, read_rows

QUESTIONS = 200  # that a measurement asks, unless it is told otherwise

_OPTION = re.compile(r"^\(([A-Z])\) (.+)$", re.MULTILINE)


class Problem(NamedTuple):
    id: str
    text: str
    kind: Literal["span", "number", "option", "truth"]
    gold: tuple[str, ...]  # empty if there is no answer
    passage: str = ""  # the row of the corpus that it was asked about

    def is_right(self, reply: str) -> bool:
        match self.kind:
            case "span":
                return grading.contains_gold(reply, self.gold)
            case "number":
                return grading.final_number(reply) in [Decimal(each) for each in self.gold]
            case "option":
                return grading.chosen_option(reply, dict(_OPTION.findall(self.text))) in self.gold
            case "truth":
                return grading.final_truth(reply) in self.gold


class _Row(BaseModel):
    id: str
    question: str


class _Squad(_Row):
    answerable: bool = True
    answers: tuple[str, ...]
    passage_id: str


class _Gsm8k(_Row):
    answer: Decimal


class _Bbh(_Row):
    answer: str


class _Arc(_Bbh):
    choices: dict[str, str]


def held_out(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if is_held_out(problem.id)]


def for_fitting(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if not is_held_out(problem.id)]


def squad2(data: Path, *, answerable: bool = True) -> list[Problem]:
    """Both halves. The passages are `datasets.corpus(data, "squad2")`."""
    return [
        Problem(row.id, row.question.strip(), "span", row.answers, row.passage_id)
        for row in read_rows(data / "squad2" / "questions.jsonl", _Squad)
        if row.answerable == answerable
    ]


def gsm8k(data: Path, split: Literal["train", "test"]) -> list[Problem]:
    rows = read_rows(data / "gsm8k" / f"{split}.jsonl", _Gsm8k)
    return [Problem(row.id, row.question, "number", (str(row.answer),)) for row in rows]


def arc_easy(data: Path) -> list[Problem]:
    """Both halves."""
    problems = []
    for row in read_rows(data / "arc_easy" / "questions.jsonl", _Arc):
        options = "\n".join(f"({letter}) {words}" for letter, words in row.choices.items())
        problems.append(_choice(row.id, f"{row.question}\nOptions:\n{options}", row.answer))
    return problems


def bbh(data: Path) -> list[Problem]:
    """One of each task in turn, so that the first few are spread over all. Never for fitting."""
    tasks = [read_rows(file, _Bbh) for file in sorted((data / "bbh").glob("*.jsonl"))]
    return [_from_bbh(row) for row in chain.from_iterable(zip_longest(*tasks)) if row]


def _from_bbh(row: _Bbh) -> Problem:
    if letter := re.fullmatch(r"\(([A-Z])\)", row.answer):
        return _choice(row.id, row.question, letter[1])
    if row.answer in ("True", "False"):
        text = f"Evaluate this Boolean expression.\n{row.question}"
        return Problem(row.id, text, "truth", (row.answer,))
    kind: Literal["number", "span"] = "number" if re.fullmatch(r"-?\d+", row.answer) else "span"
    return Problem(row.id, row.question, kind, (row.answer,))


def _choice(row_id: str, question: str, letter: str) -> Problem:
    return Problem(row_id, f"{question}\nWhich option is correct?", "option", (letter,))
