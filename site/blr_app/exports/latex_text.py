"""Any text as LaTeX that prints that text, and does nothing else."""

import re
import unicodedata

_GREEK = {
    letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
# What each of these is in mathematics.
SYMBOLS = _GREEK | {
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "±": r"\pm",
    "≤": r"\leq",
    "≥": r"\geq",
    "∝": r"\propto",
    "∞": r"\infty",
    "‖": r"\|",
    "∣": r"\mid",
    "⋯": r"\cdots",
    "⋮": r"\vdots",
    "⋱": r"\ddots",
}
_IN_TEXT = {letter: rf"\ensuremath{{{name}}}" for letter, name in SYMBOLS.items()}
_IN_TEXT |= {letter: f"\\{letter}" for letter in "#$%&_{}"}
_IN_TEXT |= {letter: f"{{{letter}}}" for letter in "[]*"}  # After \\ these would be its options.
_IN_TEXT |= {
    letter: f"\\text{name}{{}}"
    for letter, name in {
        "\\": "backslash",
        "^": "asciicircum",
        "~": "asciitilde",
        "`": "asciigrave",
        "<": "less",
        ">": "greater",
        "|": "bar",
        '"': "quotedbl",
    }.items()
}
_IN_TEXT |= {c: rf"\textsubscript{{{i}}}" for i, c in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_IN_TEXT |= {c: rf"\textsuperscript{{{i}}}" for i, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_LIGATURE = re.compile(r"([-,'])(?=\1)")
# All but the Latin letters and the punctuation that pdfLaTeX's own fonts have.
_FOREIGN = re.compile("[^\n -ſ–—‘’“”„…€‰]|[ĦħĸĿŀŉŦŧſ]")


def escaped(text: str) -> str:
    letters = (
        _IN_TEXT.get(letter) or (letter if letter.isprintable() else " ")
        for letter in unicodedata.normalize("NFC", text)
    )
    return re.sub(" +", " ", _LIGATURE.sub(r"\1{}", "".join(letters)))


def stand_ins(latex: str) -> str:
    """Have pdfLaTeX print the number of each character that it lacks, where it would stop."""
    codes = (f"{ord(letter):04X}" for letter in sorted(set(_FOREIGN.findall(latex))))
    return "".join(f"  \\DeclareUnicodeCharacter{{{code}}}{{{{[U+{code}]}}}}\n" for code in codes)
