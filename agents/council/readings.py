"""Recognises a request to summarise or compare whole documents, and finds the ones meant."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple
from uuid import UUID

from memory.terms import terms

MAX_LENGTH = 600  # characters; a longer message brings its own text

_SUMMARY = re.compile(
    r"(?i)\b(?:summari[sz]\w+|sum up|(?:an?|executive|brief|short|^)\s?summary|overview|recap|gist|"
    r"tl;?dr|synopsis|(?:main|key) (?:points|findings|takeaways|ideas))\b|"
    r"^what(?: is|['’]s| are) [\w .-]{1,80} about\W*$"
)
_COMPARISON = re.compile(
    r"(?i)\b(?:compar(?:e|ing|ison)|contrast|differ|differences?|different|in common|changed)\b"
)
_DOCUMENT = (
    r"(?:document|doc|file|pdf|upload|attachment|report|paper|article|contract|agreement|memo|"
    r"text|book|deck|presentation|policy|policie|proposal|quote|offer|version|minute|transcript)s?"
)
_A_DOCUMENT = re.compile(
    rf"(?i)\b(?:the|this|these|those|both|my|our|all)(?: (?!of|in|from|about)[\w-]+){{0,2}}"
    rf" {_DOCUMENT}\b"
)
_SEVERAL = re.compile(r"(?i)\b(?:both|all|each|these|those|them|two|documents|files)\b")
_FORM = re.compile(
    r"(?i)\b(?:(?:in|as|under|within|to) (?:[\w-]+ ){0,4}?)?(?:(?:\d+|one|two|three|four|five|ten|"
    r"a|single)[ -](?:\w+ )?(?:word|sentence|line|paragraph)s?|bullets?(?: points?)?)\b|"
    r"\b(?:briefly|as a (?:list|table)|tl;?dr)\b"
)
_AUDIENCE = re.compile(r"(?i)\b(?:for (?:me|us|my|our|an?|the)|in (?:plain|simple))\b[^,.?]*")
_BRINGS_ITS_TEXT = re.compile(r'(?i):\s*\S.{60}|\n|\b(?:following|below)\b|"[^"]{80}')
_ABOUT_THE_THREAD = re.compile(r"(?i)\b(?:conversation|thread|chat|discussion|your answer)\b")
_IDLE_WORDS = (
    "please give write provide make need want like tell say says said short brief quick whole "
    "entire full long detailed all two each other one main key just attached uploaded picked "
    "selected content contents read up against versus vs library project"
)
_IDLE = frozenset(terms(_IDLE_WORDS))


class File(NamedTuple):
    id: UUID
    name: str


class Reading(NamedTuple):
    files: list[File]  # none, if it is not clear which are meant
    compares: bool
    focus: set[str]  # the terms of the subject, if the request has one
    has_a_form: bool  # "in three bullet points"


def may_be_a_reading(request: str) -> bool:
    if len(request) > MAX_LENGTH or _BRINGS_ITS_TEXT.search(request):
        return False
    asks = _SUMMARY.search(request) or _COMPARISON.search(request)
    return bool(asks) and not _ABOUT_THE_THREAD.search(request)


def reading(
    request: str, library: Sequence[File], *, is_picked: bool, cited: Sequence[UUID] = ()
) -> Reading | None:
    """`library` holds the picked files if there are any. `cited` are those of the last answer."""
    named = _named(request, library)
    bare = request
    for file in named:
        bare = re.sub(re.escape(file.name), " ", bare, flags=re.IGNORECASE)
    compares = bool(_COMPARISON.search(bare))
    if not compares and not _SUMMARY.search(bare):
        return None
    subject = bare if _SUMMARY.fullmatch(bare) is None else re.sub(r"(?i)^what\S* ", "", bare)
    for pattern in (_SUMMARY, _COMPARISON, _FORM, _A_DOCUMENT, _AUDIENCE):
        subject = pattern.sub(" ", subject)
    focus = set(terms(subject)) - _IDLE - {term for file in named for term in _name_terms(file)}
    focus -= {term for term in focus if re.fullmatch(_DOCUMENT, term)}

    points_at_files = bool(_A_DOCUMENT.search(bare)) or not focus
    orders = re.match(r"(?i)(?:please |can you )?(?:compare|contrast|summari)", request)
    if named and (not compares or len(named) > 1):
        files = named
    elif named or not (points_at_files or (is_picked and orders)):
        return None
    elif is_picked or len(library) == 1 + compares or _SEVERAL.search(bare):
        files = list(library)
    else:
        files = [file for file in library if file.id in cited]
        files = files if len(files) == 1 + compares else []
    # "The difference between the two years in the report" is a question, not a comparison of files.
    is_a_question = compares and focus and not (orders or _SEVERAL.search(bare) or named)
    if is_a_question or (focus and not files) or (compares and len(files) == 1):
        return None
    return Reading(files, compares, focus, bool(_FORM.search(bare)))


def _named(request: str, library: Sequence[File]) -> list[File]:
    """By its whole name; or else by all the words of it; or else by words that only it has."""
    lowered, said = request.casefold(), set(terms(request))
    spelt = [
        file
        for file in library
        if "." in file.name
        and (name := file.name.casefold()) in lowered
        and re.search(rf"(?<![\w-]){re.escape(name)}(?!\w)", lowered)
    ]
    asked = set(terms(_COMPARISON.sub(" ", _SUMMARY.sub(" ", request)))) - _IDLE
    words = {file: _name_terms(file) for file in library}
    whole = [file for file, own in words.items() if own and own <= said and own & asked]
    # "report-2024" is meant rather than "report", where a request has the words of both.
    whole = [file for file in whole if not any(words[file] < words[other] for other in whole)]
    twins = {frozenset(words[file]) for file in spelt}
    found = [*spelt, *(file for file in whole if frozenset(words[file]) not in twins)]
    telling = {term for term in asked if not re.fullmatch(_DOCUMENT, term)}
    partly = [file for file, own in words.items() if telling and telling <= own]
    return list(dict.fromkeys(found)) or (partly if len(partly) == 1 else [])


def _name_terms(file: File) -> set[str]:
    stem = PurePath(file.name).stem if re.search(r"\.\w{1,5}$", file.name) else file.name
    return set(terms(re.sub(r"[\W_]+", " ", stem)))
