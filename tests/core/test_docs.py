import doctest
import re
from pathlib import Path

import pytest

import blr_core as blr

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {path.name: path.read_text("utf-8") for path in [*DOCS.glob("*.md"), DOCS / "../README.md"]}


@pytest.mark.parametrize("page", sorted(name for name in PAGES if "```pycon" in PAGES[name]))
def test_the_examples_print_what_the_page_says(page):
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGES[page], re.S))
    test = doctest.DocTestParser().get_doctest(examples, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert results.attempted and not results.failed


def test_the_reference_names_everything_public():
    page = "\n".join(PAGES.values())
    assert [name for name in blr.__all__ if not re.search(rf"`{name}\b", page)] == []
