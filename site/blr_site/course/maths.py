"""Formulas become MathML when the site is built, so that a reader downloads no typesetter."""

import json
import re
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from markdown_it.token import Token

from blr_site.build import tools
from blr_site.course.source import Source, every

KINDS = {"math_inline": False, "math_inline_double": True, "math_block": True}
"""Each kind of token that holds TeX, and whether it stands on a line of its own."""


def typeset(sources: Sequence[Source]) -> None:
    """Turn each formula's token into finished markup, with one run of Temml for them all."""
    found = [(s, token) for s in sources for token in every(s.tokens) if token.type in KINDS]
    if not found:
        return  # So a course with no formulas needs no Node.
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch, "formulas.json")
        job.write_text(json.dumps([(token.content, KINDS[token.type]) for _, token in found]))
        script = tools.HERE / "node" / "maths.mjs"
        output = tools.run("typeset the formulas", tools.node(), script, tools.node_modules(), job)
    for (source, token), result in zip(found, json.loads(output), strict=True):
        if "error" in result:
            reason = " ".join(result["error"].replace("\u0332", "").split())
            raise source.mistake(token, f"This formula cannot be read. {reason}")
        mathml = result["mathml"]
        token.content = f'<span class="display">{mathml}</span>' if KINDS[token.type] else mathml
        token.type = "html_inline"
    for source in sources:
        for token, following in pairwise(every(source.tokens)):
            _hold_together(token, following)


def _hold_together(token: Token, following: Token) -> None:
    """A line may break after a formula, which would leave its full stop on the next."""
    stop = following.type == "text" and re.match(r"[.,;:!?)]+", following.content)
    if stop and token.type == "html_inline" and token.content.startswith("<math"):
        token.content = f'<span class="unbroken">{token.content}{stop[0]}</span>'
        following.content = following.content[stop.end() :]
