"""The managed block in an entry file. Pure text in, text out; everything outside the block is kept exactly."""

import re
from typing import NamedTuple

from aet.errors import Refusal
from aet.messages import install as msg
from aet.protocol.fingerprints import fingerprint
from aet.protocol.markdown import prose_lines

START = "<!-- agent-execution-template:start -->"
END = "<!-- agent-execution-template:end -->"
VISIBLE_BYTES = 32 * 1024  # Codex reads no further

_BOM = "\ufeff"
_MARKER = re.compile(r"\ufeff?( {0,3}<!-- *agent-execution-template:(start|end) *-->)[ \t]*[\r\n]*", re.I)
_FRONT_MATTER = re.compile(r"---\r?\n(?:[^\n]*\n){0,200}?---\r?\n")


class Block(NamedTuple):
    """`text[start:end]` runs from the start marker through the end marker."""

    start: int
    end: int
    line: int
    fingerprint: str


def find(path: str, text: str) -> Block | None:
    if "agent-execution-template:" not in text.lower():
        return None
    lines = prose_lines(text)
    markers = [(number, offset, match) for number, offset, line in lines if (match := _MARKER.fullmatch(line))]
    if not markers:
        return None
    first, last = markers[0][0], markers[-1][0]
    for opened, closed in _conflicts(lines):
        if opened <= last and closed >= first:
            raise Refusal(msg.BLOCK_CONFLICT.error(path, opened, first=opened, last=closed))
    if [match[2].lower() for _, _, match in markers] != ["start", "end"]:
        listed = ", ".join(f"{match[2].lower()} @ {number}" for number, _, match in markers[:20])
        raise Refusal(msg.MARKERS_BROKEN.error(path, first, markers=listed))
    (_, start_offset, start), (_, end_offset, end) = markers
    inside = text[start_offset + start.end() : end_offset]
    return Block(start_offset + start.start(1), end_offset + end.end(1), first, fingerprint(inside.encode()))


def _conflicts(lines: list[tuple[int, int, str]]) -> list[tuple[int, int]]:
    ranges, opened = [], None
    for number, _, line in lines:
        if line.startswith("<<<<<<<"):
            opened = number
        elif line.startswith(">>>>>>>") and opened:
            ranges.append((opened, number))
            opened = None
    return ranges


def is_visible(text: str, block: Block) -> bool:
    return len(text[: block.end].encode()) <= VISIBLE_BYTES


def with_block(path: str, text: str, body: str) -> str:
    """The text with `body` as its block, where agents will see it."""
    old = find(path, text)
    newline = _newline(text[old.start :] if old else text)
    wanted = fingerprint(body.encode())
    rendered = f"{START}\n\n{body.strip()}\n\n{END}".replace("\n", newline)
    if old:
        placed = text if old.fingerprint == wanted else text[: old.start] + rendered + text[old.end :]
        text = without_block(path, text)
    elif text in ("", _BOM):
        placed = text + rendered + newline
    elif text.endswith("\n"):
        placed = text + newline + rendered + newline
    else:  # The file still has no final newline, which tells `without_block` not to leave one.
        placed = text + newline * 2 + rendered
    # The end of the file may be too far down, or inside a code fence that was never closed.
    if (block := find(path, placed)) and is_visible(placed, block):
        return placed
    top = _top(text)
    return text[:top] + rendered + newline * 2 + text[top:]


def without_block(path: str, text: str) -> str:
    """Takes out the block, and the line breaks that `with_block` put around it."""
    block = find(path, text)
    if block is None:
        return text
    before, after = text[: block.start], text[block.end :]
    newline = _newline(text[block.start :])
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    after = after.removeprefix(newline)
    if after:
        return before + after.removeprefix(newline)
    shorter = before.removesuffix(newline)
    return shorter if shorter.endswith("\n") else before


def _newline(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def _top(text: str) -> int:
    """The first place for a block: after a byte order mark and short, plain front matter."""
    start = 1 if text.startswith(_BOM) else 0
    header = _FRONT_MATTER.match(text, start)
    if header and len(header[0]) < 4096 and "```" not in header[0] and "~~~" not in header[0]:
        return header.end()
    return start
