"""The docs: as the site's Help, and as text whose links, paths and states must all hold."""

import re
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import pytest

from blr_site.build.manual import MARKDOWN, ROOT, manual_files, target
from blr_site.course.source import every, read
from blr_site.errors import BuildError

PAGES = [read(path, MARKDOWN) for path in [*sorted(ROOT.glob("docs/*.md")), ROOT / "README.md"]]


def built(root, **pages):
    for folder in ("docs", "examples"):
        (root / folder).mkdir()
    (root / "examples" / "a.csv").write_bytes(b"x,y\n")
    for name, text in pages.items():
        (root / "docs" / f"{name}.md").write_text(f"# Title\n\n{text}\n", "utf-8")
    return {name: content.decode() for name, content in manual_files(root).items()}


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("gone.md", "There is no docs/gone.md"),
        ("../examples/b.csv", "There is no examples/b.csv"),
        ("two.md#gone", "two.md has no heading #gone. It has #title, #whats-here."),
        ("#gone", "one.md has no heading #gone"),
        ("building.md#gone", "building.md has no heading #gone"),
    ],
)
def test_a_broken_link_stops_the_build(tmp_path, link, message):
    with pytest.raises(BuildError, match=rf"one\.md:3: {message}"):
        built(tmp_path, one=f"See [this]({link}).", two="## What's here", building="")


def test_each_kind_of_link_has_its_form_on_the_site(tmp_path):
    one = "[A](two.md#b) [B](building.md) [C](../build.py) [D](../examples/a.csv) `#n=2&at=1` `# x`"
    files = built(tmp_path, one=one, two="## B", building="")
    assert set(files) == {"help/one.html", "help/two.html", "help/a.csv"}
    assert (
        '<p><a href="two.html#b">A</a> B (<code>docs/building.md</code> in the source)'
        ' C (<code>build.py</code> in the source) <a href="a.csv" download="">D</a>'
        ' <a href="../index.html#n=2&amp;at=1"><code>#n=2&amp;at=1</code></a> <code># x</code></p>'
    ) in files["help/one.html"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = {""}, []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.ids |= {value for name, value in attrs if name == "id"}
        self.links += [value for name, value in attrs if name in ("href", "src")]


def test_nothing_dangles_on_the_site_and_the_index_leads_to_every_page(site_folder):
    pages = {f"help/{path.name}": Page(path) for path in site_folder.glob("help/*.html")}
    for name, page in pages.items():
        for link in (link for link in page.links if not link.startswith("https:")):
            path, part = urldefrag(urljoin(name, link))
            assert (site_folder / path.partition("?")[0]).is_file(), (name, link)
            assert path not in pages or part in pages[path].ids, (name, link)
    assert set(pages) <= {urljoin("help/", link) for link in pages["help/index.html"].links}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path.name)
def test_every_link_leads_somewhere_in_the_source(page):
    for path, part in filter(None, (target(page, token) for token in every(page.tokens))):
        assert path.exists()
        if part:
            assert part in [token.attrs.get("id") for token in read(path, MARKDOWN).tokens]


def test_every_source_file_that_is_named_exists():
    folders = ("blr_core", "site", "tests", "docs", "examples", ".github", ".ci")
    paths = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*")]
    named = {
        (page.path.name, token.content)
        for page in PAGES
        for token in every(page.tokens)
        if token.type == "code_inline"
        and re.fullmatch(r"[a-z_.]+(/[a-z_.-]+)+\.(py|m?js|css|json|txt|yml)", token.content)
    }
    assert len(named) > 20
    assert not [each for each in named if not any(p.endswith(f"/{each[1]}") for p in paths)]
