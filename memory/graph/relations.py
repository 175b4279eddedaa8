"""The relations that hold one value at a time, and the ways in which English states them.

Only these can close a fact, so each is accepted only in a wording that settles who holds what.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import regex

from memory.graph.sentences import OBJECT, SUBJECT

SEAT = "based in"
OFFICES = {
    "chief executive": "chief executive(?: officer)?|CEO|chief(?! \\w+ officer)|boss",
    "finance chief": "chief financial officer|CFO|finance (?:director|chief)",
    "technology chief": "chief techn(?:ology|ical) officer|CTO|technology chief",
    "operations chief": "chief operating officer|COO|operations chief",
    "managing director": "managing director",
    "chair": "chair(?:man|woman|person)?(?: of the board)?",
    "president": "president",
    "prime minister": "prime minister",
    "mayor": "mayor",
    "head coach": "head coach",
}
TITLES = "|".join(OFFICES.values())
_HEAD_OFFICE = "(?:(?:new |global |corporate )?(?:headquarters|head office|HQ))"
_SYNONYMS = OFFICES | {SEAT: f"(?:based|headquartered|{_HEAD_OFFICE})(?: in)?"}


def holds_one_value(relation: str) -> bool:
    return relation in _SYNONYMS


def normalise(wording: str) -> tuple[str, bool]:
    """A relation's usual name, and whether this wording has its two ends the other way round."""
    plain = " ".join(wording.replace("_", " ").lower().split())
    for name, synonyms in _SYNONYMS.items():
        form = rf"(?i)(?:(?:is|has|the|new) )*(?:{synonyms})(?: is|(?P<turned> of| at))?"
        if found := regex.fullmatch(form, plain):
            return name, bool(found["turned"])
    return plain, False


class Tells(Enum):
    STATE = auto()  # "is the chief of"
    IN_PASSING = auto()  # "Acme's chief, Ana Ruiz, said": the sentence's date is about the rest
    START = auto()  # "was appointed"
    END = auto()  # "stepped down"


class Form(NamedTuple):
    tells: Tells
    pattern: regex.Pattern[str]


NAME = r"\p{Lu}[\w.'&-]*(?: \p{Lu}[\w.'&-]*){0,4}"
_PREPOSITION = "of|in|at|by|to|for|from|with|on|as|into|near|about|under|over|after|before|than"
_JOINING = "and|or|but|which|who|whose|that|where|when|while|since|until|during|last|this"
_OTHER = r"(?:\p{Lu}\w*|,) and|former|late|then|onetime|future|incoming"
# A name is the whole of its phrase: neither "a unit of Acme" nor "Acme's supplier" is Acme.
OPENS = rf"(?<!(?:\b(?:{_PREPOSITION}|{_OTHER})|'s|\b(?!The )\p{{Lu}}\w*) (?:[Tt]he )?|[-/])"
CLOSES = rf"(?=$|[.,;:!)](?!\d)| [—–-]| (?:{_PREPOSITION}|{_JOINING})\b)"
_AUXILIARIES = r"(?: (?:is|are|was|were|has|have|had|been|will|be))*"
_APPOSITION = r"(?P<gap>, [^,;]{1,90},)?"
_PLAIN_WORD = rf"(?!(?:{_PREPOSITION}) (?:the |an? )?\p{{Lu}}|whose|when|where)[\w-]+"
# What may stand between a subject and words that are still about it.
STILL_ABOUT = (
    rf"{_APPOSITION}(?:,? (?:which|who)|,"
    rf"|(?P<gap>(?:,| is| was| are) (?:an?|the)(?: {_PLAIN_WORD}){{1,9}}?,?)"
    rf"|(?<=^(?:The )?.)(?P<gap>(?:(?!\b(?:that|who|which|said|says)\b)[^;]){{1,150}}? and)"
    rf")??{_AUXILIARIES}"
)

_S, _O = SUBJECT, OBJECT
_IS = "(?:is|are|remains|serves as|has been|has served as|was|were|served as)"
_APPOINTS = (
    "(?:appoint(?:s|ed)?|name[sd]?|hire[sd]|elect(?:s|ed)|promote[sd]|welcome[sd]|chosen?"
    "|(?:announce[sd]|(?:pleased|delighted) to announce)(?: the appointment of)?)"
)
_BECOMES = (
    r"(?:bec[oa]mes?|(?:appointed|named|elected|promoted)(?: as| to)?|(?:takes?|took|taken) over as"
    rf"|(?:succeed(?:s|ed)?|replace[sd]?|(?:takes?|took) over from) {NAME} as)"
)
_LEAVES = "(?:step(?:s|ped)? down|resign(?:s|ed)?|retire[sd]?)"
_REPORTS = "(?:announce[sd]|confirm(?:s|ed)|said|says)(?: that)?"


