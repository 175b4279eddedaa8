"""What the graph adds to the search, and what it costs to build."""

import time
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from cityhall.evaluation.datasets import Dataset, load
from cityhall.evaluation.metrics import means, recall_at_5
from cityhall.evaluation.trial import Library, Trial, trial
from memory.graph.names import spot
from memory.search import Mode

MULTI_HOP, SINGLE_HOP = ("hotpotqa", "musique"), "squad2"


def evaluate(data: Path, limit: int | None, facts: int) -> dict[str, Any]:
    datasets = [load(data, name, limit) for name in (*MULTI_HOP, SINGLE_HOP)]
    with trial() as hall:
        figures = {
            each.name: compare(hall, hall.upload(each.name, each.corpus), each) for each in datasets
        }
        figures["entity_pass"] = entity_pass(datasets[0])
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
    return {"names_per_passage": round(fmean(counts), 1), "seconds_per_passage": round(seconds, 5)}
