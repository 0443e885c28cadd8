"""docs/links.md lists the keys and scenarios as declared. Run this module to rewrite its tables."""

import re
from pathlib import Path

from blr_app.data.scenarios import SCENARIOS
from blr_app.state import KEYS
from blr_app.state.kinds import write

PAGE = Path(__file__).parents[2] / "docs" / "links.md"


def table(*rows):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "| --- " * len(rows[0]) + "|", *body])


def current(text):
    def default(key):
        return "" if key.default in (None, ()) else f"`{write(key.default)}`"

    tables = {
        "keys": table(
            ("Key", "Meaning", "Value", "Default"),
            *((f"`{name}`", key.help, key.kind.wants, default(key)) for name, key in KEYS.items()),
        ),
        "scenarios": table(
            ("Scenario", "Shows", "Credit"),
            *((f"`{name}`", each.story, each.credit) for name, each in SCENARIOS.items()),
        ),
    }
    return re.sub(
        r"<!-- (\w+) -->.*?<!-- /\1 -->",
        lambda found: f"<!-- {found[1]} -->\n{tables[found[1]]}\n<!-- /{found[1]} -->",
        text,
        flags=re.DOTALL,
    )


def test_the_reference_is_current():
    text = PAGE.read_text("utf-8")
    assert "| `prior_sd` |" in text
    assert text == current(text), "Run: python -m tests.app.test_reference"


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text("utf-8")), "utf-8")