def _office_forms(titles: str) -> dict[Tells, list[str]]:
    other = "(?i:(?:co-?)?founder|president|chair(?:man|woman)?|CEO|chief executive(?: officer)?)"
    title = (
        r"(?:(?:[Tt]he|its|their|a(?= new)|the (?:company|firm|group)'s) )?"
        rf"(?:(?i:new|current|next|interim|acting) )?"
        rf"(?:{other} and )?(?i:{titles})(?: and {other})?"
    )
    its_own = rf"{title}(?! (?:of|at|for) ){CLOSES}"
    post = rf"(?:{title} (?:of|at) (?:the )?{_S}{CLOSES}|(?:the )?{_S}'s {its_own})"
    person = f"{OPENS}{_O}"
    body = f"{OPENS}{_S}"
    board = rf"(?:{body}(?:'s board)?|^The board (?:of directors )?of {_S})"
    title_of = rf"(?<=^|\b\p{{Ll}}+, ){title} (?:of|at) (?:the )?{_S}"
    named_post = rf"(?:{body}(?:'s|, whose) {title}|{title_of})"
    return {
        Tells.START: [
            rf"{board}{STILL_ABOUT} {_APPOINTS} {_O}{_APPOSITION}(?: as| to be| to)? {its_own}",
            rf"{board}{STILL_ABOUT} {_APPOINTS} {title}[,:]? {_O}{CLOSES}",
            rf"\b{_APPOINTS} {_O}{_APPOSITION}(?: as| to be| to)? {post}",
            rf"{person}{STILL_ABOUT} {_BECOMES} {post}",
            rf"{person}{STILL_ABOUT} (?:is|as)(?= (?:the|{_S}'s) new ) {post}",
            rf"{person}{STILL_ABOUT} join(?:s|ed)? {_S} as {its_own}",
            rf"{body} (?:has )?{_REPORTS} {_O}{STILL_ABOUT} (?:{_BECOMES}|is|be) {its_own}",
            rf"(?=(?:{_S}'s|The) new ){named_post} (?:is|will be) {_O}{CLOSES}",
            rf"{body} has(?= a new ) {title}[,:] {_O}{CLOSES}",
        ],
        Tells.END: [
            rf"(?:{named_post},?|{body} {title}) {_O},?{_AUXILIARIES} {_LEAVES}(?=[.,]|$)",
            rf"{person}{STILL_ABOUT} {_LEAVES} as {post}",
            rf"{body} (?:has )?{_REPORTS} {_O}{STILL_ABOUT} {_LEAVES} as {its_own}",
        ],
        Tells.STATE: [
            rf"{person}{STILL_ABOUT} {_IS} {post}",
            rf"(?:{named_post}|{body} {title})(?: {_IS}|:) {_O}{CLOSES}",
            rf"^{_S}(?P<gap> [^;]{{1,120}} and) (?=its ){title} {_IS} {_O}{CLOSES}",
            rf"{body}{STILL_ABOUT} (?:led|run|headed) by {title},? {_O}{CLOSES}",
        ],
        Tells.IN_PASSING: [
            rf"(?<!\b(?:of|at|in) ){_O}, {post}",
            rf"(?:{named_post},?|{body} {title}) {_O}(?! ?\p{{Lu}}|'s)",
        ],
    }


def _seat_forms() -> dict[Tells, list[str]]:
    place = rf"(?:the (?:city|town) of |the )?{_O}(?! and \p{{Lu}}){CLOSES}"
    body = f"(?:{OPENS}|(?<=(?i:{TITLES}) of )(?=., (?:which|an?) )){_S}"
    moves = rf"(?:move[sd]? its {_HEAD_OFFICE}|relocate[sd]?(?: its {_HEAD_OFFICE})?)"
    office = rf"(?:{body}'s {_HEAD_OFFICE}|{_HEAD_OFFICE} of {_S})"
    return {
        Tells.START: [
            rf"{body}{STILL_ABOUT} {moves}(?: from {NAME})? to {place}",
            rf"{office}{_AUXILIARIES} (?:move[sd]?|relocate[sd]?)(?: from {NAME})? to {place}",
        ],
        Tells.STATE: [
            rf"{body}{STILL_ABOUT} (?:based|headquartered) in {place}",
            rf"{body}{STILL_ABOUT} (?:has|with) its {_HEAD_OFFICE} in {place}",
            rf"{office}(?: {_IS}(?: located| based)?(?: in)?|:) {place}",
        ],
        Tells.IN_PASSING: [rf"{_O}-based (?:(?!{_PREPOSITION})\p{{Ll}}+ ){{0,3}}{_S}(?! \p{{Lu}})"],
    }


@cache
def forms(relation: str) -> list[Form]:
    wordings = _seat_forms() if relation == SEAT else _office_forms(OFFICES[relation])
    return [
        Form(tells, regex.compile(pattern))
        for tells, patterns in wordings.items()
        for pattern in patterns
    ]


def named_in(text: str) -> list[str]:
    """The relations whose words occur in a text."""
    cues = OFFICES | {SEAT: f"based|headquarter|relocat|{_HEAD_OFFICE}"}
    return [name for name, cue in cues.items() if regex.search(rf"(?i)\b(?:{cue})", text)]


def open_form(wording: str) -> regex.Pattern[str]:
    """Any other relation: its own words must lead from the subject straight to the object."""
    words = regex.sub(r"^(?:(?:is|are|was|were|has|have|been|an?|the) )+", "", wording)
    return regex.compile(
        rf"{OPENS}{_S}(?:'s|{STILL_ABOUT}(?: an?| the)?)"
        rf" (?P<relation>(?i:{regex.escape(words)})(?: (?:{_PREPOSITION}))?)"
        rf"(?: is| are|:)?(?: an?| the)? (?:{NAME}(?:,|,? and) ){{0,6}}{_O}{CLOSES}"
    )
