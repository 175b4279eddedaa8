"""The model proposes facts; this keeps those that their sentence bears out, and dates them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import regex

from memory.graph import dates, names, relations, sentences
from memory.graph.prompt import Proposal
from memory.graph.relations import TITLES, Tells
from memory.graph.sentences import OBJECT, SUBJECT, Outline, Time, naming

LONGEST_VALUE = 100
LONGEST_RELATION = 60

_DOUBT = regex.compile(
    rf"\?|n['’]t\b|\b(?:may|might)\b|\bno\b(?! longer (?:the )?(?i:{TITLES}) of )|^No\b(?!\.)"
    r"|(?i:\b(?:not|never|neither|nor|cannot|could"
    r"|would|should|if|unless|whether|den(?:y|ies|ied)|rumou?r\w*|reportedly|alleged\w*|claim(?:s|ed)"
    r"|(?:plans?|planned|intends?|aims?|failed|refused|declined|subject) to"
    r"|propos(?:es?|ed|al)|considering|believe[sd]?|thinks?|thought|speculat\w+|false(?:ly)?|untrue"
    r"|expect(?:s|ed)|wish(?:es|ed)|(?-i:hope[sd]?)|want(?:s|ed)|predict(?:s|ed)|doubt(?:s|ed)"
    r"|wrong(?:ly)?|incorrect(?:ly)?|mistaken(?:ly)?|suppose|imagine|possibly|perhaps|probably)\b)"
)
_BRACKETS = regex.compile(r" ?\([^()]*\)")
_PROSE = regex.compile(r"(?=.*\p{Lu}).*\S (?:\p{Ll}+ \S|.* \S+[.!]$)")
_FUTURE = regex.compile(r"\bwill\b")
_PAST = regex.compile(
    r"\b(?:was|were|had|(?<!has )served|originally|formerly|previously)\b"
    r"(?!.*(?: and|,) (?:is|are|has|its)\b)"
)
_BYGONE = regex.compile(
    r"(?i)\b(?:then|later|once|ago|previously|formerly|originally|initially|last year|until)\b"
)
_DEPARTURE = regex.compile(
    r"\b(?:resign|retir|step\w* down|die[sd]|death|fire[sd]|sack|oust|quit|le(?:ft|av)"
    r"|succe|replac)"
)
_UNDONE = regex.compile(
    r"\b(?:and|but) (?:(?:he|she|it|was|later|then|has|since) )*"
    r"(?:resigned|retired|left|stepped down|died|fired|declined|withdrew|(?:back )?to \p{Lu})"
)
# What is said of a predecessor, or of someone's earlier post, casts no doubt on the news.
_BY_THE_WAY = regex.compile(
    rf"(?<={relations.SUCCEEDS}), who [^,]*(?:,(?= as )|(?=[.,]))"
    r"|, (?:who was )?(?:previously|formerly) (?!known|called)[^,]*,"
)
_YEAR = regex.compile(r"(?<!(?i:founded|established) in )\b(?:1[89]|20)\d\d\b")
_MAIN_CLAUSE = regex.compile(r"(?:[^,;]*\b(?:announce[sd]|confirm(?:s|ed)|said)(?: that)? |The )?")
_BODY = "company|firm|group|business|organi[sz]ation"
_BARE_POSSESSIVE = regex.compile(rf"(?<=(?<!['‘])[{SUBJECT}{OBJECT}])['’](?= )")  # "Mills' chief"
_TRADES = ("makes", "manufactures", "produces", "builds", "sells", "employs")
_ANAPHOR = regex.compile(
    r"(?i)^(?:(?P<person>he|she|(?P<owns>his|her))|it|(?P<owns>its)|the (?P<noun>(?-i:\p{Ll}+)))\b"
)
_IS_A_BODY = regex.compile(
    rf"(?i)(?:{TITLES}) (?:of|at) {SUBJECT}|{SUBJECT}.* (?:appointed|named) "
)
_BRINGS_IN_ANOTHER = regex.compile(r" (?:acquire[sd]|bought|buys|owns|invested in) \p{Lu}")
_IS_A_PERSON = regex.compile(rf"(?i){SUBJECT}[^.]{{0,40}} (?:{TITLES}) (?:of|at) ")


@dataclass(frozen=True)
class Claim:
    subject: str
    relation: str
    object: str
    is_entity: bool  # the object is a name, and not a value such as "340 tents"
    quote: str = ""
    since: str = ""
    until: str = ""
    is_sighting: bool = False  # it held on `since`, and may have begun before
    is_announcement: bool = False

    @property
    def dating(self) -> dict[str, Any]:
        fields = ("since", "until", "is_sighting", "is_announcement")
        return {name: getattr(self, name) for name in fields}


def is_name(text: str) -> bool:
    has_capital = any(map(str.isupper, text.partition(" ")[0]))
    return has_capital and bool(names.spot(f"of {text}")) and not dates.parse(text)


class Text:
    """A passage, as evidence."""

    def __init__(self, text: str, heading: str = "", date: str = "") -> None:
        text = text.replace(SUBJECT, " ").replace(OBJECT, " ")
        self.sentences = sentences.split(text)
        self._gists = [_BY_THE_WAY.sub("", each) for each in self.sentences]
        # Less headings, labels and dates, whose capitals say nothing of what is a name.
        self.prose = [each for each in self.sentences if _PROSE.match(each)]
        self._flowing, self._heading, self._date = sentences.flowing(text), heading, date

    def bear_out(self, proposal: Proposal) -> list[Claim]:
        """Usually one claim or none, but "president and chief" is two, and so is "A and B"."""
        quote, subject, relation, target = map(sentences.flowing, proposal)
        subject = self._as_written(subject)
        if not (quote and quote in self._flowing and is_name(subject)):
            return []
        for number, sentence in enumerate(self.sentences):
            if (quote in sentence or sentence in quote) and not _DOUBT.search(self._gists[number]):
                claims = self._in_sentence(number, subject, relation, target)
                if claims:
                    return claims
        return []

    def _in_sentence(self, number: int, subject: str, relation: str, target: str) -> list[Claim]:
        # Small models give "Ana", "is", "chief of Acme", and turn the two ends about.
        within = [name.written for name in names.spot(f"of {target}")]
        for other in dict.fromkeys(filter(is_name, map(self._as_written, [*within, target]))):
            for ends in ((subject, other), (other, subject)):
                if claims := list(self._one_valued(number, *ends, wording=relation)):
                    return claims
        items = filter(None, map(self._as_written, _items(target)))
        found = (self._many_valued(number, subject, relation, item) for item in items)
        return [claim for claim in found if claim]

    def _one_valued(self, number: int, subject: str, target: str, wording: str) -> Iterator[Claim]:
        sentence, outline = self.sentences[number], self._outline(number, subject, target)
        loose = relations.LOOSE_SEAT.search(outline.text)
        if loose and relations.normalise(wording)[0] == relations.SEAT:
            outline = outline.replacing(*loose.span(), "based" if loose["state"] else "relocated")
        for relation in relations.named_in(outline.text):
            tries = (
                (tells, form.search(outline.text)) for tells, form in relations.forms(relation)
            )
            tells, found = next((each for each in tries if each[1]), (Tells.STATE, None))
            if not found or (tells is not Tells.END and _UNDONE.search(outline.text, found.end())):
                continue
            time = Time() if tells is Tells.IN_PASSING else _period(outline, found)
            if time == Time() and self._is_of_another_time(self._gists[number], found, tells):
                continue
            if tells is Tells.END:
                time = Time(until=time.until or time.since or self._date)
            is_over = tells is Tells.END or (tells is Tells.STATE and _PAST.search(found[0]))
            if time.until or not is_over:  # "was chief", with no end, would pass for true today
                claim = Claim(subject, relation, target, True, sentence)
                yield self._dated(replace(claim, is_announcement=tells is Tells.START), time)

    def _many_valued(self, number: int, subject: str, wording: str, target: str) -> Claim | None:
        wording = " ".join(wording.replace("_", " ").lower().split())
        if not 0 < len(wording) <= LONGEST_RELATION:
            return None
        outline = self._outline(number, subject, target)
        tries = (form.search(outline.text) for form in relations.open_forms(wording))
        found = next(filter(None, tries), None)
        if not found:
            return None
        relation, target = found["relation"].lower(), target + (found["rest"] or "")
        is_entity = is_name(target) and relation not in ("is", "was", "are", "were")
        if relations.holds_one_value(relations.normalise(relation)[0]):
            return None  # in a wording that does not settle it
        is_named = is_entity or relation in _TRADES or self._is_surely_a_name(subject)
        if _FUTURE.search(found[0]) or not is_named:
            return None
        claim = Claim(subject, relation, target, is_entity, self.sentences[number])
        return self._dated(claim, _period(outline, found))

    def _dated(self, claim: Claim, time: Time) -> Claim:
        if time == Time():
            return replace(claim, since=self._date, is_sighting=bool(self._date))
        is_sighting = time.is_sighting and not claim.is_announcement
        return replace(claim, since=time.since, until=time.until, is_sighting=is_sighting)

    def _is_of_another_time(self, sentence: str, found: regex.Match[str], tells: Tells) -> bool:
        """With no date of its own, a fact would pass for one of the document's day."""
        if _FUTURE.search(found[0]) or _BYGONE.search(sentence):
            return True
        if tells is Tells.IN_PASSING and _DEPARTURE.search(sentence):
            return True
        years = set(_YEAR.findall(sentence)) - {self._date[:4]}
        return bool(years) and tells is not Tells.STATE

    def _as_written(self, given: str) -> str:
        """The passage's own spelling, and "Tom Berg" for "Berg". Empty if it is not there."""
        given = regex.sub(r"^(?:the|an?) ", "", _BRACKETS.sub("", given).strip("\"“”'.,;: "))
        if not 0 < len(given) <= LONGEST_VALUE or not names.key(given):
            return ""
        found = regex.findall(naming(given), f"{self._flowing}\n{self._heading}")
        if not found:
            return ""
        written = str(given if given in found else found[0]).removesuffix(".")
        fuller = [name for name in self._names if name.endswith(f" {written}") and name.istitle()]
        return fuller[0] if len(fuller) == 1 and " " not in written else written

    @cached_property
    def _names(self) -> list[str]:
        return [name.written for name in names.spot(" ".join(self.prose))]

    def _is_surely_a_name(self, subject: str) -> bool:
        """The word "Revenue" has a capital only because it opens its sentence."""
        return " " in subject or subject in self._names or self._flowing.count(subject) > 1

    def _outline(self, number: int, subject: str, target: str) -> Outline:
        if names.key(subject) == names.key(target):
            return Outline("", [])
        marked = self._gists[number]
        ends = sorted([(subject, SUBJECT), (target, OBJECT)], key=lambda end: -len(end[0]))
        for name, mark in ends:  # the longer first, since "Acme Labs" contains "Acme"
            marked = regex.sub(naming(name), mark, marked)
        outline = Outline.of(_BARE_POSSESSIVE.sub("'s", self._with_short_name(marked, subject)))
        anaphor = _ANAPHOR.match(outline.text)
        if anaphor and SUBJECT not in marked and self._refers_to(subject, anaphor[0], number):
            mark = f"{SUBJECT}'s" if anaphor["owns"] else SUBJECT
            return outline.replacing(0, anaphor.end(), mark)
        post = SUBJECT not in outline.text and relations.UNOWNED.search(outline.text)
        if post and self._refers_to(subject, "it", number):
            return outline.replacing(post.end(), post.end(), f" of {SUBJECT}")
        return outline

    def _with_short_name(self, marked: str, subject: str) -> str:
        """Marks "Berg" or "Nordvik" alone, where a sentence has given the whole name."""
        first, *_, last = subject.split() * 2
        words = "|".join(regex.escape(word) for word in {first, last} if is_name(word))
        if not words or SUBJECT in marked or not any(subject in each for each in self.prose):
            return marked
        return regex.sub(rf"(?<!\w|\p{{Lu}}\w* )(?:{words})(?!\w| \p{{Lu}})", SUBJECT, marked)

    def _refers_to(self, subject: str, words: str, number: int) -> bool:
        """Whether "She" or "The company" means the subject: what the text was last about."""
        for sentence in reversed(self.sentences[:number]):
            marked = self._with_short_name(regex.sub(naming(subject), SUBJECT, sentence), subject)
            before = Outline.of(marked).text
            if SUBJECT in before or not _ANAPHOR.match(before):
                break
        else:
            before = SUBJECT if regex.search(naming(subject), self._heading) else ""
        is_topic = before.removeprefix("The ").startswith(SUBJECT)
        anaphor = _ANAPHOR.match(words)
        assert anaphor
        if anaphor["person"]:
            return is_topic and not _IS_A_BODY.search(before)
        if _BRINGS_IN_ANOTHER.search(before):
            return False
        noun = anaphor["noun"]
        if noun and not regex.fullmatch(_BODY, noun):
            return is_topic and bool(regex.search(rf" (?:is|was) (?:an?|the) .*\b{noun}\b", before))
        return bool(_IS_A_BODY.search(before)) or (is_topic and not _IS_A_PERSON.search(before))


