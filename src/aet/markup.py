"""Puts users' text into Markdown so that it stays text."""

import re

from aet.text import printable

_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$@]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)]|:(?=//)|(?<=www)\.|#(?=\d)")


def text(words: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(" ".join(words.split())))


def code(words: str, in_table: bool = False) -> str:
    content = printable(words).replace("|", "\\|") if in_table else printable(words)
    ticks = _longer_fence(content, 1)
    padding = " " if len(ticks) > 1 or not content else ""
    return f"{ticks}{padding}{content}{padding}{ticks}"


def prose(words: str) -> str:
    """Like `text`, but keeps `code spans`."""
    parts = " ".join(words.split()).split("`")
    if len(parts) % 2 == 0 or "``" in words:
        return text(words)
    return "".join(code(part) if index % 2 else _spaced(part) for index, part in enumerate(parts))


def _spaced(part: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(part))


def fenced(words: str) -> str:
    fence = _longer_fence(words, 3)
    return "\n".join([f"{fence}text", *map(printable, words.split("\n")), fence])


def _longer_fence(content: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", content))])
