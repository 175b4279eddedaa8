"""Plain text, and the decoding that every textual format shares."""

import re

import chardet

from memory.readers.reading import Part, Reading, Source
from projects.errors import Refusal

LONGEST_TITLE = 300
_WRAPPING_WIDTHS = range(40, 133)
_TERMINAL_CODES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B(?=\x1b))")


def read(source: Source) -> Reading:
    text = decode(source.content).strip("\n")
    first, _, rest = text.partition("\n")
    if rest.strip() and _stands_alone(first.strip(), rest.partition("\n")[0].strip()):
        return Reading(first.strip(), [Part(first, is_heading=True), Part(rest)])
    return Reading(parts=[Part(text)])


def decode(content: bytes) -> str:
    # The two that are left out would read plain ASCII, such as "~{ab~}", as something else.
    encoding = chardet.detect(
        content, max_bytes=len(content), prefer_superset=True, exclude_encodings=["hz", "utf-7"]
    )["encoding"]
    text = content.decode(encoding, "replace") if encoding else ""
    if not text or "\0" in text:
        raise Refusal("This file is not text. If it was renamed, give it back its own extension.")
    return "\n".join(_TERMINAL_CODES.sub("", text).splitlines())


def _stands_alone(line: str, following: str) -> bool:
    if len(line) > LONGEST_TITLE or not any(map(str.isalnum, line)):
        return False
    if not following or len(following) > _WRAPPING_WIDTHS.stop:
        return True
    is_full = len(line) in _WRAPPING_WIDTHS and len(following) < len(line) + 20
    return not (is_full or following[0].islower() or line.endswith(","))
