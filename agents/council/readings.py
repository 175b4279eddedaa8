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
_ORDER = re.compile(r"(?i)(?:please |can you )?(?:compare|contrast|summari)")
_SEVERAL = re.compile(r"(?i)\b(?:both|all|each|these|those|them|two|documents|files)\b")
_FORM = re.compile(
    r"(?i)\b(?:(?:in|as|under|within|to) (?:[\w-]+ ){0,4}?)?(?:(?:\d+|one|two|three|four|five|ten|"
    r"a|single)[ -](?:\w+ )?(?:word|sentence|line|paragraph)s?|bullets?(?: points?)?)\b|"
    r"\b(?:briefly|as a (?:list|table)|tl;?dr)\b"
)
_MANNER = re.compile(
    r"(?i)\b(?:for (?:me|us|my|our|an?|the)|in (?:plain|simple|detail)|includ\w+|cover(?:ing)?|"
    r"keep(?:ing)?|from (?:start|beginning))\b[^,.?]*"
)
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
    request: str, library: Sequence[File], *, is_picked: bool, cited: Sequence[UUID] | None = None
) -> Reading | None:
    """`library` holds the picked files if there are any. `cited` are the last answer's, if any."""
    named, bare = _named(request, library), request
    for name in {file.name for file in named if "." in file.name}:
        bare = re.sub(re.escape(name), " ", bare, flags=re.IGNORECASE)
    compares = bool(_COMPARISON.search(bare))
    if not compares and not _SUMMARY.search(bare):
        return None
    focus, needed = _subject(bare, named), 2 if compares else 1
    is_an_order, says_document = bool(_ORDER.match(request)), _A_DOCUMENT.search(bare)
    says_several = bool(_SEVERAL.search(says_document[0] if focus and says_document else bare))

    is_spelt = any(file.name.casefold() in request.casefold() for file in named if "." in file.name)
    if named and focus and not (is_spelt or is_an_order or _SUMMARY.match(request.lower())):
        return None  # "What is the difference between revenue and costs in 2023?"
    if named:
        files = named
    elif focus and not says_document and not (is_picked and is_an_order):
        return None  # "Summarise the plot of Hamlet"
    elif focus and compares and not (is_an_order or says_several):
        return None  # "What is the difference between the two years in the report?"
    elif is_picked:
        files = list(library)
    elif cited is not None and not says_document:  # "How do they differ?" goes on from an answer
        files = [file for file in library if file.id in cited]
        if compares or len(files) != 1:
            return None
    elif len(library) == needed or says_several:
        files = list(library)
    else:
        files = [file for file in library if file.id in (cited or ())]
        files = files if len(files) == needed else []
    if 0 < len(files) < needed or (focus and not (named or is_picked) and len(files) != needed):
        return None
    return Reading(files, compares, focus, bool(_FORM.search(bare)))


def _subject(request: str, named: Sequence[File]) -> set[str]:
    """What is left without the words for the task, the documents and the form of the answer."""
    if _SUMMARY.fullmatch(request):  # "What is the Magna Carta about?"
        request = re.sub(r"(?i)^what\S* ", "", request)
    for pattern in (_SUMMARY, _COMPARISON, _FORM, _A_DOCUMENT, _MANNER):
        request = pattern.sub(" ", request)
    return _telling(request).difference(*map(_name_terms, named))


def _telling(text: str) -> set[str]:
    return {term for term in terms(text) if not re.fullmatch(_DOCUMENT, term)} - _IDLE


def _named(request: str, library: Sequence[File]) -> list[File]:
    """By its whole name; or else by all the words of it; or else by words that only it has."""
    lowered = request.casefold()
    spelt = [
        file
        for file in library
        if "." in file.name
        and (name := file.name.casefold()) in lowered
        and re.search(rf"(?<![\w-]){re.escape(name)}(?!\w)", lowered)
    ]
    if len(spelt) > bool(_COMPARISON.search(request)):
        return spelt
    asked = _COMPARISON.sub(" ", _SUMMARY.sub(" ", request))
    said, telling = set(terms(request)), _telling(asked)
    own = set(terms(asked)) - _IDLE
    words = {file: _name_terms(file) for file in library}
    whole = {each for each in words.values() if each <= said and each & own}
    # "report-2024" is meant rather than "report", where a request has the words of both.
    whole = {each for each in whole if not any(each < other for other in whole)}
    whole -= {words[file] for file in spelt}
    partly = [file for file in library if telling and telling <= words[file]]
    found = [file for file in library if file in spelt or words[file] in whole]
    return found or (partly if len(partly) == 1 else [])


def _name_terms(file: File) -> frozenset[str]:
    stem = PurePath(file.name).stem if re.search(r"\.\w{1,5}$", file.name) else file.name
    return frozenset(terms(re.sub(r"[\W_]+", " ", stem)))
