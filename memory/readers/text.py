"""Plain text."""

from memory.readers.decoding import decode
from memory.readers.draft import LONGEST_HEADING, Draft
from memory.readers.reading import Source

_WRAPPING_WIDTHS = range(40, 133)


def read(source: Source, draft: Draft) -> None:
    text = decode(source.content).strip("\n")
    first, _, rest = text.partition("\n")
    if rest.strip() and _stands_alone(first.strip(), rest.partition("\n")[0].strip()):
        draft.heading(first)
        text = rest
    draft.text(text)


def _stands_alone(line: str, following: str) -> bool:
    if len(line) > LONGEST_HEADING or not any(map(str.isalnum, line)):
        return False
    if not any(map(str.isalnum, following)) or len(following) > _WRAPPING_WIDTHS.stop:
        return True
    is_full = len(line) in _WRAPPING_WIDTHS and len(following) < len(line) + 20
    return not (is_full or following[0].islower() or line.endswith(","))
