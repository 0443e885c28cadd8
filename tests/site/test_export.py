"""What `export` writes, and what it refuses."""

import base64
import gzip
import json
import random
import re
from html.parser import HTMLParser
from pathlib import Path

import bokeh
import pytest

import blr_app
from blr_app.errors import InputError
from blr_app.state import State
from blr_site.build.licences import notices
from blr_site.command import main


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.scripts, self.addresses, self.texts = [], [], []
        self.feed(path.read_text("utf-8"))
        self.contents = json.loads(self.scripts[0])

    def handle_starttag(self, tag, attrs):
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        (self.scripts if self.cdata_elem == "script" else self.texts).append(data)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(tmp_path, *arguments, out="out.html"):
    with pytest.raises(SystemExit) as stopped:
        main(["export", *arguments, "--out", out])
    assert not (tmp_path / out).exists()
    return stopped.value.code


def test_the_file_holds_the_sites_assets_its_table_and_the_licences(site_folder, tmp_path):
    table = b"</script>,y\n1,2\n2,3\n3,5\n"
    (tmp_path / "_site").mkdir()
    (tmp_path / "_site" / "t.csv").write_bytes(table)
    main(["export", "data=./t.csv&inputs=</script>", "--out", "new/out.html"])
    page = Page(tmp_path / "new" / "out.html")
    assert (tmp_path / "new" / "out.html").stat().st_size <= 20e6
    assert len(page.scripts) == 2
    assert State.parse(page.contents["state"]).inputs == ("</script>",)
    assert gzip.decompress(base64.b64decode(page.contents["table"]["bytes"])) == table
    packed = {base64.b64decode(text) for text in page.contents["assets"].values()}
    assert packed == {path.read_bytes() for path in site_folder.glob("assets/*")}
    assert all(address.startswith("data:") for address in page.addresses)
    words = " ".join("".join(page.texts).split())
    assert all(" ".join(notice.text.split()) in words for notice in notices())


@pytest.mark.parametrize(
    ("link", "state"),
    [
        ("https://example.org/blr/?from=mail#n=3&prior_sd=2", "n=3&prior_sd=2"),
        ("embed.html#n=3", "n=3"),
        ("https://example.org/blr/", ""),
        ("embed.html?theme=dark#n=2&amp;views=data&amp;v=1", "n=2&views=data&v=1"),
    ],
)
def test_a_whole_link_gives_its_state(link, state, tmp_path):
    main(["export", link, "--out", "out.html"])
    assert State.parse(Page(tmp_path / "out.html").contents["state"]) == State.parse(state)
    assert Page(tmp_path / "out.html").contents["theme"] == ("dark" if "dark" in link else "")


@pytest.mark.parametrize("state", ["prior_sd=-1", "prior_ds=1", "x=1,2&y=1", "data=../t.csv"])
def test_a_bad_state_is_refused_in_the_apps_words(state, tmp_path):
    with pytest.raises(InputError) as error:
        State.parse(state)
    assert refusal(tmp_path, state) == f"blr-explorer: {error.value}"


def test_what_could_not_open_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    assert "height" in refusal(tmp_path, "data=t.csv&target=height")
    assert '"absent.csv", which is not in' in refusal(tmp_path, "data=absent.csv")
    assert "does not hold its rows" in refusal(tmp_path, "file=t.csv:0123456789abcdef")
    assert "End --out with .html" in refusal(tmp_path, out="figure.csv")


def test_a_table_that_would_pass_the_limit_is_refused(tmp_path):
    draw = random.Random(1).random
    rows = (f"{draw()},{draw()}\n" for _ in range(250_000))
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(rows))
    assert "holds at most 20 MB" in refusal(tmp_path, "data=t.csv")


def test_the_notices_name_each_library_in_bokehjs_and_each_data_file():
    words = "\n".join(notice.text for notice in notices())
    script = (Path(bokeh.__file__).parent / "server/static/js/bokeh.js").read_text("utf-8")
    folders = set(re.findall(r"^/\* ((?:@[\w-]+/)?[\w-]+)/\S+ \*/ function", script, re.MULTILINE))
    libraries = folders - {"client", "core", "document", "embed", "models", "protocol", "styles"}
    tables = {path.name for path in Path(blr_app.__file__).parent.glob("data/files/*.csv")}
    assert {"flatbush", "sprintf-js", "penguins.csv"} <= libraries | tables
    assert [name for name in libraries | tables if name not in words] == []