def _items(target: str) -> list[str]:
    """The names in a list, or the date that a phrase opens with. "Marks and Spencer" is one."""
    if date := regex.match(rf"{dates.DATE}(?= in )", target):
        return [date[0]]
    items = regex.split(r",? and |, (?!Inc|Ltd|LLC|Jr)", _BRACKETS.sub("", target))
    is_list = "," in target or all(" " in item for item in items)
    return items if is_list and all(map(is_name, items)) else [target]


def _period(outline: Outline, found: regex.Match[str]) -> Time:
    """Only a date in the fact's own clause: not "founded in 1990" beside "based in Oslo"."""
    gaps = found.spans("gap") if "gap" in found.re.groupindex else []
    is_main = _MAIN_CLAUSE.fullmatch(outline.text, 0, found.start())
    is_second_clause = any(outline.text[:end].endswith(" and") for _, end in gaps)
    start = 0 if is_main and not is_second_clause else found.start() + 1
    period = Time()
    for time in sorted(outline.times, key=lambda time: time.is_effective_date):
        is_within = start <= time.place <= found.end()
        is_aside = any(begins < time.place < ends for begins, ends in gaps)
        if (is_within and not is_aside) or (time.is_effective_date and time.place > found.end()):
            period = (time if time.since else period)._replace(until=time.until or period.until)
    return period if dates.are_in_order(period.since, period.until) else Time(until=period.until)
