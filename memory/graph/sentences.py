"""A passage's sentences, and the bare outline of one, in which a fact's wording can be checked."""

from dataclasses import dataclass
from typing import NamedTuple

import regex

from memory.graph import dates

LONGEST = 600  # characters
SUBJECT, OBJECT = "\ue000", "\ue001"  # stand for the two ends of a fact, in an outline

# A line ends a sentence where it is not merely wrapped: a heading, a list's item, a short line.
_BREAK = regex.compile(
    r"\n\s*\n|\n(?=[ \t]*(?:[-*•#|>]|\d+[.)] ))|(?<=^#.*)\n"
    r"|(?<=^.{0,60})(?<!\b(?:of|in|at|by|to|as|is|the|and|that)|,)\n(?=\p{Lu})",
    regex.MULTILINE,
)
_TITLE = r"\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|No|vs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\."
_END = regex.compile(rf"(?<=[.!?][\"”)]?)(?<!{_TITLE}) (?=[\"“]?\p{{Lu}})|(?<=。)")
_BULLET = regex.compile(r"^(?:[-*•#>]+|\d+[.)]) ")
_LEGAL_FORM = r",? (?:Inc|Corp|Corporation|Co|Ltd|Limited|LLC|plc|GmbH|AG)\b\.?"

_STARTS = "since|from|on|in|between"
_TAKES_EFFECT = (
    "(?:effective|with effect|starting|beginning)(?: from| on| in| as of)?"
    "|as from|(?P<sighting>as of)"
)
_ENDS = "until|till|through"
_TIME = (
    rf"(?:(?:{_STARTS}|(?P<effective>{_TAKES_EFFECT})) (?P<since>{dates.DATE})"
    rf"(?:(?: (?:to|and|{_ENDS}) | ?[–-] ?)(?P<until>{dates.DATE}))?"
    rf"|(?:{_ENDS}) (?P<until>{dates.DATE}))"
)
_FILLER = r"today|yesterday|now|currently|also|still|officially|recently|effective immediately"
_ASIDE = regex.compile(
    rf"(?i)^(?:{_TIME}|{_FILLER})\b,? | \({_TIME}\)|,? (?:{_TIME}|(?:{_FILLER})\b)"
    rf"|^[^,.{SUBJECT}{OBJECT}]{{0,30}}?[,(]? ?(?P<since>{dates.DATE})\)? ?(?P<sighting>[—–:-]) "
    r"| ?\([^()]*\)|[\"“”*]|\b(?:Mrs?|Ms|Dr|Prof)\.? "
)


def flowing(text: str) -> str:
    return " ".join(text.split())


def split(text: str) -> list[str]:
    """Each is found in `flowing(text)`. A table's rows and what is too long are left out."""
    lines = (_BULLET.sub("", flowing(line)) for line in _BREAK.split(text))
    found = (each.strip() for line in lines if line[:1] != "|" for each in _END.split(line))
    return [each for each in found if 0 < len(each) <= LONGEST]


def naming(name: str) -> str:
    """A pattern for a name, with or without its legal form."""
    bare = regex.sub(f"{_LEGAL_FORM}$", "", name)
    return rf"(?<!\w)(?i:{regex.escape(bare)})(?:{_LEGAL_FORM})?(?!\w)"


class Time(NamedTuple):
    since: str = ""
    until: str = ""
    is_sighting: bool = False  # "as of", or a dateline
    is_effective_date: bool = False
    place: int = 0  # in the outline


@dataclass(frozen=True)
class Outline:
    """A sentence less its brackets, quotation marks and dates, with marks for a fact's two ends."""

    text: str
    times: list[Time]

    @classmethod
    def of(cls, marked: str) -> "Outline":
        text, times, position = "", [], 0
        for aside in _ASIDE.finditer(marked):
            text += marked[position : aside.start()]
            position = aside.end()
            since, until = (dates.parse(aside[end] or "") for end in ("since", "until"))
            if since or until:
                kinds = bool(aside["sighting"]), bool(aside["effective"])
                times.append(Time(since, until, *kinds, place=len(text)))
        return cls((text + marked[position:]).replace("’", "'"), times)

    def replacing(self, start: int, end: int, words: str) -> "Outline":
        shift = len(words) - (end - start)
        times = [
            time._replace(place=time.place + shift) if time.place >= end else time
            for time in self.times
        ]
        return Outline(self.text[:start] + words + self.text[end:], times)
