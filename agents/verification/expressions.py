"""Finds the arithmetic that a text shows, and works it out exactly. Nothing is ever executed."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from memory.figures import Figure, blanked

MAX_TOKENS = 200  # in one expression, which also bounds its nesting
MAX_BITS = 2000  # of a power

_OPERATORS = {
    spelling: operator
    for operator, spellings in {
        "+": "+|plus",
        "-": "-|–|−|minus",
        "*": r"*|\*|×|x|·|⋅|times|multiplied by|\times|\cdot",
        "/": r"/|÷|divided by|\div",
        "^": "^",
        "=": r"=|equals|≈|\approx",
        "(": r"(|[|\left(",
        ")": r")|]|\right)",
    }.items()
    for spelling in spellings.split("|")
}
_FIGURE = "\ue000"
_TOKEN = re.compile(
    rf"(?P<figure>{_FIGURE}+)|(?P<markup>\*\*|\\[()\[\]]|\\?\$|\\(?={_FIGURE}))"
    r"|(?:multiplied|divided) by\b|\\(?:left\(|right\)|\*|[a-z]+)|[<>!=]=|=>|\n"
    r"|/?[^\W\d]+(?:['’]s)?|\S"
)
# Words that change a number's value, and so cannot be passed over as the name of a unit.
_ALTERING = re.compile(
    r"squared?|cubed?|factorial|dozens?|hundreds?|pairs?|pi|half|halves|thirds?|quarters?|twice|"
    r"double|triple|root|sqrt|log|ln|sin|cos|tan|mod|modulo|choose|power|negative|more|less|than|"
    r"remainder|and|or|is|are|was|were|to|over|by|.",
    re.IGNORECASE,
)
# A token's shape is n (a number), w (a word), ? (anything else), or the operator itself.
_OPERAND = r"(?:-?\(){0,9}-?nw{0,4}(?:\)w{0,2}){0,9}"
_EXPRESSION = re.compile(rf"{_OPERAND}(?:[-+*/^]{_OPERAND})++")


class Token(NamedTuple):
    shape: str
    start: int
    end: int
    text: str
    figure: Figure | None = None


class Expression(NamedTuple):
    tokens: list[Token]  # numbers, operators, brackets, and the words that name units
    before: list[Token]  # the few on each side
    after: list[Token]

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, [each for each in self.tokens if each.shape != "w"][-1].end

    @property
    def shape(self) -> str:
        return "".join(token.shape for token in self.tokens if token.shape != "w")

    @property
    def operands(self) -> list[Figure]:
        return [token.figure for token in self.tokens if token.figure]

    def value(self, read: Callable[[Figure], Fraction]) -> Fraction | None:
        """None where it has no value, or too great a one."""
        items = deque(
            read(token.figure) if token.figure else token.shape
            for token in self.tokens
            if token.shape != "w"
        )
        try:
            value = _sum(items)
        except (ArithmeticError, IndexError):
            return None
        return None if items else value

    def values(self) -> list[Fraction]:
        """First as a calculator would have it, and then as people also mean it."""
        readings = [self.value(read) for read in (in_full, as_printed, _without_brackets)]
        if self.before and self.before[-1].text == "-":  # a bullet may be a minus
            negated = [self.before[-1]._replace(shape="-"), *self.tokens]
            readings.append(self._replace(tokens=negated).value(in_full))
        return list(dict.fromkeys(value for value in readings if value is not None))


def as_printed(figure: Figure) -> Fraction:
    return Fraction(figure.digits) * (-1 if figure.sign else 1)


def in_full(figure: Figure) -> Fraction:
    if not figure.is_scale_sure:
        return as_printed(figure)
    return as_printed(figure) * Fraction(10) ** figure.scale / (100 if figure.unit == "%" else 1)


def _without_brackets(figure: Figure) -> Fraction:
    return abs(in_full(figure)) if figure.sign == "()" else in_full(figure)


def expressions(text: str, found: list[Figure]) -> Iterator[Expression]:
    """`found` are the text's figures."""
    tokens = list(_tokens(text, found))
    for match in _EXPRESSION.finditer("".join(token.shape for token in tokens)):
        start, end = match.span()
        if end - start <= MAX_TOKENS:
            start, end = _balanced(tokens, start, end)
            expression = Expression(
                tokens[start:end], tokens[max(start - 4, 0) : start], tokens[end : end + 8]
            )
            if len(expression.operands) > 1:
                yield expression


def _tokens(text: str, found: list[Figure]) -> Iterator[Token]:
    waiting, last = deque(found), Token("?", 0, 0, "\n")
    for match in _TOKEN.finditer(blanked(text.replace(_FIGURE, "?"), found, _FIGURE)):
        if match["figure"]:
            while waiting and waiting[0].start < match.end():
                figure = waiting.popleft()
                if figure.sign == "-" and last.shape in "n)":  # 5 -3
                    yield Token("-", figure.start, figure.start, "-")
                    figure = figure._replace(sign="")
                is_number = figure.kind == "amount" and not (figure.is_spelt and figure.digits < 3)
                yield (
                    last := Token(
                        "n" if is_number else "?", *figure[:3], figure if is_number else None
                    )
                )
        elif not match["markup"]:
            yield (last := Token(_shape(match[0], last), *match.span(), match[0]))


def _shape(word: str, last: Token) -> str:
    if word == "of" and last.figure and last.figure.unit == "%":
        return "*"
    if word in "-*+" and last.text in ("\n", "x"):  # a bullet, or the x of algebra
        return "?"
    is_name = word.lstrip("/")[:1].isalpha() and (word == "a" or not _ALTERING.fullmatch(word))
    return _OPERATORS.get(word) or ("w" if is_name else "?")


def _balanced(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    """Without the brackets of the prose around it."""
    opened: list[int] = []
    for n in range(start, end):
        if tokens[n].shape == "(":
            opened.append(n)
        elif tokens[n].shape == ")":
            if not opened:
                return start, n
            opened.pop()
    return (opened[-1] + 1 if opened else start), end


Items = deque[Fraction | str]


def _sum(items: Items) -> Fraction:
    value = _product(items)
    while items and items[0] in ("+", "-"):
        value = value + _product(items) if items.popleft() == "+" else value - _product(items)
    return value


def _product(items: Items) -> Fraction:
    value = _power(items)
    while items and items[0] in ("*", "/"):
        value = value * _power(items) if items.popleft() == "*" else value / _power(items)
    return value


def _power(items: Items) -> Fraction:
    first = items.popleft()
    if first == "-":
        return -_power(items)
    if isinstance(first, Fraction):
        value = first
    else:
        value = _sum(items)
        items.popleft()
    if not items or items[0] != "^":
        return value
    items.popleft()
    exponent = _power(items)
    if abs(exponent) * max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        raise OverflowError
    if exponent.denominator > 1 and value < 0:
        raise ArithmeticError
    return Fraction(value**exponent)
