"""The symbols of hints and givens, which are written with σ and η, in Bishop's notation."""

import re

from blr_app.state.names import STEPS

_BISHOP = {
    "(1/σ²)": "β",
    "1/σ₀²": "β₀",
    "1/σ²": "β",
    "σ₀²": "β₀⁻¹",
    "σ²/η": "α/β",
    "σ²": "β⁻¹",
    "σ": "1/√β",
    "1/η": "α",
    "η": "α⁻¹",
    "Ψ": "Φ",
    "ψ": "φ",
    "μ": "mₙ",
    "Σ": "Sₙ",
    "S": "S₀",
    "m": "m₀",
    "y": "t",
}
_SYMBOL = re.compile(
    "|".join(
        rf"(?<![A-Za-z]){s}(?![A-Za-z])" if s.isalpha() and s.isascii() else re.escape(s)
        for s in _BISHOP
    )
)


def in_notation(text: str, notation: str) -> str:
    """Rewrite our own words, never a user's, for a value of the key `notation`."""
    return _SYMBOL.sub(lambda found: _BISHOP[found[0]], text) if notation == "bishop" else text


def step_labels(notation: str) -> dict[str, str]:
    return {name: in_notation(label, notation) for name, label in STEPS.items()}
