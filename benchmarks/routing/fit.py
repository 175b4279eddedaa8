"""Fits the routing head for the configured encoder, and prints its cross-validated accuracy.

    python benchmarks/routing/fit.py DATA

The requests in the text files beside this one are model-written and model-labelled. They count for
most, as each label in DATA/routing/instructions.jsonl has only one or two styles.
"""

import sys
import zlib
from pathlib import Path

import numpy as np
import torch
from django.conf import settings

from cityhall.startup import set_up_django

FOLDS = 4
PUBLIC_WEIGHT = 0.08  # of a public row, beside one of ours
DECAY = 2e-5

Examples = list[tuple[str, str, str]]  # source, request, field


def examples(data: Path) -> Examples:
    from agents.council.routing import FIELDS, RESEARCH
    from cityhall.evaluation import answers
    from cityhall.evaluation.datasets import Request, read_rows

    rows = [
        ("ours", request, field)
        for field in FIELDS
        for request in (Path(__file__).parent / f"{field}.txt").read_text("utf-8").splitlines()
    ]
    for row in read_rows(data / "routing" / "instructions.jsonl", Request):
        if row.field:
            rows += [(row.source, text, row.field) for text in sorted({row.text, row.message})]
    questions = {
        "squad2": answers.for_fitting(answers.squad2(data)),
        "arc_easy": answers.for_fitting(answers.arc_easy(data)),
        "gsm8k": answers.gsm8k(data, "train")[:500],
    }
    return rows + [(name, each.text, RESEARCH) for name, own in questions.items() for each in own]


def fit(vectors: torch.Tensor, labels: torch.Tensor, shares: torch.Tensor) -> torch.nn.Linear:
    """Logistic regression. It is convex and starts from zero, so nothing is left to chance."""
    centre = vectors.mean(0)  # (width,)
    head = torch.nn.Linear(len(centre), int(labels.max()) + 1)
    for parameter in head.parameters():
        torch.nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        each = torch.nn.functional.cross_entropy(head(vectors - centre), labels, reduction="none")
        total = each @ shares / shares.sum() + DECAY * head.weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    head.requires_grad_(False)
    head.bias -= head.weight @ centre
    return head


def main(data: Path) -> None:
    set_up_django()
    from agents.council import route_head
    from agents.council.routing import FIELDS, QUESTION_LENGTH
    from agents.prompts import clip

    sources, requests, fields = zip(*examples(data), strict=True)
    embed = settings.MODELS.encoder().embed_query
    vectors = torch.tensor(np.stack([embed(clip(each, QUESTION_LENGTH)) for each in requests]))
    labels = torch.tensor([list(FIELDS).index(each) for each in fields])
    shares = torch.tensor([1 if each == "ours" else PUBLIC_WEIGHT for each in sources])

    # By its start, so that a request falls in one fold with and without its context.
    folds = torch.tensor([zlib.crc32(each[:24].encode()) % FOLDS for each in requests])
    right = torch.zeros(len(labels))
    for fold in range(FOLDS):
        seen = folds != fold
        head = fit(vectors[seen], labels[seen], shares[seen])
        right[~seen] = (head(vectors[~seen]).argmax(1) == labels[~seen]).float()
    for source in dict.fromkeys(sources):
        own = right[torch.tensor([each == source for each in sources])]
        print(f"{source:<12}{len(own):>6} requests {own.mean():>7.1%}")

    head = fit(vectors, labels, shares)
    biases, weights = (
        each.double().round(decimals=3).tolist() for each in (head.bias, head.weight)
    )
    fitted = route_head.Head(
        encoder=settings.MODELS.encoder_name,
        biases=dict(zip(FIELDS, biases, strict=True)),
        weights=dict(zip(FIELDS, weights, strict=True)),
    )
    Path(route_head.__file__).with_name(route_head.FILE).write_text(fitted.model_dump_json() + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
