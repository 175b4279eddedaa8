"""Reads what a reply in free text comes to. Every system is graded by the same rules."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

MAX_WORDS = 60  # or quoting whole passages would be a way to be right

_MARK = re.compile(r" ?\[\d+(?:, ?\d+)*\]")
_EMPHASIS = re.compile(r"\*\*|`|\\(?=\$)")
_NUMBER = r"(?:(?<![\w)])-\$?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_ANNOUNCING = r"(?i:\b(?:answer|correct (?:option|choice))(?: is|:)|\\boxed\{|####)"
_NUMBER_WORDS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
# Not the article in "A plant", nor the pronoun in "I think".
_LETTER = r"(?:\(([A-Z])\)|\b([A-Z])(?=[.):,}](?!\w)| *$| +-)|(?i:option|choice) ([A-Z])\b)"


def contains_gold(reply: str, gold: Iterable[str]) -> bool:
    """SQuAD's normalisation, on whole words."""
    text = _plain(reply)
    return len(text.split()) <= MAX_WORDS and any(_has_words(text, each) for each in gold)


def final_number(reply: str) -> Decimal | None:
    """The number announced as the answer, or else the last one."""
    text = _plain(reply)
    announced = re.findall(rf"{_ANNOUNCING}[:\s$]*({_NUMBER})(?![\d,.]*\s*[-+*/x×=]\s*\$?\d)", text)
    if numbers := announced or re.findall(_NUMBER, text):
        return Decimal(re.sub(r"[$,]", "", numbers[-1]))
    spelled = [word for word in re.findall(r"[\w-]+", text.lower()) if word in _NUMBER_WORDS]
    return Decimal(_NUMBER_WORDS.index(spelled[-1])) if spelled else None


def final_truth(reply: str) -> str | None:
    """True or False. A reply often repeats the expression before it gives its value."""
    text = _plain(reply)
    announced = re.findall(rf"{_ANNOUNCING}[:\s\"']*(true|false)\b", text, re.IGNORECASE)
    leading = re.findall(r"^(true|false)[.,\n]", text, re.IGNORECASE)
    values = announced or leading or re.findall(r"\b(true|false)\b", text, re.IGNORECASE)
    return values[-1].capitalize() if values else None


def chosen_option(reply: str, options: Mapping[str, str]) -> str | None:
    """The letter of the option that a reply picks, by letter or in words. Hedging picks none."""
    text = _plain(reply)
    announced = re.findall(rf"{_ANNOUNCING}[:\s]*(.+)", text)
    sentences = re.split(r"(?<=[a-z][.!?])\s+|\n+", text)
    # In a list of all the options, neither the first line nor the last is a choice.
    ends = [each for each in (sentences[-1], sentences[0]) if not _is_listed(each, sentences)]
    for part in [*announced[-1:], text, *ends]:
        if len(picked := _by_letter(part, options) or _by_words(part, options)) == 1:
            return picked.pop()
    return None


def _is_listed(line: str, lines: list[str]) -> bool:
    return bool(re.match(_LETTER, line)) and sum(bool(re.match(_LETTER, x)) for x in lines) > 1


def _by_letter(text: str, options: Mapping[str, str]) -> set[str]:
    return {"".join(found) for found in re.findall(_LETTER, text, re.MULTILINE)} & set(options)


def _by_words(text: str, options: Mapping[str, str]) -> set[str]:
    named = {letter: words for letter, words in options.items() if _has_words(text, words)}
    return {
        letter
        for letter, words in named.items()
        if not any(_has_words(longer, words) for other, longer in named.items() if other != letter)
    }


def _plain(reply: str) -> str:
    return _EMPHASIS.sub("", _MARK.sub("", reply)).strip()


def _has_words(text: str, words: str) -> bool:
    wanted = _normalised(words)
    return bool(wanted) and f" {wanted} " in f" {_normalised(text)} "


def _normalised(text: str) -> str:
    words = re.sub(r"[^\w\s]|_", "", text.lower()).split()
    return " ".join(word for word in words if word not in ("a", "an", "the"))
