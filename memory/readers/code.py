"""Source code, logs and data files, which have no title and whose indentation matters."""

import json
import re

from memory.readers.decoding import decode
from memory.readers.draft import Draft
from memory.readers.reading import Source

# Many programs write every letter beyond ASCII like this, where no search would find it.
_JSON_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


def read(source: Source, draft: Draft) -> None:
    text = decode(source.content)
    if source.name.lower().endswith(("json", "jsonl")):
        text = _JSON_ESCAPES.sub(_unescaped, text)
    draft.text(text, is_code=True)


def _unescaped(match: re.Match[str]) -> str:
    return str(json.loads(f'"{match[0]}"')) if "u" in match[0] else match[0]
