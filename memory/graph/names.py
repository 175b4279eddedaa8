"""Finds names in text with no model, and says which spellings are one name."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from memory.terms import STOP_WORDS, fold

MAX_LENGTH = 100
MAX_TITLE_WORDS = 10
MAX_IN_PASSAGE = 40
MAX_QUERY_WORDS = 60

_SHORTENED = r"(?:\p{Lu}\.){1,4}|(?:St|Mt|Dr|Mrs?|Ms|Prof)\."
_CAPITAL = rf"(?:{_SHORTENED}|\p{{Lu}}[\w&]*(?:[-'’]\w+)*(?:['’](?= \p{{Lu}}))?)"
_PARTICLE = r"(?:of the|of|de la|de|del|della|di|da|du|van der|van|von|der|la|le|al|bin|upon|&)"
_NAME = regex.compile(rf"(?<![\w-]){_CAPITAL}(?: (?:{_PARTICLE} )?{_CAPITAL}){{0,7}}")
_QUOTED = regex.compile(r"[\"“]([\p{Lu}\d][^\"“”\n]{1,60}?)[,.]?[\"”]")
_CODE = regex.compile(r"(?<![\w-])\p{Lu}{2,8}-\d[\w-]{2,30}")
_JAPANESE = regex.compile(
    r"[\p{Katakana}][\p{Katakana}ー・]{3,30}|\p{Han}{1,8}(?:株式会社|大学|銀行|[都府県市])"
)
_ABBREVIATION = regex.compile(r" \((\p{Lu}[\p{Lu}&]{1,7})\)")
_SENTENCE_START = regex.compile(r"(?r)(?:\A|[.!?:|•*#\n-])[\s\"“(]*\Z")
_NO_TITLE = regex.compile(
    r"\b\p{Ll}{3,}\.$|^(?:Date|From|To|Re|Subject):"
)  # a sentence, or a field
_STOCK_HEADING = regex.compile(
    r"(?i)[\d. ]*(?:abstract|agenda|appendix|background|conclusion|content|discussion|introduction"
    r"|method|next step|note|overview|reference|result|summary|sheet|slide|untitled|)s?[\d. :]*"
)
_DEFINED = regex.compile(r" (?:\(|(?:is|was|are|were) (?:an?|the)\b)")
_QUALIFIER = regex.compile(r" \([^()]*\)$")
_POSSESSIVE = regex.compile(r"['’]s\b")
_LEADING = regex.compile(r"^(?:the|mr|mrs|ms|dr|prof|sir) ")
_LEGAL_FORM = regex.compile(
    r"(?: (?:inc|incorporated|corp|corporation|ltd|limited|llc|plc|gmbh|ag))+$"
)
_OFTEN_CAPITALISED = (
    "january february march april may june july august september october november december monday "
    "tuesday wednesday thursday friday saturday sunday although however since because though "
    "despite following according under until all some many most other one two dear today "
    "yesterday later now thus therefore finally table figure page total note yes"
)
_NOT_NAMES = STOP_WORDS | frozenset(_OFTEN_CAPITALISED.split())


@dataclass
class Name:
    written: str
    aliases: set[str] = field(default_factory=set)
    is_subject: bool = False


@lru_cache(maxsize=10_000)
def key(name: str) -> str:
    """Equal for "The Acme Corp.", "ACME" and "Acme's"."""
    plain = _POSSESSIVE.sub("", fold(name)).replace(".", "").replace("&", " and ")
    words = " ".join(regex.findall(r"\w+", plain))
    return str(_LEGAL_FORM.sub("", _LEADING.sub("", words)))[: 2 * MAX_LENGTH]


def possible_keys(query: str) -> set[str]:
    """Every run of a query's words that could be a name. People seldom capitalise a query."""
    words = [part for word in query.split()[:MAX_QUERY_WORDS] for part in key(word).split()]
    runs = (
        words[start:end]
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_TITLE_WORDS, len(words)) + 1)
    )
    return {" ".join(run) for run in runs} - STOP_WORDS


def is_abbreviation(name: str) -> bool:
    """Such as CD4 or NATO. The same few letters often stand for unrelated things."""
    return len(name) <= 7 and " " not in name and name.isascii() and not name[1:].islower()


def spot(text: str, heading: str = "") -> list[Name]:
    """The names in a passage. Its subjects are the titles that it stands under, if they are short
    enough to be names, and a name that it opens by defining."""
    found: dict[str, Name] = {}
    for name in [*_titles(heading), *_names(text)]:
        if len(name.written) > MAX_LENGTH or len(known := key(name.written)) < 2:
            continue
        first = found.setdefault(known, name)
        first.aliases |= name.aliases
        first.is_subject |= name.is_subject
    # After "Ada Lovelace", a bare "Lovelace" is her, and not every Lovelace in the library.
    surnames = {known.rpartition(" ")[2] for known in found if " " in known and " of " not in known}
    kept = [name for known, name in found.items() if name.is_subject or known not in surnames]
    return kept[:MAX_IN_PASSAGE]


def _titles(heading: str) -> Iterator[Name]:
    for title in filter(None, heading.split(" › ")):
        bare = _QUALIFIER.sub("", title)
        is_name = len(bare.split()) <= MAX_TITLE_WORDS and not _NO_TITLE.search(bare)
        if is_name and not bare.islower() and not _STOCK_HEADING.fullmatch(bare):
            yield Name(bare, is_subject=True)
            place, comma, _ = bare.partition(", ")
            if comma:
                yield Name(place, is_subject=True)


def _names(text: str) -> Iterator[Name]:
    for match in _NAME.finditer(text):
        words = _POSSESSIVE.sub("", match[0]).split(" ")
        whole = len(words)
        while words and (words[0].lower() in _NOT_NAMES or words[0].islower()):
            if len(words[0]) > 1 and words[0].isupper():  # WHO, US, IT
                break
            words.pop(0)
        if not words:
            continue
        written = " ".join(words)
        is_defined = bool(_DEFINED.match(text, match.end()))
        opens = _SENTENCE_START.search(text, max(match.start() - 4, 0), match.start())
        if opens and whole == 1 and written.istitle() and not is_defined:
            continue  # any word has a capital there
        name = Name(written, is_subject=is_defined and match.start() <= len("The "))
        short = _ABBREVIATION.match(text, match.end())
        if short and short[1] == "".join(word[0] for word in words if word[0].isupper()):
            name.aliases.add(short[1])
        yield name
        head, of, tail = written.partition(" of ")
        if of:  # "Ada Okafor of Leeds" names both; "Mayor of Leeds" only the place
            yield Name(tail.removeprefix("the "))
            if " " in head:
                yield Name(head)
    yield from (Name(match[1]) for match in _QUOTED.finditer(text))
    yield from (Name(match[0]) for form in (_CODE, _JAPANESE) for match in form.finditer(text))
