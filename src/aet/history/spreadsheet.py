"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io

from aet.history.entries import Entry
from aet.text import printable

_COLUMNS = [name for name in Entry._fields if name not in ("commands", "issues")]
_MOST_IN_A_CELL = 32_000


def as_csv(entries: list[Entry]) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for entry in entries:
        values = entry._asdict() | {"files": ", ".join(row["file"] for row in entry.files)}
        writer.writerow(_cell(values[name]) for name in _COLUMNS)
    return output.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else value
    text = printable(" ".join(value.split()))[:_MOST_IN_A_CELL]
    # Where the list separator is a semicolon, Excel would start a new cell after one.
    return ";".join(
        f"'{part}" if part.lstrip('" ').startswith(tuple("=+-@＝＋－＠")) else part for part in text.split(";")
    )
