"""Writes true and false claims about TAT-QA's reports. It shares no code with the tracer."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import Literal, NamedTuple

from pydantic import BaseModel

Kind = Literal["true", "altered", "misplaced"]

CELLS = 2  # for each question, besides its own answer
WORDINGS = (
    "{row} was {} in {year}.",
    "In {year}, {row} came to {}.",
    "The company reported {} for {row} in {year}.",
    "For fiscal {year} the figure for {row} stood at {}.",
    "{row} ({year}): {}",
    "{year} {row} amounted to {}, according to the report.",
)
NEXT_SCALE = {"thousand": "million", "million": "billion", "billion": "million"}

_SCALE_SPELLINGS = {
    "thousand": r"thousand|(?<![\d,])000|\(1,000\)|\bk\b",
    "million": r"million|(?:\b|USD|\d)mm?\b",
    "billion": r"billion|bn\b",
}
_NUMBER = re.compile(r"\d(?:[\d,]*\d)?(?:\.\d+)?")
_VALUE = re.compile(r"[-$€£( ]*\d[\d,]*(?:\.\d+)?[ %)]*")
_YEAR = re.compile(r"\b20\d\d\b")
_ASKING = re.compile(r"(?:What|How much) (is|was|are|were) (.+?)\W*", re.IGNORECASE)


class Report(BaseModel):
    id: str
    context_id: str
    context: str
    table: list[list[str]]
    question: str
    answer: str | float
    scale: str
    derivation: str

    @property
    def hides_its_scale(self) -> bool:
        """Its answer is in thousands, say, which nothing in the context spells out."""
        spellings = _SCALE_SPELLINGS.get(self.scale)
        return bool(spellings and not re.search(spellings, self.context, re.IGNORECASE))


class Claim(NamedTuple):
    kind: Kind
    manner: str
    text: str
    start: int  # of the figure that it is about
    end: int


def claims_about(report: Report) -> Iterator[Claim]:
    chance = Random(report.id)
    yield from _from_answer(report, chance)
    yield from _from_cells(report, chance)


def _claim(kind: Kind, manner: str, wording: str, figure: str) -> Claim:
    before, _, after = wording.partition("{}")
    return Claim(kind, manner, before + figure + after, len(before), len(before + figure))


def _from_answer(report: Report, chance: Random) -> Iterator[Claim]:
    question, sum_ = " ".join(report.question.split()), report.derivation.strip()
    asking = _ASKING.fullmatch(question)
    wording = f"{question} {{}}"
    if asking and chance.random() < 0.7:
        wording = f"{asking[2][0].upper()}{asking[2][1:]} {asking[1]} {{}}"
    printed = report.answer if isinstance(report.answer, str) else f"{report.answer:,.12g}"
    unit = {"": "", "percent": "%"}.get(report.scale, f" {report.scale}")
    answer = printed if re.search(r"%|illion|thousand", printed) else printed + unit
    if sum_:
        shown = chance.choice([f"{sum_} = {{}}", f"{{}} ({sum_})", f"{{}}, calculated as {sum_}"])
        wording = wording.replace("{}", shown)
    wording += "."

    yield _claim("true", "calculation" if sum_ else "question", wording, answer)
    yield from _altered(wording, answer, chance)
    if (scale := report.scale) in NEXT_SCALE and answer.endswith(scale):
        yield _claim("altered", "scale", wording, answer.replace(scale, NEXT_SCALE[scale]))
        if _size(printed) >= 1000 and scale != "billion":
            places = Decimal(chance.choice(["0.1", "0.01"]))
            rounded = _with_number(
                printed, f"{(_size(printed) / 1000).quantize(places, ROUND_HALF_UP):,}"
            )
            yield _claim("true", "rescaled", wording, f"{rounded} {NEXT_SCALE[scale]}")
        in_full = _size(printed) * {"thousand": 10**3, "million": 10**6, "billion": 10**9}[scale]
        yield _claim("true", "rescaled", wording, _with_number(printed, f"{in_full:,.0f}"))
    cells = _cells(report.table)
    homes = [place for place, cell in cells.items() if _size(cell) == _size(printed)]
    if not sum_ and len(homes) == 1:
        for manner, other in _neighbours(report.table, cells, homes[0], chance):
            yield _claim("misplaced", manner, wording, other if "%" in other else other + unit)


def _from_cells(report: Report, chance: Random) -> Iterator[Claim]:
    table, cells = report.table, _cells(report.table)
    years = _years(table)
    places = [(r, c) for r, c in cells if c in years and not _YEAR.search(table[r][0])]
    for r, c in chance.sample(places, min(CELLS, len(places))):
        label = re.sub(r"\(\d\)|[{}:]", "", table[r][0]).strip()
        row = chance.choice([label, label.lower()])
        wording = chance.choice(WORDINGS).format("{}", row=row, year=years[c])
        yield _claim("true", "cell", wording, cells[r, c])
        yield from _altered(wording, cells[r, c], chance)
        for manner, other in _neighbours(table, cells, (r, c), chance):
            yield _claim("misplaced", manner, wording, other)


def _cells(table: list[list[str]]) -> dict[tuple[int, int], str]:
    return {
        (r, c): cell.strip()
        for r, row in enumerate(table)
        for c, cell in enumerate(row)
        if c and re.search("[A-Za-z]", row[0]) and _VALUE.fullmatch(cell) and not _YEAR.search(cell)
    }


def _years(table: list[list[str]]) -> dict[int, str]:
    """By column, where one of the top rows gives each column a year of its own."""
    rows = [
        {c: found[0] for c, cell in enumerate(row) if c and len(found := _YEAR.findall(cell)) == 1}
        for row in table
    ]
    if any(len(years) > 1 for years in rows[3:]):  # a second table, whose columns are other years
        return {}
    return next((years for years in rows if len(set(years.values())) == len(years) > 1), {})


def _neighbours(
    table: list[list[str]],
    cells: dict[tuple[int, int], str],
    place: tuple[int, int],
    chance: Random,
) -> Iterator[tuple[str, str]]:
    """Another row's figure for the same year, and the same row's for another year."""
    (row, column), years = place, _years(table)
    others = {at: cell for at, cell in cells.items() if _size(cell) != _size(cells[place])}
    by_manner = {
        "row": [
            cell for (r, c), cell in others.items() if c == column and table[r][0] != table[row][0]
        ],
        "year": [cell for (r, c), cell in others.items() if r == row and {c, column} <= {*years}],
    }
    yield from ((manner, chance.choice(some)) for manner, some in by_manner.items() if some)


def _altered(wording: str, figure: str, chance: Random) -> Iterator[Claim]:
    if not (number := _NUMBER.search(figure)):
        return
    written, size = number[0], _size(figure)
    digits = [n for n, letter in enumerate(written) if letter.isdigit()]
    changed, swapped = list(written), list(written)
    n = chance.choice(digits)
    changed[n] = chance.choice([each for each in "0123456789"[n == 0 :] if each != written[n]])
    if len(digits) > 1:
        a, b = digits[(k := chance.randrange(len(digits) - 1))], digits[k + 1]
        swapped[a], swapped[b] = written[b], written[a]
    spellings = {"digit": "".join(changed), "transposed": "".join(swapped)}
    for manner, least, most in [("small shift", 0.01, 0.05), ("large shift", 0.1, 0.9)]:
        shifted = size * Decimal(1 + chance.choice([-1, 1]) * chance.uniform(least, most))
        spellings[manner] = f"{shifted.quantize(size):,}"
    for manner, spelling in spellings.items():
        if _size(spelling) != size and not re.match(r"0[\d,]", spelling):
            yield _claim("altered", manner, wording, _with_number(figure, spelling))


def _size(figure: str) -> Decimal:
    number = _NUMBER.search(figure)
    return Decimal(number[0].replace(",", "") if number else 0)


def _with_number(figure: str, number: str) -> str:
    return _NUMBER.sub(number, figure, count=1)
