"""JSON files: reading them within limits, and the one way that we write them."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from aet.errors import Refusal
from aet.fs import Folder
from aet.messages import json_files as msg

MAX_DEPTH = 100


class JsonFile(NamedTuple):
    path: str
    source: bytes
    data: dict[str, Any]

    def line(self, *key: str | int) -> int:
        """The line of a value, or of its nearest parent if it is absent."""
        from aet.protocol.jsonedit import members, skip_gap

        text = self.source.decode(json.detect_encoding(self.source), "replace")
        position = skip_gap(text, 0)
        for part in key:
            position = next((each.value_start for each in members(text, position) if each.name == part), position)
        return text.count("\n", 0, position) + 1


def read_json(root: Folder, path: str) -> JsonFile | None:
    source = root.read(path)
    return None if source is None else parse_json(path, source)


def parse_json(path: str, source: bytes) -> JsonFile:
    def without_duplicates(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
        mapping = {}
        for key, value in pairs:
            if key in mapping:
                last = source.rfind(json.dumps(key, ensure_ascii=False).encode(errors="replace"))
                raise Refusal(msg.DUPLICATE_KEY.error(path, source.count(b"\n", 0, max(last, 0)) + 1, key=key))
            mapping[key] = value
        return mapping

    def no_constants(name: str) -> None:
        raise ValueError(name)

    try:
        data = json.loads(source, object_pairs_hook=without_duplicates, parse_constant=no_constants)
    except RecursionError:
        raise Refusal(msg.TOO_DEEP.error(path, limit=MAX_DEPTH)) from None
    except UnicodeDecodeError:
        raise Refusal(msg.BAD_ENCODING.error(path)) from None
    except ValueError as error:
        problem = msg.CONFLICT if re.search(rb"^<{7} ", source, re.M) else msg.BROKEN
        raise Refusal(problem.error(path, getattr(error, "lineno", None), cause=getattr(error, "msg", error))) from None
    if not isinstance(data, dict):
        raise Refusal(msg.NOT_AN_OBJECT.error(path, 1))
    if source.count(b"[") + source.count(b"{") > MAX_DEPTH and _is_too_deep(data):
        raise Refusal(msg.TOO_DEEP.error(path, limit=MAX_DEPTH))
    return JsonFile(path, source, data)


def dump_json(data: object) -> bytes:
    # A file name that is not UTF-8 holds lone surrogates; this writes them as JSON escapes.
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def texts_in(data: dict[str, Any], key: str) -> list[str]:
    """The text items of a list that somebody may have written by hand."""
    items = data.get(key)
    return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def _is_too_deep(data: object) -> bool:
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, dict | list)]
    return bool(level)
