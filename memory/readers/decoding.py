"""Bytes to text, for every textual format."""

import re

import chardet

from projects.errors import Refusal

_TERMINAL_CODES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B(?=\x1b\[m))"
# A table has too few letters to go by: "£3.50" fits Polish, as "Ł3.50", just as well.
_HEAD_START: dict[str | None, float] = {"Windows-1252": 0.01}


def decode(content: bytes) -> str:
    content = re.sub(_TERMINAL_CODES.encode(), b"", content)  # or a coloured log looks binary
    text = re.sub(_TERMINAL_CODES, "", content.decode(_encoding(content), "replace"))  # in UTF-16
    return re.sub(r"\r\r\n|\r\n|[\r\f\v]", "\n", text).replace("\0", "").removeprefix("\ufeff")


def _encoding(content: bytes) -> str:
    # For one bad byte, chardet rules out UTF-8, and every other accent would be garbled.
    text = content.decode("utf-8", "replace")
    if len(content) - len(text) > 10 * text.count("\ufffd"):
        return "utf-8"
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        exclude_encodings=["hz", "utf-7"],  # they read ASCII such as "~{ab~}" as something else
    )
    best = max(
        guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"], 0)
    )
    if not best["encoding"]:
        raise Refusal("This file is not text. If it was renamed, give it back its own extension.")
    return best["encoding"]
