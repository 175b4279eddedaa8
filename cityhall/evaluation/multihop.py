"""What the graph adds to the search, and what it costs to build."""

import time
from pathlib import Path
from statistics import fmean, stdev
from typing import Any
from uuid import UUID

from cityhall.evaluation.datasets import Dataset, load
from cityhall.evaluation.metrics import means, recall_at_5
from cityhall.evaluation.trial import Library, Trial, trial
from memory.graph import backlog
from memory.graph.names import spot
from memory.graph.records import Fact
from memory.search import Mode
from projects.tenancy import tenant

MULTI_HOP, SINGLE_HOP = ("hotpotqa", "musique"), "squad2"


def evaluate(data: Path, limit: int | None, facts: int) -> dict[str, Any]:
    datasets = [load(data, name, limit) for name in (*MULTI_HOP, SINGLE_HOP)]
    with trial() as hall:
        figures = {}
        for each in datasets:
            library = hall.upload(each.name, each.corpus)
            figures[each.name] = compare(hall, library, each)
            with tenant(hall.organisation):
                backlog.set_paused(UUID(library.project), True)
        figures["entity_pass"] = entity_pass(datasets[0])
        if facts:
            sample = hall.upload("a sample, for facts", datasets[0].corpus[:facts])
            figures["fact_extraction"] = fact_extraction(hall, UUID(sample.project))
    return figures


def compare(hall: Trial, library: Library, data: Dataset) -> dict[str, Any]:
    without = hall.grade(library, data, recall_at_5, mode=Mode.HYBRID)
    with_graph = hall.grade(library, data, recall_at_5)
    gains = [100 * (after - before) for before, after in zip(without, with_graph, strict=True)]
    return {
        "questions": len(gains),
        "recall_at_5_without_graph": means(data.questions, without),
        "recall_at_5": means(data.questions, with_graph),
        "gain_points": means(data.questions, gains),
        "gain_standard_error": round(stdev(gains) / len(gains) ** 0.5, 1) if gains[1:] else None,
    }


def entity_pass(data: Dataset) -> dict[str, float]:
    began = time.perf_counter()
    counts = [len(spot(article.text, article.title)) for article in data.corpus]
    seconds = (time.perf_counter() - began) / len(counts)
    return {
        "names_per_passage": round(fmean(counts), 1),
        "model_calls_per_passage": 0,
        "seconds_per_passage": round(seconds, 5),
    }


def fact_extraction(hall: Trial, project: UUID) -> dict[str, Any]:
    while True:
        with tenant(hall.organisation):
            totals, facts = backlog.progress(project), Fact.objects.filter(project=project).count()
        if totals.state != "working":
            break
        time.sleep(1)
    read = totals.done + totals.failed
    sums = {"model_calls": totals.calls, "tokens": totals.tokens, "seconds": totals.seconds}
    rates = {f"{name}_per_passage": round(total / (read or 1), 2) for name, total in sums.items()}
    return {"passages": read, "failed": totals.failed, "facts": facts, **rates}
