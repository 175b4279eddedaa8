"""Ranking on SciFact, then speed and recall in one large project."""

import random
import re
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from cityhall.evaluation.datasets import Article, Dataset, load
from cityhall.evaluation.metrics import ndcg_at_10, percentile
from cityhall.evaluation.trial import Library, Trial, trial
from memory.search import Mode
from memory.splitting import PASSAGE_SIZE

FILE_PASSAGES = 500
EXACT_QUERIES = 100  # an exact search reads the whole project


def evaluate(data: Path, limit: int | None, passages: int) -> dict[str, Any]:
    scifact = load(data, "scifact", limit)
    with trial() as hall:
        library = hall.upload("scifact", scifact.corpus)
        by_mode = {mode: hall.mean(library, scifact, ndcg_at_10, mode=mode) for mode in Mode}
        figures = {
            "queries": len(scifact.questions),
            "ndcg_at_10": by_mode[Mode.GRAPH]["all"],
            "ndcg_at_10_by_mode": by_mode,
            **library.figures(),
            **speed(hall, library, scifact),
        }
        if passages:
            large = hall.upload(f"{passages:,} passages", spliced(scifact.corpus, passages))
            figures["large_project"] = large.figures() | speed(hall, large, scifact)
    return figures


def speed(hall: Trial, library: Library, data: Dataset) -> dict[str, float]:
    times, recalls, results = [], [], []
    for question in data.questions:
        began = time.perf_counter()
        results.append(hall.search(library, question.text))
        times.append(1000 * (time.perf_counter() - began))
    for question, hits in zip(data.questions[:EXACT_QUERIES], results, strict=False):
        exact = hall.search(library, question.text, exact=True)
        found = {(hit["document"], hit["text"]) for hit in hits}
        recalls.append(fmean((hit["document"], hit["text"]) in found for hit in exact))
    return {
        "p50_ms": round(percentile(times, 0.5), 1),
        "p95_ms": round(percentile(times, 0.95), 1),
        "recall_against_exact": round(fmean(recalls), 4),
    }


def spliced(corpus: list[Article], passages: int) -> Iterator[Article]:
    """Files of distinct, full-length passages, each made of runs of sentences from the corpus."""
    chance = random.Random(0)
    articles = [re.split(r"(?<=\.) ", " ".join(article.text.split())) for article in corpus]

    def section(number: int) -> str:
        text = ""
        while len(text) < PASSAGE_SIZE:
            sentences = chance.choice(articles)
            start = chance.randrange(len(sentences))
            text += " ".join(sentences[start : start + 3]) + " "
        return f"## {number}\n\n{text[: PASSAGE_SIZE - 20].rpartition(' ')[0]}"

    for first in range(0, passages, FILE_PASSAGES):
        numbers = range(first, min(first + FILE_PASSAGES, passages))
        yield Article(id=str(first), title="Notes", text="\n\n".join(map(section, numbers)))
