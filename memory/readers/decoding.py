"""Bytes to text, for every textual format."""

import re
from collections import defaultdict

import chardet

from projects.errors import Refusal

_TERMINAL_CODES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B(?=\x1b\[m))"
# A table has too few letters to go by: "£3.50" fits Polish, as "Ł3.50", just as well.
_HEAD_START = defaultdict[str | None, float](float, {"Windows-1252": 0.01})


def decode(content: bytes) -> str:
    content = re.sub(_TERMINAL_CODES.encode(), b"", content)  # or a coloured log looks binary
    # The two that are left out would read plain ASCII, such as "~{ab~}", as something else.
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        exclude_encodings=["hz", "utf-7"],
    )
    encoding = max(guesses, key=lambda it: it["confidence"] + _HEAD_START[it["encoding"]])[
        "encoding"
    ]
    if not encoding:
        raise Refusal("This file is not text. If it was renamed, give it back its own extension.")
    text = re.sub(_TERMINAL_CODES, "", content.decode(encoding, "replace"))  # those in UTF-16
    return re.sub(r"\r+\n|[\r\f\v]", "\n", text).replace("\0", "")
