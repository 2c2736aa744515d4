"""Loads stored JSON into typed records, without the cost of importing jsonschema."""

from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

Record = TypeVar("Record")


class Misshapen(ValueError):
    """Its argument is the key whose value is missing or of the wrong kind."""


def load(kind: type[Record], data: object) -> Record:
    """`kind` is a NamedTuple. Keys that it does not know are skipped, so a later release may add some."""
    return cast(Record, _convert(kind, data, ""))


def dump(record: Any) -> dict[str, Any]:
    return {name: _plain(value) for name, value in record._asdict().items()}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return dump(value)
    return [_plain(item) for item in value] if isinstance(value, list) else value


@cache
def _parts_of(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(kind), get_args(kind)


def _convert(kind: Any, value: Any, key: str) -> Any:
    if type(value) is kind or kind is Any or (kind is float and type(value) is int):
        return value
    origin, arguments = _parts_of(kind)
    if value is None and NoneType in arguments:
        return value
    if origin is UnionType:
        return _convert(arguments[0], value, key)
    if origin is list and isinstance(value, list):
        return [item if type(item) is arguments[0] else _convert(arguments[0], item, key) for item in value]
    if origin is dict and isinstance(value, dict):
        return {name: _convert(arguments[1], item, key) for name, item in value.items()}
    if hasattr(kind, "_fields") and isinstance(value, dict):
        given = kind._field_defaults | value
        return kind(*(_convert(kind.__annotations__[name], given.get(name), name) for name in kind._fields))
    raise Misshapen(key)
