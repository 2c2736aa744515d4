"""Columns that line up, with Chinese too, and are never cut."""

from collections.abc import Sequence

from rich.cells import cell_len

from aet.cli.session import Session
from aet.text import Text


def show_table(session: Session, head: Sequence[Text], rows: Sequence[Sequence[str]]) -> None:
    if session.is_quiet:
        return
    lines = [list(map(session.words, head)), *(list(map(session.words, row)) for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for index, line in enumerate(lines):
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        session.say("  ".join(cells).rstrip(), bold=index == 0)
