"""Takes a message apart into what it tells the team, and what it asks of it.

Notes are people's own sentences, since small models garble what they put in other words.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agents.wording import SENTENCE
from memory.notebooks import gist

MAX_STATEMENTS = 40  # from one message
MAX_LENGTH = 600  # characters of one statement
PASTED_LENGTH = 4000  # a longer message is material to work on


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_OFF_THE_RECORD = _pattern(
    r"\boff the record\b|\b(?:do not|don['’]t) (?:remember|note|record) th[ia]"
)
_CODE_OR_QUOTATION = re.compile(r'(?s:(```|~~~|""").*?(?:\1|\Z))|^[ \t]*[>|].*', re.MULTILINE)
_LONG_QUOTATION = re.compile(r'["“][^"“”\s]+(?:\s[^"“”\s]+){8,200}["”]')
_BULLET = re.compile(r"^(?:[-*•#]+|\d{1,3}[.)])\s+")
_NOTE_THIS = _pattern(
    r"(?:(?:can|could|will|would) you )?(?:please |just )?(?:a |one more )?(?:quick )?"
    r"(?:remember|note(?=[:,]| (?:th\w+|for|down|our|my|we)\b)|(?:take|make a) note|make sure|"
    r"(?:keep|bear) in mind|here(?: is|['’]s) (?:a fact|something to \w+)|"
    r"(?:do not|don['’]t) forget|reminder|fyi|for the record|for your information|heads up|"
    r"for future reference|(?:just )?so you know|(?:tell|remind) (?:the team|everyone|the council)|"
    r"(?:what )?(?:I want you to|you should) (?:know|remember)(?: is)?)"
    r"(?: down| this| the following)?(?: for (?:later|the future|the team|this project))?"
    r"(?: that| to)?\b[\s:,.–—-]*"
)
_SMALL_TALK = _pattern(
    r"(?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: team| all| there| council)?|"
    r"thanks|thank you|ok(?:ay)?|great|well|so|also|and|again|once more|team|council|everyone|btw|"
    r"by the way|as (?:I|we) (?:said|mentioned|told you)(?: before| earlier)?|to repeat)"
    r"\s*[,:.!–—-]+\s*|(?:and|also|but|so|then|please) (?!far)"
)
_ASKING = (
    r"(?:who|whose|what|which|where|when|why|how|is|are|was|were|am|does|did|do(?! not)|can|could|"
    r"should|would|(?:will|may|have|has) (?:I|we|you|it|the|they))\b(?!['’]t)"
)
_QUESTION = _pattern(rf"{_ASKING}(?!(?<=when).*,)")
_BEFORE_A_QUESTION = _pattern(
    rf"(?:given that |since |as |because )?(.+?)(?:[,;:]| [–—-]) (?:so |and |but )?({_ASKING}.*\?)"
)
_COPULA = r"\b(?:is|are|was|were|has|have|will|must|should|can)\b"
_IS_THE_SUBJECT = (  # what follows "Plan" in "Plan B is cancelled", or "Work" in "Work starts at 9"
    r"(?:[ -](?!that|which|wh|how)\w+){0,3} "
    rf"(?:{_COPULA}|(?:starts|begins|ends|opens|closes|happens?|takes|runs|needs|belongs) )"
)
_SETS_A_VALUE = _pattern(r"(?:change|update|move) (?:the|our|my)(?: \w+){1,3} to \W?\d")
_REQUEST = _pattern(
    r"(?:now |just )?(?:add|advise|analy[sz]e|answer|build|calculate|change|check|compare|compute|"
    r"confirm|continue|convert|create|debug|define|describe|design|draft|estimate|explain|find|fix|"
    r"forget|generate|give|go|help|ignore|implement|improve|list|look|make|name|organi[sz]e|"
    r"outline|plan|prepare|proofread|propose|provide|read|recommend|remind|repeat|reply|review|"
    r"rewrite|say|search|shorten|show|suggest|summari[sz]e|tell|translate|try|update|work|write)"
    r"(?: (?:an?|the|me|us|this|that|these|my|our|it|out|for|if|whether|how|what|who|why)\b|"
    rf"\b(?!:|{_IS_THE_SUBJECT})|(?<!update)(?<!change)(?<!name):)|"
    rf"(?!for|in|as|on|at|with|use)\w+ (?:an?|me|us) (?!.*{_COPULA})|let me know|"
    r"(?:I|we)(?: would|['’]d)? (?:need|want|like|wonder) "
    r"(?:you|to know|help|an? (?:plan|list|function|script|summary)|if|wh|how)"
)
_HANDS_OVER = _pattern(r":(?:\s|$)|\b(?:the following|below)\b|(?:ise|ize|late|read|write) this")
_STANDING = _pattern(
    r"(?:always|never|call me|whenever)\b|.*\b(?:from now on|going forward|in future|"
    r"(?:I|we) prefer|(?:you|we) (?:must|should) (?:always|never))\b"
)
_NO_FACT = _pattern(
    r"(?:suppose|supposing|imagine|assume|assuming|pretend|hypothetically|for example|never mind|"
    r"let['’]s (?:say|assume|pretend)|you(?: are|['’]re)|thank|sorry\W*$|here (?:is|are)|"
    r"I (?:do not|don['’]t) (?:know|understand)|I have a question)\b|if [^,]*$"
)
_REPORTED = _pattern(
    r"\baccording to\b|\b(?:document|report|file|pdf|memo|contract|passage|text|slide|page \d+|"
    r"you)s? (?:says?|said|states?|stated|mentions?|mentioned|reads|wrote)\b"
)
_LEANS_BACK = _pattern(
    r"(?:(?:no|actually|correction|sorry|wrong)\W+)*"
    r"(?:it|its|he|his|she|her|they|their|(?:that|this)(?= is| was|['’]s))\b|no[,:]"
)
_ABOUT_ONESELF = _pattern(r"I(?: am|['’]m) ")
_HAS_A_VERB = _pattern(rf"{_COPULA}|\w['’]\w|[\d:=]|[.!。]$|\s\w+(?:s|ed)\s")


