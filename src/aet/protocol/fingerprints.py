"""Tells a file as it was shipped from one that somebody edited."""

import hashlib
import json
import os
import re
from functools import cache

_FORMATTING = re.compile(
    r"""^[ \t]*(?:[-*+]|\d+[.)])[ \t]      # a list marker
      | ^[ \t]*\|[-:| \t]+$                # the rule below a table's head
      | \\(?=[^\w\s]|_)                    # an escape
    """,
    re.M | re.X,
)
_NO_CONTENT = re.compile(r"<!--.*?(?:-->|\Z)|^#+ [^\n]*|\ufeff", re.S | re.M)


def fingerprint(content: bytes) -> str:
    """A hash that survives line endings, a byte order mark and a Markdown or JSON formatter."""
    text = _FORMATTING.sub("", content.decode("utf-8-sig", "replace").replace("\r", ""))
    return hashlib.sha256("".join(text.replace("_", "*").replace("'", '"').split()).encode()).hexdigest()


@cache
def _npm_hashes() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "npm-0.8.25.json"), "rb") as file:
        hashes: dict[str, list[str]] = json.load(file)
    return hashes


def shipped_by_npm(path: str, content: bytes) -> bool:
    as_shipped = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return hashlib.sha256(as_shipped).hexdigest() in _npm_hashes().get(path, ())


def is_npm_block(block_fingerprint: str) -> bool:
    return block_fingerprint in _npm_hashes()["block"]


def is_unfilled(path: str, content: bytes | None) -> bool:
    """Absent, or a starter of any version: ours hold only headings and comments."""
    if content is None or not _NO_CONTENT.sub("", content.decode("utf-8-sig", "replace")).strip():
        return True
    return shipped_by_npm(path, content)
