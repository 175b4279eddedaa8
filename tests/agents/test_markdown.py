import re

from hypothesis import given
from hypothesis import strategies as st

from agents.pages.markdown import render_markdown
from projects.events import TracedFigure

PIECES = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    '<a hx-get="/x" class="cite">',
    "![leak](https://example.org/a.png)",
    "[go](javascript:alert(1))",
    '[go](/x "a\\" hx-get=\\"/x")',
    "[1]",
    "`",
    "```",
    "\n",
    "| a |\n|---|\n",
    "**",
    "[",
]


def test_markdown_is_formatted_and_only_real_citations_become_links():
    html = render_markdown("**340** tents [1], row[1], `[1]` and [2].", ["/source/1/"])
    assert "<strong>340</strong>" in html
    assert html.count('href="/source/1/"') == 1
    assert "[2]" in html


@given(st.lists(st.sampled_from(PIECES)))
def test_nothing_a_model_writes_can_run_or_load(pieces):
    for tag in re.findall(r"<[^>]*>", render_markdown("".join(pieces), ["/source/1/"])):
        assert not re.search(r'script|<img|onerror=|hx-get="/x', tag.partition('href="')[0])
        assert 'href="javascript' not in tag
        assert 'hx-get="/x' not in tag


def test_a_figures_source_stays_text_and_its_markup_cannot_be_forged():
    figure = TracedFigure(start=2, end=5, text="340", origin="passage", source='"><script>')
    html = render_markdown("**340** \ue0000\ue001 &#xe000;7&#xe001;", figures=[figure])
    assert html.count('class="figure"') == 1
    assert "<script>" not in html
