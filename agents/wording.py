"""Takes an answer apart: code and prose, sentences, citation marks, and telling words."""

import re
from collections.abc import Callable

# Not the start of a link. Joined to a word, as in row[1], it must also end the sentence.
MARKER = re.compile(
    r"(?:[ ]|(?<!\w)|(?=(?:\[[\d, ]{1,20}\]){1,9}[.!?]*$))\[(\d{1,3}(?:, ?\d{1,3})*)\](?!\()"
)
SENTENCE = re.compile(r"\S(?:[^.!?。\n]|[.!?](?![\s\[]|$))*[.!?。]?(?: ?\[\d[\d, ]*\](?!\())*")

_CODE = re.compile(r"(```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]+`)", re.DOTALL)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{3,}")  # CJK has no spaces to go by
_FILLER_WORDS = (
    "according also and answer are based been but can did document does for from had has have her "
    "his how information into its mentions not passage provided says source sources states that "
    "the their there these they this was were what when where which who why will with would you"
)
_FILLER = frozenset(_FILLER_WORDS.split())


def stem(word: str) -> str:
    """Five letters, so that "delivered" and "delivery" meet. Empty for a word that says little."""
    word = word.casefold()
    return "" if word in _FILLER or not _WORD.fullmatch(word) else word.removesuffix("s")[:5]


def stems(text: str) -> set[str]:
    return set(map(stem, _WORD.findall(text))) - {""}


def prose_of(text: str) -> str:
    return " ".join(_CODE.split(text)[::2])


def change_prose(text: str, change: Callable[[str], str]) -> str:
    parts = _CODE.split(text)
    return "".join(part if index % 2 else change(part) for index, part in enumerate(parts))


def without_markers(text: str) -> str:
    return change_prose(text, lambda prose: MARKER.sub("", prose))
