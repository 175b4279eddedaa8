"""`cityhall eval council`: how good the Council's answers are, and whether it knows."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import ceil
from pathlib import Path

from agents.council.routing import FIELDS
from cityhall.evaluation import answers, datasets, figures, longform
from cityhall.evaluation.answers import Problem
from cityhall.evaluation.curve import curve
from cityhall.evaluation.journal import Figures, Journal, Record, measure, present
from cityhall.evaluation.mayor import Mayor, both_models, wait_until_idle
from cityhall.evaluation.scores import OURS, calibration, mean, quality
from cityhall.evaluation.trial import Trial, trial

SETS = {
    "curve": "squad2",  # first, while none of its prompts is cached
    "answers": "squad2",
    "abstention": "squad2",
    "routing": "routing",
    "figures": "tatqa",
    "longform": "squad2",
}
USERS = 4  # where time is not measured, batching saves some


def evaluate(data: Path, limit: int | None, parts: Sequence[str], journal: Journal) -> Figures:
    runnable, skipped = present(data, SETS, parts)
    with trial(background=False) as hall:
        exam = Exam(hall, data, limit, journal)
        return measure(runnable, lambda part: getattr(exam, part)()) | {"skipped": skipped}


class Exam:
    """A method for each part."""

    def __init__(self, hall: Trial, data: Path, limit: int | None, journal: Journal) -> None:
        self._hall, self._data, self._limit, self._journal = hall, data, limit, journal

    def answers(self) -> Figures:
        records = self._ask("answers", self._mayor, self._questions)
        scores = {"questions": len(records), **quality(records), **calibration(records)}
        scores["false_abstention"] = scores.pop("abstained_share")
        return scores

    def abstention(self) -> Figures:
        """Two libraries share out the articles. A question goes to the one that lacks its own."""
        corpus = datasets.corpus(self._data, "squad2")
        titles, records = sorted({each.title for each in corpus}), []
        for left_out in (titles[::2], titles[1::2]):
            missing = {each.id for each in corpus if each.title in left_out}
            if asked := [each for each in self._questions if each.passage in missing]:
                kept = [each for each in corpus if each.id not in missing]
                mayor = Mayor(self._hall, self._hall.upload("half of squad2", kept).project)
                records += self._ask("abstention", mayor, asked)
        # These are written to look answerable from a passage that is in the library.
        traps = answers.held_out(answers.squad2(self._data, answerable=False))
        trapped = self._ask("unanswerable", self._mayor, traps[: ceil(len(records) / 4)])
        return _abstentions(records) | {"unanswerable": _abstentions(trapped)}

    def routing(self) -> Figures:
        rows = datasets.read_rows(self._data / "routing" / "other_sources.jsonl", datasets.Request)
        labelled = [(row, FIELDS[row.field].citizen) for row in rows if row.field]
        problems = [Problem(row.id, row.message, "span", (who,)) for row, who in labelled]
        problems = _spread(problems, self._limit or len(problems))
        mayor = Mayor(self._hall, self._hall.new_project("routing"))
        records = self._journal.examine("routing", OURS, mayor.ask_who_answers, problems)
        pairs = zip(problems, records, strict=True)
        went = Counter(f"{each.gold[0]} to {record.answer or 'nobody'}" for each, record in pairs)
        return {
            "requests": len(records),
            "accuracy": mean(each.right for each in records),
            "meant_for_and_sent": dict(sorted(went.items())),
        }

    def figures(self) -> Figures:
        return figures.evaluate(self._hall, self._data, self._limit)

    def longform(self) -> Figures:
        return longform.evaluate(self._hall, self._data, self._limit)

    def curve(self) -> Figures:
        """One question at a time, for this measures the models' seconds."""
        ask, everything = self._mayor.ask_for_drafts, answers.squad2(self._data)
        wait_until_idle(self._hall)
        with both_models(self._hall):
            Journal(None).examine("warm-up", OURS, ask, answers.for_fitting(everything)[-1:])
            records = self._journal.examine("curve", OURS, ask, self._questions)
        return {"questions": len(records), "points": curve(self._questions, records)}

    @cached_property
    def _questions(self) -> list[Problem]:
        return answers.held_out(answers.squad2(self._data))[: self._limit or answers.QUESTIONS]

    @cached_property
    def _mayor(self) -> Mayor:
        library = self._hall.upload("squad2", datasets.corpus(self._data, "squad2"))
        return Mayor(self._hall, library.project)

    def _ask(self, part: str, mayor: Mayor, problems: Sequence[Problem]) -> list[Record]:
        return self._journal.examine(part, OURS, mayor.ask, problems, USERS)


def _abstentions(records: Sequence[Record]) -> Figures:
    return {
        "questions": len(records),
        "abstained_share": mean(each.abstained for each in records),
        "failures": sum(bool(each.error) for each in records),
    }


def _spread(problems: list[Problem], count: int) -> list[Problem]:
    """Evenly, in case the file is in the order of its sources."""
    count = min(count, len(problems))
    return [problems[number * len(problems) // count] for number in range(count)]
