"""Compares statements by their words and figures.

To an encoder, "the budget is 40k" and "the budget is 55k" are all but the same. So whether one
statement repeats or replaces another is never left to a vector.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from memory.figures import amounts, blanked
from memory.terms import terms as search_terms


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


EXTRA_TERMS = 2  # by which a repetition may be fuller than the statement that it repeats

_TOKEN = re.compile(r"[\u3040-\u9fff$€£¥%]|[^\W\d_\u3040-\u9fff]+")  # CJK has no spaces to go by
_CONTRACTION = re.compile(r"(?<=\w)['’](?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:can|won|(\w+?)n)['’]t\b|\bcannot\b", re.IGNORECASE)
_FILLER = _set(
    "about actually again also always am an and any are as at be been being by can correction "
    "could currently did do does for from had has have how i in is it its just know many me much "
    "my now of on our please really remember remind s said should so still tell that the their "
    "them there these they this to told us we what when where which who whom why will would you "
    "your"
)
_DENIALS = _set("not no never")
_TURNS_THE_SENSE = _DENIALS | _set(
    "without except only unless if was were former formerly used might maybe "
    "before after over under least most"
)
_DATES = _set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may "
    "june july august september october november december"
)
_COPULA = re.compile(r"\b(?:is|are|will be|has|have)\b|=", re.IGNORECASE)
_CORRECTS = re.compile(
    r"(?:^|\? )no\b[,:]|\b(?:actually|correction|instead|no longer|any ?more|changed?|moved?|"
    r"replaced|switched|postponed|raised|increased|cut|reduced|revised|updated?|new|"
    r"(?<!from )now)\b|, not\b",
    re.IGNORECASE,
)
_ADDS = re.compile(r"\b(?:also|as well|too|another)\b", re.IGNORECASE)
_PLACE = re.compile(r"\b(?:is|are|be|moved?) (?:now )?(?:in|at|to) [A-Z]")
_MANNER = re.compile(
    r"^(?:(?:always|never|from now on|in future|going forward)\W+(?:\w+ ){0,3})?"
    r"(?:answer|reply|respond|speak|(?:address|call) me)\b|"
    r"\b(?:your|all|(?:prefer|keep|end|begin|start)(?: \w+){0,3}) (?:answer|repl|response)",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\bI\b|\b(?i:me|my|mine)\b")


class Term(NamedTuple):
    key: str
    is_value: bool  # a figure, a day or a month
    is_capitalised: bool


@lru_cache(maxsize=1024)  # recall compares each of its best notes with many
def _read(text: str) -> tuple[Term, ...]:
    text = _DENIAL.sub(r"\1 not", _CONTRACTION.sub("", text))
    # "One" and "first" are words more often than figures.
    figures = [each for each in amounts(text) if not each.is_slight]
    found = []
    for figure in figures:
        sign = "-" if figure.sign == "-" else ""
        found.append((figure.start, Term(f"{sign}{figure.size.normalize():f}", True, False)))
        if figure.unit and figure.unit in figure.text:
            found.append((figure.start, Term(figure.unit, False, False)))
    for token in _TOKEN.finditer(blanked(text, figures)):
        word = token[0].casefold()
        if word not in _FILLER and (word != "a" or (token[0] == "A" and token.start())):
            stem = "" if word in _TURNS_THE_SENSE else "".join(search_terms(word))
            is_date = word in _DATES or word.removesuffix("s") in _DATES
            found.append((token.start(), Term(stem or word, is_date, token[0][0].isupper())))
    return tuple(term for _, term in sorted(found))


def terms(text: str) -> set[str]:
    """The telling words, and the figures: 40k and 40,000 are one term."""
    return {term.key for term in _read(text)}


def values(text: str) -> list[str]:
    return [term.key for term in _read(text) if term.is_value]


def is_personal(text: str) -> bool:
    """Whether it means something else in another person's mouth."""
    return bool(_FIRST_PERSON.search(text))


def is_about_manner(text: str) -> bool:
    """Whether it says how to answer, and not what is so."""
    return bool(_MANNER.search(text))


def repeats(newer: str, older: str) -> bool:
    """Whether the fuller of the two says all that both do. In doubt, they stay apart."""
    new, old = terms(newer), terms(older)
    extra = new ^ old
    if not (new <= old or old <= new) or len(extra) > EXTRA_TERMS or extra & _TURNS_THE_SENSE:
        return False
    if values(newer) != values(older) or _names(newer, older) != _names(older, newer):
        return False
    # "Priya is the manager" may be news after "Priya is the deputy manager". A figure pins it down.
    return old <= new or bool(values(newer))


def _names(text: str, other: str) -> list[str]:
    """Those that both have, in this one's order: Ann reports to Bob, or Bob to Ann."""
    shared = {term.key for term in _read(other) if term.is_capitalised} & {
        term.key for term in _read(text) if term.is_capitalised
    }
    return list(dict.fromkeys(term.key for term in _read(text) if term.key in shared))


def replaces(newer: str, older: str) -> bool:
    """Whether the newer gives the same thing another value, or corrects what the older says."""
    new, old = _parse(newer), _parse(older)
    turns_to_a_place = _PLACE.search(newer) and not (_PLACE.search(older) or values(newer))
    if _ADDS.search(newer) or (turns_to_a_place and old.is_definition):
        return False
    if new.value and old.value and (new.subject, new.frame) == (old.subject, old.frame):
        # We can ship to Spain and to Italy, but the supplier is either Acme or Borealis.
        is_exclusive = new.is_definition or values(newer) or "from now on" in newer.casefold()
        if (new.subject or new.frame) and is_exclusive and new.value != old.value:
            return True
    changed = terms(newer) ^ terms(older)
    if changed & _DENIALS and changed <= _DENIALS | terms("longer any more"):
        return True
    is_narrower = new.is_definition and bool(new.subject - terms(f"{older} new no"))
    is_on_the_subject = bool(old.subject) and old.subject <= terms(newer) and not is_narrower
    is_like_for_like = (bool(new.value), bool(values(newer))) == (
        bool(old.value),
        bool(values(older)),
    )
    # A new laptop does not cure an allergy.
    is_to_the_point = not (old.frame and new.frame) or bool(old.frame & terms(newer))
    is_relevant = is_on_the_subject and is_like_for_like and is_to_the_point
    return is_relevant and bool(_CORRECTS.search(newer))


class _Parts(NamedTuple):
    subject: set[str]  # room, 4
    frame: set[str]  # on, floor
    value: list[str]  # 2
    is_definition: bool  # it has an "is" or a "has"


def _parse(text: str) -> _Parts:
    subject, *said = map(_read, _COPULA.split(text, maxsplit=1))
    if said:
        rest = said[0]
    else:  # the last figure or name is taken for the value, since earlier ones are often labels
        start = 2 if subject and subject[0].is_capitalised else 1  # as in "Room 4 needs paint"
        marked = {n for n, term in enumerate(subject) if term.is_value or term.is_capitalised}
        cut = max((n for n in marked if n >= start), default=len(subject) - 1)
        while cut > start and cut - 1 in marked:  # 4 May
            cut -= 1
        subject, rest = subject[:cut], subject[cut:]
    value = [term.key for term in rest if term.is_value or term.is_capitalised]
    frame = {term.key for term in rest} - set(value)
    return _Parts({term.key for term in subject}, frame, value, bool(said))
