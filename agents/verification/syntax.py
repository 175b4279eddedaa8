"""Parses the code in an answer. It is never run."""

import ast
import json
import re
import textwrap
import tomllib
from importlib import import_module

import yaml
from tree_sitter import Language, Parser

LONGEST = 100_000  # characters in a block; no model writes as much in one reply

_BLOCK = re.compile(r"^[ \t]*(```|~~~) ?([\w#+]*)[^\n]*\n(.*?)(?:^[ \t]*(\1)|\Z)", re.M | re.S)
_ALIASES = {
    alias: names.split()[0]
    for names in (
        "python py python3",
        "yaml yml",
        "javascript js jsx mjs node",
        "typescript ts",
        "go golang",
        "rust rs",
        "cpp c++",
        "c_sharp csharp cs c#",
    )
    for alias in names.split()
}
_GRAMMARS = {
    **dict.fromkeys(["javascript", "java", "go", "rust", "c", "cpp", "c_sharp"], "language"),
    "typescript": "language_typescript",
}
_LOOKS_LIKE_PYTHON = re.compile(r"\s*(?:def \w+\(|from [\w.]+ import |import [\w.]+\n)")
# A session at a prompt, a notebook's magic, or an excerpt with parts left out is not a program.
_EXCERPT = {
    "python": re.compile(r"^\s*(?:>>>|[!%$]|pip )", re.MULTILINE),
    "json": re.compile(r"\.\.\.|…|^\s*//|\s//\s|\}\n\{", re.MULTILINE),
}
_ELISION = re.compile(r"\.\.\.(?![\w(\[{])(?! \w)|…|\{\{ ?[.\w]+ ?\}\}")


def syntax_error(answer: str) -> str:
    """The first in any fenced block, in words that its author can act on."""
    for _, tag, code, closing in _BLOCK.findall(answer):
        language = _ALIASES.get(tag.lower(), tag.lower())
        language = language or ("python" if _LOOKS_LIKE_PYTHON.match(code) else "")
        if not closing or len(code) > LONGEST or _EXCERPT.get(language, _ELISION).search(code):
            continue
        code = textwrap.dedent(code)
        if error := _parse(language, code):
            number, problem = error
            line = [*code.split("\n")[max(number - 1, 0) :], ""][0].strip()[:120]
            return (
                f"The {tag or language} code does not parse at line {number}, `{line}`: {problem}."
            )
    return ""


def _parse(language: str, code: str) -> tuple[int, str] | None:
    try:
        match language:
            case "python":
                ast.parse(code)
            case "json":
                json.loads(code)
            case "toml":
                tomllib.loads(code)
            case "yaml":
                list(yaml.parse(code, yaml.SafeLoader))
            case _ if language in _GRAMMARS:
                return _parse_with_grammar(language, code)
    except (SyntaxError, json.JSONDecodeError) as error:
        return error.lineno or 1, error.msg
    except yaml.MarkedYAMLError as error:
        return error.problem_mark.line + 1 if error.problem_mark else 1, str(error.problem)
    except (ValueError, yaml.YAMLError) as error:
        line = re.search(r"at line (\d+)", str(error))
        return int(line[1]) if line else 1, str(error)
    except (RecursionError, MemoryError):  # how Python's parser reports it
        return 1, "it is nested too deeply"
    return None


def _parse_with_grammar(language: str, code: str) -> tuple[int, str] | None:
    grammar = getattr(import_module(f"tree_sitter_{language}"), _GRAMMARS[language])
    node = Parser(Language(grammar())).parse(code.encode(errors="replace")).root_node
    if not node.has_error:
        return None
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    return (
        node.start_point.row + 1,
        f"`{node.type}` is missing" if node.is_missing else "invalid syntax",
    )
