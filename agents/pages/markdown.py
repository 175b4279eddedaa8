"""A model's Markdown as HTML that can do nothing but be read."""

import re
from collections.abc import Sequence

import nh3
from django.utils.html import format_html
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from agents.wording import REMOVED
from projects.events import TracedFigure

_MARK = re.compile(r"\[(\d{1,3})\](?!\()")
# Private-use characters carry a figure's number through the parser and the cleaner, as text.
_OPEN, _CLOSE = "\ue000", "\ue001"
_FIGURE = re.compile(rf"<[^>]*>|{_OPEN}(\d{{0,6}}){_CLOSE}")
_WHY_REMOVED = "The draft had a figure here that could not be traced to a source."


def _citation(state: StateInline, silent: bool) -> bool:
    links: Sequence[str] = state.env["citations"]
    mark = _MARK.match(state.src, state.pos)
    if not mark or not 1 <= int(mark[1]) <= len(links) or state.src[: state.pos][-1:].isalnum():
        return False
    if not silent:
        link = links[int(mark[1]) - 1]
        state.push("link_open", "a", 1).attrs = {
            "class": "cite",
            "href": link,
            "hx-get": link,
            "aria-label": f"Source {mark[1]}",
        }
        state.push("text", "", 0).content = mark[1]
        state.push("link_close", "a", -1)
    state.pos = mark.end()
    return True


# No images: a poisoned document could have a model put private text into an image's address.
_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"]).disable("image")
_markdown.inline.ruler.before("link", "citation", _citation)

_cleaner = nh3.Cleaner(
    tags={*nh3.ALLOWED_TAGS} - {"img", "area", "map"},
    attributes={"a": {"href", "class", "hx-get", "aria-label"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


def render_markdown(
    text: str, citations: Sequence[str] = (), figures: Sequence[TracedFigure] = ()
) -> str:
    """`citations` are the addresses that [1], [2] and so on lead to."""
    text, pieces, position = text.replace(_OPEN, "\ufffd"), [], 0
    for number, figure in enumerate(figures):
        if figure.start >= position and text[figure.start : figure.end] == figure.text:
            pieces += [text[position : figure.start], f"{_OPEN}{number}{_CLOSE}"]
            position = figure.end
    text = ("".join(pieces) + text[position:]).replace(REMOVED, _OPEN + _CLOSE)

    def show(found: re.Match[str]) -> str:
        if found[1] is None:  # a tag, within which nothing may be put
            return found[0]
        if not found[1]:
            return _figure("figure removed", _WHY_REMOVED, "figure removed")
        figure = figures[int(found[1])] if int(found[1]) < len(figures) else None  # &#xe000;
        return _figure(figure.text, figure.source, "figure") if figure else ""

    return _FIGURE.sub(show, _cleaner.clean(_markdown.render(text, {"citations": citations})))


def _figure(text: str, source: str, classes: str) -> str:
    return format_html(
        '<span class="{}" tabindex="0" data-source="{why}" aria-description="{why}">{}</span>',
        classes,
        text,
        why=source,
    )