class Statement(NamedTuple):
    text: str
    is_standing: bool = False  # an instruction or a preference that is meant to last
    addressee: str = ""  # the one citizen that such an instruction is for


class Said(NamedTuple):
    statements: list[Statement]
    requests: list[str]
    wants_only_noting: bool  # "Remember that …", as against "My script crashes."


def take_apart(message: str, before: str = "", names: Sequence[str] = ()) -> Said:
    """`before` is the last message, which "No, it is 55k" needs. `names` are the citizens'."""
    statements: list[Statement] = []
    requests: list[str] = []
    is_material, follows_a_statement = len(message) > PASTED_LENGTH, False
    is_explicit = False
    for written in [] if _OFF_THE_RECORD.search(message) else _sentences(message):
        sentence, is_flagged, addressee = _bare(written, names)
        is_explicit |= is_flagged or bool(re.match(r"(?i)correction\b", sentence))
        if is_material and not is_flagged:
            continue
        if (both := _BEFORE_A_QUESTION.fullmatch(sentence)) and not _asks(both[1]):
            sentence = both[1]
            requests.append(both[2])
        text = ""
        if _asks(sentence, is_flagged=is_flagged):
            requests.append(re.split(r":(?:\s|$)", sentence)[0])
            is_material |= bool(_HANDS_OVER.search(sentence))
        elif _REPORTED.search(sentence):
            is_material |= sentence.endswith(":")
        elif _tells(sentence, is_flagged=is_flagged):
            earlier = statements if follows_a_statement else []
            text = _in_context(sentence, earlier, requests[-1] if requests else before)
        if follows_a_statement := bool(text):
            is_standing = bool(_STANDING.match(sentence))
            statements.append(Statement(text, is_standing, addressee if is_standing else ""))
    is_explicit |= any(statement.is_standing for statement in statements)
    kept = list(dict.fromkeys(statements))[:MAX_STATEMENTS]
    return Said(kept, requests, is_explicit and not (requests or is_material or "?" in message))


def _sentences(message: str) -> list[str]:
    own = _LONG_QUOTATION.sub("\0", _CODE_OR_QUOTATION.sub("", message))
    found = (sentence.strip() for sentence in SENTENCE.findall(own.replace("？", "?\n")))
    return [each for each in found if "\0" not in each and len(each) <= MAX_LENGTH]


def _bare(sentence: str, names: Sequence[str]) -> tuple[str, bool, str]:
    """Without "Hello Ada, remember that"; whether it asks to be remembered; and of whom."""
    sentence, is_flagged, addressee = _BULLET.sub("", sentence), False, ""
    for name in names:
        if lead := re.match(rf"(?i)(?:(?:hi|hey|hello|dear) )?{re.escape(name)}[,:] ", sentence):
            sentence, addressee = sentence[lead.end() :], name
    while lead := _NOTE_THIS.match(sentence) or _SMALL_TALK.match(sentence):
        is_flagged |= lead.re is _NOTE_THIS
        is_courtesy = lead.re is _NOTE_THIS and _QUESTION.match(sentence)  # "Can you note that …?"
        sentence = sentence[lead.end() :].removesuffix("?" if is_courtesy else "")
    reported, _, retort = sentence.partition(" but ")  # "You said 40k, but it is 55k"
    return retort if retort and _REPORTED.search(reported) else sentence, is_flagged, addressee


def _asks(sentence: str, *, is_flagged: bool = False) -> bool:
    if sentence.endswith("?") or _QUESTION.match(sentence):
        return True
    is_meant_to_last = is_flagged or _STANDING.match(sentence) or _SETS_A_VALUE.match(sentence)
    return bool(_REQUEST.match(sentence)) and not is_meant_to_last


def _tells(sentence: str, *, is_flagged: bool) -> bool:
    if _NO_FACT.match(sentence) or sentence.endswith(":"):
        return False
    count, words = len(gist.terms(sentence)), len(sentence.split())
    if is_flagged or any(each.match(sentence) for each in (_LEANS_BACK, _STANDING, _ABOUT_ONESELF)):
        return count > 0
    is_a_sentence = words >= 5 or count >= 6 or (words >= 3 and _HAS_A_VERB.search(sentence))
    return count >= 2 and bool(is_a_sentence)


def _in_context(sentence: str, earlier: list[Statement], before: str) -> str:
    """A sentence that begins with "it" is kept with the one that says what "it" is."""
    if not _LEANS_BACK.match(sentence) or (not earlier and len(gist.terms(sentence)) > 3):
        return sentence
    if earlier and len(earlier[-1].text) <= MAX_LENGTH:
        return f"{earlier.pop().text} {sentence}"
    names_something = gist.values(sentence) or re.search(r" [A-Z]\w", sentence)
    context = _sentences(before)[-1:]
    return " ".join([*context, sentence]) if names_something and context else ""
