"""Turn a file's bytes into text, or say what the file is instead."""

import re
from itertools import product

import numpy as np

from blr_tables.errors import NotATable, OtherFile, TableError
from blr_tables.options import ENCODINGS
from blr_tables.table import Question, quoted

_OTHER_FILES = {
    rb"%PDF": "a PDF. Copy the table out of it and paste it here",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "a picture. Open the table that it shows",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "compressed, as by gzip. Unpack it first",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": "a Stata file. Save it with export delimited",
    rb"\$FL[23]": "an SPSS file. Save it as CSV or xlsx, with File, Export",
    rb"PAR1\x15|ARROW1|\x89HDF|SQLite format|\0{12}\xc2\xea": "a binary data file. Save it as CSV",
}
_MARKUP = re.compile(r'\s*(\{\\rtf|<[?!a-zA-Z]+[\s>]|[\[{]\s*([\[{]|"[^"\n]*"\s*:))')
# Left to guess among all encodings, charset-normalizer garbles ordinary Western tables.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
GARBLED = re.compile(
    r"[À-ÿ]{3}|[^\0-\x7f]{4}|[ƒ„†‡ˆ‹›˜”•™‰¡-¥¨¬¯¸-¹¼-¿³][A-Za-zÀ-ÿ]|Ã[^\0-\x7fÀ-ÿ]"
    r"|[ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]{2}|^[ˆ‰‹’”•–—˜™›][^ -?]|[ˆ‰Š‹ŒŽ‘“•˜™š›œžŸ][¡-¿×÷@\[-`{-~]"
)
"""What other scripts look like when read as Windows-1252, and Western words do not."""


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and its encoding."""
    from charset_normalizer import from_bytes

    for mark, what in _OTHER_FILES.items():
        if re.match(mark, content, re.DOTALL):
            raise OtherFile(f"It is not a table, but {what}.")
    start, allowed = content[:2000], [encoding] if encoding else _LIKELY_ENCODINGS
    binary = len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) > len(start) / 50
    if binary and not encoding and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise OtherFile("It is not a table, nor any kind of text. Save it as CSV or xlsx.")
    # Its scores are made for prose: to them a short table of signs and units is garbled in any
    # encoding. So nothing is rejected on its score, and the matches rank in the order listed.
    found = from_bytes(content, cp_isolation=allowed, threshold=np.inf, preemptive_behaviour=False)
    for name, match in product(allowed, found):
        if name in match.could_be_from_charset:
            return str(match), name
    tried = ENCODINGS[encoding] if encoding else "UTF-8, UTF-16 or Windows-1252"
    raise TableError(f"It is not text in {tried}. Choose another encoding.")


def check_text(text: str) -> None:
    if len(re.findall("[^\0]\0(?!\0)", text[:2000])) > len(text[:2000]) / 5:
        raise TableError(f"Every other byte is zero. Choose the encoding {ENCODINGS['utf_16_le']}.")
    if (zero := text.find("\0")) >= 0:
        row = text.count("\n", 0, zero) + 1
        raise OtherFile(
            f"It is damaged: row {row:,} has zero bytes in place of text. Get another copy."
        )
    if _MARKUP.match(text[:2000]):
        raise NotATable("It is not a table, but JSON, HTML or the like. Save it as CSV or xlsx.")


def encoding_question(content: bytes) -> Question | None:
    """Show the file's first words that are not ASCII, in each encoding that can read them."""
    start = content[:100_000].rpartition(b"\n")[0] or content[:100_000]
    sample = b"\n".join([line for line in start.splitlines() if not line.isascii()][:30])
    answers = {}
    for name, label in ENCODINGS.items():
        text = sample.decode(name, "replace")
        words = list(dict.fromkeys(re.findall(r"[^\0-@|]*[^\0-\x7f][^\0-@|]*", text)))
        if words and "\ufffd" not in text and not name.startswith("utf_16"):
            answers[name] = f"{label}: {quoted(', '.join(words[:3]))}"
    question = Question("Which of these spells the file's words rightly?", "encoding", answers)
    return question if answers else None
