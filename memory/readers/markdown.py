"""Markdown. Its prose and code stay as written, and its headings and tables are understood."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory.readers import html
from memory.readers.decoding import decode
from memory.readers.draft import Draft
from memory.readers.reading import Source

_FRONT_MATTER = re.compile(r"---\n(\w[\w -]*:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_TITLE = re.compile(r"""^title: *["']?(.*?)["']?$""", re.MULTILINE)

_blocks = MarkdownIt().enable("table").disable("inline")
_markup = MarkdownIt(options_update={"html": False}).enable("table")  # "List<String>" is text


def read(source: Source, draft: Draft) -> None:
    text = decode(source.content)
    if matter := _FRONT_MATTER.match(text):
        draft.title = draft.title or "".join(_TITLE.findall(matter[1])[:1])
        draft.text(matter[1])
        text = text[matter.end() :]
    lines, done = text.split("\n"), 0
    for token in _blocks.parse(text):
        if token.map and token.map[0] >= done and _has_structure(token):
            start, end = token.map
            draft.text("\n".join(lines[done:start]))
            block = "\n".join(line.strip() for line in lines[start:end])
            is_html = token.type == "html_block"
            html.add_markup(block if is_html else _markup.render(block.replace("<br>", " ")), draft)
            done = end
    draft.text("\n".join(lines[done:]))


def _has_structure(token: Token) -> bool:
    if token.type == "html_block":
        return bool(re.match(r"\s*<(?:table.*</table>|h[1-6])", token.content, re.DOTALL))
    return token.type in ("heading_open", "table_open")
