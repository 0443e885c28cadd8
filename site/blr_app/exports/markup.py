"""The app's own HTML as a tree, so that an export can reuse what a view says."""

from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

_VOID = {"br", "hr", "img", "input", "link", "meta", "wbr"}


def tree(html: str) -> Element:
    """Return the elements under one root. The templates close every element that can be closed."""
    parser = _Parser()
    parser.feed(f"<div>{html}</div>")
    return parser.builder.close()


def words(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attrs})
        if tag in _VOID:
            self.builder.end(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _VOID:
            self.builder.end(tag)

    def handle_data(self, data: str) -> None:
        self.builder.data(data)
