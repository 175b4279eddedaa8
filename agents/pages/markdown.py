"""A model's Markdown as HTML that can do nothing but be read."""

import re
from collections.abc import Sequence

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

_MARK = re.compile(r"\[(\d{1,3})\](?!\()")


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


def render_markdown(text: str, citations: Sequence[str] = ()) -> str:
    """`citations` are the addresses that [1], [2] and so on lead to."""
    return _cleaner.clean(_markdown.render(text, {"citations": citations}))
