"""Ways around WordprocessingML, most of which python-docx does not model."""

from collections.abc import Iterable, Iterator

from lxml import etree

Element = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A fallback repeats a text box for older programs, and `rt` is the reading over a Japanese word.
_UNSEEN = [f"{W}del", f"{W}moveFrom", f"{W}rt", "{*}Fallback"]


def parse(xml: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_blank_text=True)
    root = etree.fromstring(xml, parser)
    etree.strip_elements(root, *_UNSEEN)
    return root


def nearest(parent: Element, *names: str) -> Iterator[Element]:
    """The descendants with these names, through any wrappers, but not those inside each other."""
    for child in parent:
        if child.tag in names or str(child.tag).removeprefix(W) in names:
            yield child
        elif len(child):
            yield from nearest(child, *names)


def value(element: Element, path: str) -> str | None:
    """The value of a property: "" if it is only present, and None if it is absent."""
    found = element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(f"{W}val", "")


def index(parts: Iterable[Element], tag: str, key: str) -> dict[str, Element]:
    return {each.get(W + key, ""): each for part in parts for each in part.findall(W + tag)}
