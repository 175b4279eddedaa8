"""How often `verify/` catches a false figure about an annual report, and flags a true one."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from cityhall.evaluation.claims import Claim, Report, claims_about
from cityhall.evaluation.datasets import is_held_out, read_rows
from cityhall.evaluation.trial import Trial

PARTS = ("held_out", "held_out_with_scale_stated", "all")
RATES = {
    "true": "true_flagged",
    "altered": "altered_caught",
    "misplaced": "wrong_row_or_year_caught",
}


def evaluate(hall: Trial, data: Path, limit: int | None) -> dict[str, Any]:
    """The tracer's rules were written with the contexts that are not held out in view."""
    judged: dict[str, list[tuple[Claim, bool]]] = defaultdict(list)
    for report in read_rows(data / "tatqa" / "questions.jsonl", Report)[:limit]:
        for claim in claims_about(report):
            body = {"text": claim.text, "sources": [report.context]}
            outcome = claim, is_flagged(claim, hall.call("POST", "verify/", json=body)["figures"])
            judged["all"].append(outcome)
            if is_held_out(report.context_id):
                judged["held_out"].append(outcome)
                if not report.hides_its_scale:
                    judged["held_out_with_scale_stated"].append(outcome)
    return {part: rates(judged[part]) for part in PARTS}


def is_flagged(claim: Claim, figures: list[dict[str, Any]]) -> bool:
    """Any flag counts against a true claim. A false one is caught only on its false figure."""
    untraced = [figure for figure in figures if not figure["supported"]]
    if claim.kind == "true":
        return bool(untraced)
    return any(each["start"] < claim.end and claim.start < each["end"] for each in untraced)


def rates(outcomes: list[tuple[Claim, bool]]) -> dict[str, Any]:
    groups: dict[str, list[bool]] = defaultdict(list)
    for claim, flagged in outcomes:
        groups[claim.kind].append(flagged)
        groups[f"{claim.kind}: {claim.manner}"].append(flagged)
    shares = {name: round(fmean(flags), 4) for name, flags in sorted(groups.items())}
    return {
        **{rate: shares.pop(kind, None) for kind, rate in RATES.items()},
        "claims": {kind: len(groups[kind]) for kind in RATES},
        "flagged_by_manner": shares,
    }
