"""Adds to and takes from valid JSON text, leaving every other character as it is."""

import json
import re
from typing import NamedTuple

Key = tuple[str | int, ...]

_GAP = re.compile(r"[\s,:\ufeff]*")


class Member(NamedTuple):
    name: str | int
    start: int
    value_start: int
    end: int


def skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def members(text: str, opening: int) -> list[Member]:
    """Those of the object or array that starts at `opening`; none for another value."""
    decode, found = json.JSONDecoder().raw_decode, list[Member]()
    position = skip_gap(text, opening + 1)
    while text[opening] in "{[" and text[position] not in "}]":
        name, value_start = len(found), position
        if text[opening] == "{":
            name, after_name = decode(text, position)
            value_start = skip_gap(text, after_name)
        found.append(Member(name, position, value_start, decode(text, value_start)[1]))
        position = skip_gap(text, found[-1].end)
    return found


def _opening_of(text: str, key: Key) -> int:
    position = skip_gap(text, 0)
    for part in key:
        position = next(member.value_start for member in members(text, position) if member.name == part)
    return position


def appended(text: str, key: Key, name: str | None, value: object) -> str:
    """Adds a member to the object at `key`, or with no `name` an item to the array."""
    opening = _opening_of(text, key)
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = first[1] if (first := re.search(r"\n([ \t]+)\S", text)) else "  "
    outer, inner = newline + unit * len(key), newline + unit * (len(key) + 1)
    member = (f"{json.dumps(name)}: " if name else "") + json.dumps(value, indent=unit).replace("\n", inner)
    if existing := members(text, opening):
        return f"{text[: existing[-1].end]},{inner}{member}{text[existing[-1].end :]}"
    return f"{text[: opening + 1]}{inner}{member}{outer}{text[skip_gap(text, opening + 1) :]}"


def removed(text: str, key: Key, kept_depth: int = 0) -> str:
    """Takes out the member at `key`, and each container deeper than `kept_depth` that this leaves empty."""
    opening = _opening_of(text, key[:-1])
    siblings = members(text, opening)
    index = [member.name for member in siblings].index(key[-1])
    if index:
        return text[: siblings[index - 1].end] + text[siblings[index].end :]
    if siblings[1:]:
        return text[: siblings[0].start] + text[siblings[1].start :]
    if len(key) - 1 > kept_depth:
        return removed(text, key[:-1], kept_depth)
    return text[: opening + 1] + text[skip_gap(text, siblings[0].end) :]
