"""The Working's MathML as LaTeX, so that the derivation is written only once."""

import re
from xml.etree.ElementTree import Element

from blr_app.exports.latex_text import SYMBOLS, escaped
from blr_app.exports.markup import words

_LINE = 66  # About how many digits fit across the page.


def aligned(formula: Element) -> str:
    """Give each <span> a line. Like the page, break a long one between its <math> parts."""
    lines = []
    for statement in formula:
        line, used = "&", 0
        for part in statement:
            if used and used + _width(part) > _LINE:
                lines.append(line)
                line, used = r"&\quad{}", 2
            line, used = f"{line} {_latex(part)}", used + _width(part)
        lines.append(line)
    return "\\begin{align*}\n  " + " \\\\\n  ".join(lines) + "\n\\end{align*}"


def _latex(node: Element) -> str:
    parts, text = [_latex(child) for child in node], words(node)
    match node.tag:
        case "mi":
            upright = node.get("mathvariant") == "normal" and text not in SYMBOLS
            return rf"\mathrm{{{text}}}" if upright else SYMBOLS.get(text, text)
        case "mo":
            return r"\log" if text == "log" else SYMBOLS.get(text, text)
        case "mn" if text.isalpha():
            return rf"\mathrm{{{text}}}"
        case "mn":
            plain = "".join(SYMBOLS.get(letter, letter) for letter in text)
            return re.sub(r"e(-?\d+)", r" \\times 10^{\1}", plain)
        case "mtext":
            return rf"\text{{{escaped(text)} }}"
        case "msub" | "msup":
            base = parts[0] if node[0].tag == "mi" else f"{{{parts[0]}}}"
            return f"{base}{'_' if node.tag == 'msub' else '^'}{{{parts[1]}}}"
        case "mfrac":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "mtable":
            return r"\begin{bmatrix} " + r" \\ ".join(parts) + r" \end{bmatrix}"
        case "mtr":
            return " & ".join(parts)
        case "math" | "mrow" | "mtd":
            return " ".join(parts)
        case _:
            raise NotImplementedError(f"<{node.tag}> has no LaTeX form yet.")


def _width(node: Element) -> int:
    widths = [_width(child) for child in node]
    if node.tag in ("mtable", "mfrac"):
        return max(widths) + 2
    return sum(widths) + len(node.text or "") + 2 * (node.tag in ("mo", "mtd"))
