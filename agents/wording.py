"""Takes an answer apart: code and prose, sentences, citation marks, and telling words."""

import re
from collections.abc import Callable, Sequence

REMOVED = "[figure removed]"

_INLINE_CODE = r"`[^`\n]{1,200}`"
_BLOCK = re.compile(r"(```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z))", re.DOTALL)
_CODE = re.compile(f"{_BLOCK.pattern}|{_INLINE_CODE}", re.DOTALL)
_ABBREVIATION = r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|vs|e\.g|i\.e|approx)\."
SENTENCE = re.compile(
    r"(?=\S)(?:[#* ]{0,6}\d{1,3}\.(?=\**[ \t]+\S))?"  # a list's number is not a sentence
    rf"(?:{_INLINE_CODE}|{_ABBREVIATION}|[^.!?。\n]|[.!?](?![\s\[]|$))+"
    r"[.!?。]?(?: ?\[\d[\d, ]{0,20}\](?!\())*"
)

_BRACKETS = re.compile(rf"{_INLINE_CODE}| ?((?:\[\d{{1,3}}(?:, ?\d{{1,3}}){{0,9}}\])+)(?!\()")
# After these, brackets are part of the sentence: "the score lies in [0, 1]".
_LEADS_TO_A_VALUE = re.compile(
    r"(?:^|[=:(,-]|\b(?:and|are|as|be|from|gives|in|is|list|of|or|returns|to|was|were))\s*$",
    re.IGNORECASE,
)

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


def without_code(text: str) -> str:
    """As long as the text, so that offsets hold."""
    return _CODE.sub(lambda code: re.sub(".", "`", code[0]), text)


def change_sentences(text: str, change: Callable[[str], str]) -> str:
    """Code blocks, and the space between sentences, stay as they are."""
    return "".join(
        part if index % 2 else SENTENCE.sub(lambda sentence: change(sentence[0]), part)
        for index, part in enumerate(_BLOCK.split(text))
    )


def take_marks(sentence: str, passages: Sequence[str]) -> tuple[str, set[int]]:
    """The sentence without its citation marks, and their numbers. Other brackets are kept."""
    taken: set[int] = set()

    def take(found: re.Match[str]) -> str:
        brackets = found[1]
        if not brackets or any(brackets in passage for passage in passages):
            return found[0]
        numbers = [int(number) for number in re.findall(r"\d+", brackets)]
        before = sentence[max(found.start() - 20, 0) : found.start()]
        is_list = "," in brackets and max(numbers) > len(passages)
        is_index = found[0] == brackets and before[-1:].isalnum() and sentence[found.end() :][1:]
        if 0 in numbers or is_list or is_index or _LEADS_TO_A_VALUE.search(before):
            return found[0]
        taken.update(numbers)
        return ""

    return _BRACKETS.sub(take, sentence), taken
