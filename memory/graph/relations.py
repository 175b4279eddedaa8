"""The relations that hold one value at a time, and the ways in which English states them.

Only these can close a fact, so each is accepted only in a wording that settles who holds what.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import regex

from memory.graph.dates import MONTH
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
_HEAD_OFFICE = "(?:(?:new |global |corporate )?(?:headquarters|(?:head|main) office|HQ))"
_SYNONYMS = OFFICES | {SEAT: f"(?:based|headquartered|{_HEAD_OFFICE})(?: in)?"}
# "The CEO is Tom", "Tom is its CEO": whose it is goes without saying.
UNOWNED = regex.compile(
    rf"^(?:|{OBJECT}(?:(?! (?:and|(?:of|at|for) \p{{Lu}}))[^,])*? )(?:The (?:new )?)?"
    rf"(?>(?i:{TITLES}|{_HEAD_OFFICE}))\b(?! (?:of|at|for) )"
)
# These speak of a seat only where the model took them so: a river is also located, and people move.
LOOSE_SEAT = regex.compile(r"\b(?:(?P<state>located|situated)(?= in )|moved(?= (?:from|to) ))")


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
_JOINING = (
    "and|or|but|which|who|whose|that|where|when|while|since|until|during|last|this"
    "|following|succeeding|replacing"
)
_OTHER = r"(?:\p{Lu}\w*|,) and|former|late|then|onetime|future|incoming"
# A name is the whole of its phrase: neither "a unit of Acme" nor "Acme's supplier" is Acme.
OPENS = rf"(?<!(?:\b(?:{_PREPOSITION}|{_OTHER})|'s|\b(?!The )\p{{Lu}}\w*) (?:[Tt]he )?|[-/])"
CLOSES = rf"(?=$|[.,;:!)](?!\d)| [—–-]| (?:{_PREPOSITION}|{_JOINING})\b)"
_AUXILIARY = "is|are|was|were|has|have|had|been|will|be|remains"
_AUXILIARIES = rf"(?: (?:{_AUXILIARY}))*"
_APPOSITION = r"(?P<gap>, [^,;]{1,90},)?"
_PLAIN_WORD = rf"(?!(?:{_PREPOSITION}) (?:(?:the )?\p{{Lu}}|an? )|to |whose|when|where)[\w-]+"
_OWN_WORD = rf"(?!(?:{_JOINING}|{_AUXILIARY})\b)\p{{Ll}}[\w-]*"
# What may stand between a subject and words that are still about it.
STILL_ABOUT = (
    rf"{_APPOSITION}(?:,? (?:which|who)|,"
    rf"|(?P<gap>(?:,| is| was| are) (?:an?|the)(?: {_PLAIN_WORD}){{1,9}}?,?)"
    r"|(?<=^(?:The |(?:Founded|Established)[^,]*, )?.)"
    r"(?P<gap>(?:(?!\b(?:that|who|which|said|says)\b)[^;]){1,150}?"
    r"(?: and|,(?= \p{Ll}+s (?:the|an?) )))"
    rf")??{_AUXILIARIES}"
)

_S, _O = SUBJECT, OBJECT
_IS = "(?:is|are|remains|(?:serves|works|is serving) as|has been|has served as|was|were|served as)"
_APPOINTS = (
    "(?:appoint(?:s|ed)?|name[sd]?|hire[sd]|elect(?:s|ed)|promote[sd]|welcome[sd]|chosen?"
    "|select(?:s|ed)|pick(?:s|ed)|confirm(?:s|ed)"
    "|(?:announce[sd]|(?:pleased|delighted) to announce)(?: the appointment of)?)"
)
_ROLE = "the (?:role|post|position|job) of"
_TAKES = "(?:takes?|took|taken)"
SUCCEEDS = rf"(?:succeed(?:s|ed|ing)?|replac(?:e[sd]?|ing)|(?:{_TAKES}|taking) over from) {NAME}"
_AS = rf"(?: as| to be(?:come)?| to serve as| to(?: {_ROLE})?| to {SUCCEEDS} as)?"
_BECOMES = (
    rf"(?:bec[oa]mes?|(?:appointed|named|elected|promoted|chosen|selected|hired|made){_AS}"
    rf"|(?:{_TAKES} (?:over|office|charge|the helm)|start(?:s|ed)?|beg[ia]ns?|{SUCCEEDS}) as"
    rf"|(?:assume[sd]?|{_TAKES}(?: on| up| over)?) {_ROLE})"
)
_LEAVES = "(?:step(?:s|ped)? down|resign(?:s|ed)?|retire[sd]?)"
_REPORTS = "(?:announce[sd]|confirm(?:s|ed)|said|says)(?: that)?"
_ITSELF = rf"(?: {_REPORTS} (?:it|(?:its|the) (?i:board(?: of directors)?)){_AUXILIARIES})?"


def _office_forms(titles: str) -> dict[Tells, list[str]]:
    other = "(?i:(?:co-?)?founder|president|chair(?:man|woman)?|CEO|chief executive(?: officer)?)"
    title = (
        r"(?:(?:[Tt]he|its|their|a(?= new)|the (?:company|firm|group)'s) )?"
        rf"(?:(?i:new|current|next|interim|acting) )?(?i:group )?"
        rf"(?:{other} and )?(?i:{titles})(?: and {other})?"
    )
    whole = rf"(?! (?:for|in) (?!{MONTH}\b)(?:the |\p{{Lu}}))"  # and not "for Europe"
    its_own = rf"{title}(?! (?:of|at|for) ){whole}{CLOSES}"
    post = rf"(?:{title} (?:of|at) (?:the )?{_S}{whole}{CLOSES}|(?:the )?{_S}'s {its_own})"
    appoints = rf"{_APPOINTS} (?:former (?:[\w-]+ ){{1,4}})?{_O}{_APPOSITION}{_AS}"
    person = f"{OPENS}{_O}"
    body = f"{OPENS}{_S}"
    board = (
        rf"(?:{body}(?:'s (?i:board(?: of directors)?))?|^The (?i:board (?:of directors )?)of {_S})"
    )
    title_of = rf"(?<=^|\b\p{{Ll}}+, ){title} (?:of|at) (?:the )?{_S}"
    named_post = rf"(?:{body}(?:'s|, whose) {title}|{title_of})"
    return {
        Tells.START: [
            rf"{board}{STILL_ABOUT}{_ITSELF} {appoints} {its_own}",
            rf"{board}{STILL_ABOUT} {_APPOINTS} {title}[,:]? {_O}{CLOSES}",
            rf"\b{appoints} {post}",
            rf"^{NAME}{_AUXILIARIES} (?:succeeded|replaced) by {_O} as {post}",
            rf"{body} (?:has )?{_REPORTS}(?= its new ) {title} (?:is|will be) {_O}{CLOSES}",
            rf"{person}{STILL_ABOUT} {_BECOMES} {post}",
            rf"{person}{STILL_ABOUT} (?:is|as)(?= (?:the|{_S}'s) new ) {post}",
            rf"{person}{STILL_ABOUT} join(?:s|ed)? {_S} as {its_own}",
            rf"{body} (?:has )?{_REPORTS} {_O}{STILL_ABOUT} (?:{_BECOMES}|is|be) {its_own}",
            rf"(?=(?:{_S}'s|The) new ){named_post} (?:is|will be) {_O}{CLOSES}",
            rf"{body} has(?= a new ) {title}[,:] {_O}{CLOSES}",
        ],
        Tells.END: [
            rf"(?:{named_post},?|{body} {title}) {_O},?{_AUXILIARIES} {_LEAVES}(?=[.,]|$)",
            rf"{person}{STILL_ABOUT} (?:{_LEAVES} as|is no longer) {post}",
            rf"{body} (?:has )?{_REPORTS} {_O}{STILL_ABOUT} {_LEAVES} as {its_own}",
        ],
        Tells.STATE: [
            rf"{person}{STILL_ABOUT} {_IS} {post}",
            rf"(?:{named_post}|{body} {title})(?: {_IS}|:) {_O}{CLOSES}",
            rf"^{_S}(?P<gap> [^;]{{1,120}} and) (?=its ){title} {_IS} {_O}{CLOSES}",
            rf"{body}{STILL_ABOUT} (?:led|run|headed) by {title},? {_O}{CLOSES}",
            rf"{body}{STILL_ABOUT} (?:led|run|headed) by {_O}(?:,| as) {its_own}",
            rf"{person}{STILL_ABOUT} (?:leads|runs|heads) {_S} as {its_own}",
            rf"^As {post}, {_O} \p{{Ll}}+s\b(?<!was)",
        ],
        Tells.IN_PASSING: [
            rf"(?<!\b(?:of|at|in) ){_O}, {post}",
            rf"(?:{named_post},?|{body} {title}) {_O}(?! ?\p{{Lu}}|'s)",
        ],
    }


def _seat_forms() -> dict[Tells, list[str]]:
    place = rf"(?:the (?:\w+ )?(?:city|town) of |the |central )?{_O}(?! and \p{{Lu}}| for ){CLOSES}"
    body = f"(?:{OPENS}|(?<=(?i:{TITLES}) of )(?=., (?:which|an?) )){_S}"
    moves = rf"(?:move[sd]? its {_HEAD_OFFICE}|relocate[sd]?(?: its {_HEAD_OFFICE})?)"
    office = rf"(?:{body}'s {_HEAD_OFFICE}|{_HEAD_OFFICE} of {_S})"
    return {
        Tells.START: [
            rf"{body}{STILL_ABOUT}{_ITSELF} {moves}(?: from {NAME})? to {place}",
            rf"{office}{_AUXILIARIES} (?:move[sd]?|relocate[sd]?)(?: from {NAME})? to {place}",
        ],
        Tells.STATE: [
            rf"{body}{STILL_ABOUT} (?:based|headquartered) (?:in|out of) {place}",
            rf"^(?:Based|Headquartered) in {_O}(?:, {NAME})?, {_S} (?!\p{{Lu}}|was|were)",
            rf"{body}{STILL_ABOUT} (?:has|with|keeps|operates from)(?: its)? {_HEAD_OFFICE}"
            rf" in {place}",
            rf"{body} (?:is|was) an? {_O}-based \p{{Ll}}",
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


def open_forms(wording: str) -> list[regex.Pattern[str]]:
    """Any other relation: words that lead from the subject straight to the object.

    They are the model's if the text has them, and otherwise the few that the text has there.
    """
    words = regex.sub(r"^(?:(?:is|are|was|were|has|have|been|an?|the) )+", "", wording)
    given = rf"(?i:{regex.escape(words)})(?: (?:{_PREPOSITION}))?"
    own = (
        rf"(?!(?:{_PREPOSITION}|{_REPORTS}) ){_OWN_WORD}"
        rf"(?: and(?= \w+(?:s|ed) ))?(?: {_OWN_WORD}){{0,3}}?"
    )
    leads = [(rf"(?:'s|{STILL_ABOUT}(?: an?| the)?)", given)]
    if not named_in(wording):  # an office or a seat is settled by its own wordings
        leads += [(rf"{_APPOSITION}{_AUXILIARIES}(?: an?| the)?", own), ("'s", rf"{own}(?= is )")]
    # "the Heron water pump" is the object, where the model gave only "Heron".
    rest = rf"(?P<rest>(?<=(?:the|its) .)(?: (?!(?:{_PREPOSITION})\b){_OWN_WORD}){{1,2}}?)??"
    return [
        regex.compile(
            rf"{OPENS}{_S}{lead} (?P<relation>{relation})(?: is| are|:)?"
            rf"(?: an?| the| its)? (?:{NAME}(?:,|,? and) ){{0,6}}{_O}{rest}{CLOSES}"
        )
        for lead, relation in leads
    ]
