"""Finds names in text with no model, and says which spellings are one name."""

import re


def key(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold()))
