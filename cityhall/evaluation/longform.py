"""Requests that are not look-ups. A program scores them, and the answers are there to be read."""

import re
import time
from collections import defaultdict
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import yaml
from pydantic import BaseModel

from cityhall.evaluation.datasets import corpus
from cityhall.evaluation.trial import Trial
from memory.models import Document
from projects.errors import Refusal
from projects.models import Run

FIFTY_PAGES = 150_000  # characters
PATIENCE = 900  # seconds
POLL_SECONDS = 0.5


class Case(BaseModel):
    name: str
    ask: str
    picks: list[str] = []
    cites: list[str] = []  # these files, and no other
    covers: str = ""  # a file whose start, middle and end must each be cited
    says: list[str] = []  # regular expressions
    never: list[str] = []
    words: int = 1  # at least
    abstains: bool = False


class Suite(BaseModel):
    documents: dict[str, str]
    cases: list[Case]


def evaluate(hall: Trial, data: Path, limit: int | None) -> dict[str, Any]:
    source = files("cityhall.evaluation") / "longform.yaml"
    suite = Suite(**yaml.safe_load(source.read_text("utf-8")))
    texts = suite.documents | _long_documents(data)
    project = hall.new_project("Long-form")
    ids = {name: _upload(hall, project, name, text) for name, text in texts.items()}
    results = []
    for case in suite.cases[:limit]:
        click.echo(f"Long-form: {case.name}", err=True)
        began = time.perf_counter()
        run = _ask(hall, project, case.ask, [ids[name] for name in case.picks])
        results.append(
            {
                "name": case.name,
                "ask": case.ask,
                "faults": faults(case, run, texts),
                "seconds": round(time.perf_counter() - began, 1),
                **{field: run[field] for field in ("answer", "notices", "usage")},
            }
        )
    passed = sum(not result["faults"] for result in results)
    return {"passed": passed, "of": len(results), "cases": results}


def faults(case: Case, run: dict[str, Any], texts: dict[str, str]) -> list[str]:
    if run["status"] != Run.Status.DONE:
        return [f"It ended as {run['status']}: {run['error']}"]
    answer, cited = run["answer"], {citation["name"] for citation in run["citations"]}
    found = [f"It lacks {each}." for each in case.says if not re.search(each, answer)]
    found += [f"It has {each}." for each in case.never if re.search(each, answer)]
    if case.cites and cited != set(case.cites):
        found.append(f"It cites {sorted(cited)}.")
    if case.covers and len(thirds := _thirds(run["citations"], texts[case.covers])) < 3:
        found.append(f"It cites {len(thirds)} of the document's thirds.")
    if len(answer.split()) < case.words:
        found.append(f"It has only {len(answer.split())} words.")
    if run["abstained"] != case.abstains:
        found.append(f"abstained is {run['abstained']}.")
    return found


def _thirds(citations: list[dict[str, Any]], text: str) -> set[int]:
    flowing = " ".join(text.split())
    places = (flowing.find(citation["quote"]) for citation in citations)
    return {3 * place // len(flowing) for place in places if place >= 0}


def _long_documents(data: Path) -> dict[str, str]:
    """The first article whole, and the following ones bound into a volume."""
    paragraphs = defaultdict(list)
    for row in corpus(data, "squad2"):
        paragraphs[row.title].append(row.text)
    first, *rest = ("\n\n".join([f"# {title}", *texts]) for title, texts in paragraphs.items())
    return {"article.md": first, "volume.md": "\n\n".join(rest or [first])[:FIFTY_PAGES]}


def _upload(hall: Trial, project: str, name: str, text: str) -> str:
    file = {"file": (name, text.encode())}
    document: str = hall.call("POST", f"projects/{project}/documents/", files=file)["id"]
    read = _await(hall, f"documents/{document}/", lambda status: status not in Document.UNREAD)
    if read["error"]:
        raise Refusal(f"{name} was not read: {read['error']}")
    return document


def _ask(hall: Trial, project: str, text: str, picks: list[str]) -> Any:
    thread = hall.call("POST", f"projects/{project}/threads/")["id"]
    message = {"text": text, "documents": picks}
    run = hall.call("POST", f"threads/{thread}/messages/", json=message)["run"]
    return _await(hall, f"runs/{run}/", lambda status: status not in Run.OPEN)


def _await(hall: Trial, path: str, has_ended: Callable[[str], bool]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not has_ended((found := hall.call("GET", path))["status"]):
        if time.monotonic() > deadline:
            raise Refusal(f"{path} did not finish in {PATIENCE} s.")
        time.sleep(POLL_SECONDS)
    return found
