"""Bytes to text, for every textual format."""

import re

import chardet

from projects.errors import Refusal

_TERMINAL_CODES = rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B(?=\x1b\[m))"
# Data has few letters to go by, so each further code page is another way to misread it.
# With Windows-1250, "£3.50" in a table often comes out as "Ł3.50".
DATA_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32
    cp1251 cp1252 cp1254 cp932 euc-jp iso2022-jp gb18030 cp949
"""
_PROSE_ENCODINGS = f"""{DATA_ENCODINGS}
    cp1250 cp1253 cp1255 cp1256 cp1257 big5 koi8-r iso-8859-2 iso-8859-7
"""


def decode(content: bytes, encodings: str = _PROSE_ENCODINGS) -> str:
    content = re.sub(_TERMINAL_CODES, b"", content)  # a log's colours are not text
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=encodings.split())
    if not found["encoding"]:
        raise Refusal("This file is not text. If it was renamed, give it back its own extension.")
    text = content.decode(found["encoding"], "replace")
    return re.sub(r"\r\r\n|\r\n|[\r\f\v]", "\n", text).replace("\0", "").removeprefix("\ufeff")
