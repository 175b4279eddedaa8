"""Web pages: the main text and its tables. Nothing that a page refers to is fetched."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from memory.readers import limits
from memory.readers.decoding import decode
from memory.readers.draft import Draft
from memory.readers.reading import Source
from memory.readers.tables.cells import Row, spans_rows
from projects.errors import Refusal, TooLarge

# Tests on one element, since libxml2 takes quadratic time over a union of paths.
_UNSEEN = """
    contains(' title script style template noscript svg iframe select rt del ',
        concat(' ', name(), ' '))
    or @hidden and not(@role='tabpanel') or self::a and (@aria-hidden='true' or @class='headerlink')
    or contains(translate(@style, ' ', ''), 'display:none') and not(self::body)
"""
_AROUND_THE_TEXT = """
    self::nav or self::dialog or @role='navigation' or @role='banner' or @role='contentinfo'
    or @role='search' or @role='dialog' or (self::footer or self::aside) and not(ancestor::article
    or ancestor::main or ancestor::section or ancestor::blockquote or ancestor::*[@role='main'])
"""
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LINES = {"li", "dt", "dd", "tr", "br", "summary"}
_PARAGRAPHS = re.compile(
    "p|div|ul|ol|dl|hr|blockquote|section|article|header|footer|main|aside|address|figure"
    "|figcaption|table|caption|td|th|form|fieldset|details|center|pre|h[1-6]"
)


def read(source: Source, draft: Draft) -> None:
    page = parse(decode(source.content))
    title = page.findtext("head/title") or ""
    _drop(page, _UNSEEN)
    _drop(page, _AROUND_THE_TEXT)
    mains = page.xpath("(//main | //*[@role='main'])[normalize-space()]")
    main = mains[0] if len(mains) == 1 else page
    first = main.find(".//h1")
    heading = "" if first is None else _text(first)
    # A page's own title tends to add the name of the site to its heading.
    draft.title = draft.title or (heading if heading and heading in title else title)
    before = len(draft.parts)
    _add_element(main, draft)
    if len(draft.parts) == before and b"<script" in source.content.lower():
        raise Refusal("This page has no text until its scripts run. Print it to PDF instead.")


def add_markup(markup: str, draft: Draft) -> None:
    """For HTML that has no site around it."""
    page = parse(markup)
    _drop(page, _UNSEEN)
    _add_element(page, draft)


def parse(markup: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers read on after a stray closing tag, and libxml2 does not.
    markup = re.sub(r"</(?:html|body)\s*>", "", markup, flags=re.IGNORECASE)
    page = etree.fromstring(f"{markup}<p>".encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise TooLarge("This page nests its elements more than 2,048 deep.")
    return page


def _drop(page: HtmlElement, test: str) -> None:
    for element in page.xpath(f"/descendant::*[{test}]"):
        element.clear(keep_tail=True)  # removing each would copy the text around it each time


def _add_element(root: HtmlElement, draft: Draft) -> None:
    pending: list[str] = []

    def end_paragraph() -> None:
        lines = (" ".join(line.split()) for line in "".join(pending).split("\n"))
        draft.text("\n".join(line for line in lines if line not in ("", "-")))
        pending.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = str(element.tag)
        if _PARAGRAPHS.fullmatch(tag) and not (pending and _is_only_marker(pending)):
            end_paragraph()
        if event == "end":
            tail = element.tail if element is not root else ""
            pending.append("\n" * (tag in _LINES) + (tail or "").replace("\n", " "))
        elif _add_whole(element, draft):
            walk.skip_subtree()
        else:
            pending.append(_marker(element) + (element.text or "").replace("\n", " "))
    end_paragraph()


def _is_only_marker(pending: list[str]) -> bool:
    return len(pending) < 4 and bool(re.fullmatch(r"\s*(?:-|\d+\.)\s*", "".join(pending)))


def _marker(element: HtmlElement) -> str:
    parent = element.getparent()
    if element.tag == "li" and parent is not None and parent.tag == "ol":
        start = element.get("value") or parent.get("start", "")
        number = int(start) if start.isdecimal() and len(start) < 10 else 1
        parent.set("start", str(number + 1))
        return f"\n{number}. "
    if element.tag == "sup" and (element.text or "").lstrip("-−–").isdecimal():
        return "^"  # or 10<sup>3</sup> would be 103
    return "\n- " if element.tag == "li" else ""


def _add_whole(element: HtmlElement, draft: Draft) -> bool:
    if element.tag in _HEADINGS and element.find(".//p") is None:
        draft.heading(_text(element), _HEADINGS[str(element.tag)])
    elif element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.tail = f"\n{line_break.tail or ''}"
        draft.text(element.text_content(), is_code=True)
    elif element.tag == "table" and _holds_data(element):
        rows = [row for row in element.iter("tr") if _text(row)]
        marked = next((n for n, row in enumerate(rows) if row.find("td") is not None), 0)
        caption = " ".join(map(_text, element.findall("caption")))
        draft.table(_cells(rows), caption, header_rows=marked)
    else:
        return False
    return True


def _holds_data(table: HtmlElement) -> bool:
    """Older pages and most e-mails use tables for layout."""
    if (
        table.get("role") == "presentation"
        or next(table.iterdescendants("table"), None) is not None
    ):
        return False
    is_layout = table.xpath("not(.//th) and (.//h1 | .//h2 | .//h3 | .//pre | .//td[p[3]])")
    return not is_layout and bool(table.xpath("count(.//tr) > 1 and .//tr[*[2]]"))


def _cells(rows: list[HtmlElement]) -> Iterator[Row]:
    merged: dict[int, tuple[int, str]] = {}  # by column: the row that ends a span, and its text
    for number, element in enumerate(rows):
        row: Row = []
        for cell in [*element.iter("td", "th"), None]:
            while (span := merged.get(len(row))) and number < span[0]:
                row.append(span[1])
            if cell is not None:
                text, end = _text(cell), number + _span(cell, "rowspan")
                for each in [text, *[""] * (_span(cell, "colspan") - 1)]:
                    merged[len(row)] = (end, each if spans_rows(each) else "")
                    row.append(each)
                limits.check_cells(len(row))
        yield row


def _span(cell: HtmlElement, name: str) -> int:
    return max(1, int(match[0])) if (match := re.match(r"\d{1,3}", cell.get(name, ""))) else 1


def _text(root: HtmlElement) -> str:
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = str(element.tag)
        pieces.append(" " * bool(tag in _LINES or _PARAGRAPHS.fullmatch(tag)))
        if event == "start":
            pieces += [_marker(element) if tag == "sup" else "", element.text or ""]
        elif element is not root:
            pieces.append(element.tail or "")
    return " ".join("".join(pieces).replace("\u200b", "").split())
