"""Known tables, spelt in many ordinary ways, are read exactly or held with a question."""

import csv
import datetime
import io
import random

import pytest

from blr_tables.read import read_text

from .contents import contents
from .test_formats import decimal_year

SWAP = str.maketrans(".,", ",.")
NUMBERS = [
    *(f"{{:{spec}}}".format for spec in (".2f", ",.2f", ".10g", "+.2f", ".8e")),
    lambda x: f"{x:.2f}".translate(SWAP),
    lambda x: f"{x:,.2f}".translate(SWAP),
    lambda x: f"{x:,.10g}",
    lambda x: f"{x:,.2f}".replace(",", "\u00a0").replace("-", "−"),
    lambda x: f"({-x:,.2f})" if x < 0 else f" {x:,.2f} ",
    lambda x: f"${x:,.2f}",
    lambda x: f"{x:.2f} kg",
]
DAYS = [
    lambda day, spec=spec: day.strftime(spec)
    for spec in ("%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%Y%m%d")
]
AMERICAN = [DAYS[0], DAYS[4], lambda day: f"{day.month}/{day.day}/{day.year}"]
TIMES = [
    lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}",
    lambda s: (
        f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" if s >= 3600 else f"{s // 60}:{s % 60:02}"
    ),
]
WORDS = [str, str.upper, str.title, " {} ".format]


def known_table(chance):
    """Return each column's true values and its cells, of which some are blank."""
    count, size = chance.randint(4, 14), 10 ** chance.randint(1, 6)
    days = [
        datetime.date(2019, 1, 1) + datetime.timedelta(chance.randrange(2000)) for _ in range(count)
    ]
    columns = {
        "amount": ([round(chance.uniform(-size, size), 2) for _ in days], NUMBERS),
        "count": ([float(chance.randrange(size)) for _ in days], NUMBERS),
        "day": (days, chance.choice([DAYS, AMERICAN])),
        "took": ([chance.randrange(1500, 5000) for _ in days], TIMES),
        "kind": ([chance.choice(["oak", "birch", "elm"]) for _ in days], WORDS),
    }
    for name, (values, ways) in columns.items():
        ways = chance.sample(ways, chance.choice([1, 1, 2]))
        values = [None if n > 2 and chance.random() < 0.1 else v for n, v in enumerate(values)]
        gaps = ["", "NA", "n/a"] if name != "kind" else [""]
        yield (
            name,
            values,
            [chance.choice(gaps) if v is None else chance.choice(ways)(v) for v in values],
        )


def test_each_column_is_read_exactly_or_held():
    held = total = 0
    for seed in range(250):
        chance = random.Random(seed)
        names, truths, cells = zip(*known_table(chance), strict=True)
        text = io.StringIO(chance.choice(["", "Field notes, 2024\n\n", "# exported\n"]))
        text.seek(0, io.SEEK_END)
        writer = csv.writer(text, delimiter=chance.choice(",;\t|"))
        writer.writerows([names, *zip(*cells, strict=True)])
        table = read_text(text.getvalue())
        assert (table.names, table.question) == (names, None), text.getvalue()
        for column, truth, read in zip(
            table.columns, truths, contents(table).values(), strict=True
        ):
            total, held = total + 1, held + bool(column.question)
            meant = {
                "day": lambda day: decimal_year(*day.timetuple()[:3]),
                "took": lambda s, unit=column.unit: s / (3600 if unit == "hours" else 60),
            }.get(column.name, lambda value: value)
            read = [value.lower() if isinstance(value, str) else value for value in read]
            expected = [None if value is None else meant(value) for value in truth]
            expected = [pytest.approx(v, rel=1e-13) if type(v) is float else v for v in expected]
            assert column.question or read == expected, text.getvalue()
            assert column.question or len(column.levels) == len({*map(str.lower, column.levels)})
    assert held < total / 8
