"""Word does not store the "4.2" before a clause. It counts, and so must a reader."""

from collections import defaultdict

from memory.readers.word.markup import Element, W, index, value

_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


class Numbering:
    def __init__(self, parts: list[Element]) -> None:
        self._lists = index(parts, "num", "numId")
        self._schemes = index(parts, "abstractNum", "abstractNumId")
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)  # by scheme, then by depth

    def label(self, paragraph_and_styles: list[Element]) -> str:
        """Counts the paragraph, and returns what stands before it."""
        list_id, depth = (
            next(filter(None, (value(each, path) for each in paragraph_and_styles)), "0")
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        if (numbered := self._lists.get(list_id)) is None:
            return ""
        scheme = value(numbered, "abstractNumId") or ""
        levels = self._schemes.get(scheme, numbered).findall(f"{W}lvl")
        if (level := int(depth)) >= len(levels) or value(levels[level], "numFmt") == "bullet":
            return "- "

        counts = self._counts[scheme]
        for restart in numbered.findall(f"{W}lvlOverride"):
            if start := value(restart, "startOverride"):
                counts[int(restart.get(f"{W}ilvl", 0))] = int(start) - 1
            numbered.remove(restart)  # it applies once
        starts = [int(value(each, "start") or 1) for each in levels]
        counts[level] = counts.get(level, starts[level] - 1) + 1
        for deeper in range(level + 1, len(levels)):
            counts.pop(deeper, None)

        label = value(levels[level], "lvlText") or ""
        for n, each in enumerate(levels[: level + 1]):
            numeral = _numeral(counts.setdefault(n, starts[n]), value(each, "numFmt") or "")
            label = label.replace(f"%{n + 1}", numeral)
        return f"{label} ".lstrip()


def _numeral(number: int, style: str) -> str:
    text = "" if style == "none" else str(number)
    if style.endswith("Letter") and 0 < number < 200:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 40:
        text = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    return text.upper() if style.startswith("upper") else text
