"""Every state that the docs give opens, and its page says what the docs quote from it."""

import re
from html import unescape

import pytest

from blr_site.build.manual import ROOT
from tests.app.driver import Driver

TEXT = "\n".join(path.read_text("utf-8") for path in sorted(ROOT.glob("docs/*.md")))
# After the # of a link, in an attribute or an argument, or after the export command.
STATES = re.findall(r"""(?:#|state ?= ?"|export ")(\w+=[^\s"`…]*)["`]""", TEXT)
QUOTED = re.findall(r"`#(\w+=\S*)`[^`]*?:\n\n((?:> .*\n)+)", TEXT)


def words(state):
    figure = Driver(state)
    figure.finish()
    return " ".join(unescape(re.sub(r"<[^>]*>", "", figure.html())).split())


def test_examples_were_found():
    assert len(STATES) > 25 and len(QUOTED) > 3


@pytest.mark.parametrize("state", sorted({s for s in STATES if not s.startswith("data=")}))
def test_a_state_opens_on_a_fit(state):
    assert Driver(state.replace("&amp;", "&")).results()["mean"]


@pytest.mark.parametrize(("state", "quote"), QUOTED, ids=[state for state, _ in QUOTED])
def test_the_page_says_what_is_quoted(state, quote):
    assert " ".join(re.sub(r"(?m)^> ", "", quote).split()) in words(state)
