"""Bytes to text, for every textual format."""

import re

import chardet

from projects.errors import Refusal

_TERMINAL_CODES = rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B(?=\x1b\[m))"
_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254
    cp1255 cp1256 cp1257 cp932 euc-jp iso2022-jp gb18030 big5 cp949 koi8-r
    iso-8859-2 iso-8859-7
"""
# A table has few letters to go by, and "£3.50" fits Polish, as "Ł3.50", about as well.
_PRIOR: dict[str | None, float] = {
    "Windows-1250": -0.01,
    "Windows-1257": -0.01,
    "ISO-8859-2": -0.01,
}


def decode(content: bytes) -> str:
    content = re.sub(_TERMINAL_CODES, b"", content)  # a log's colours are not text
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS.split(),
    )
    found = max(guesses, key=lambda guess: guess["confidence"] + _PRIOR.get(guess["encoding"], 0))
    if not found["encoding"]:
        raise Refusal("This file is not text. If it was renamed, give it back its own extension.")
    text = content.decode(found["encoding"], "replace")
    return re.sub(r"\r\r\n|\r\n|[\r\f\v]", "\n", text).replace("\0", "").removeprefix("\ufeff")
