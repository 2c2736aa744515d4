"""A tool: a name, a small JSON schema and a function. Models and the MCP server are offered the same kind."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator
from referencing import Registry

from aet.errors import Refusal
from agt.store.records import Json

TEXT: Json = {"type": "string"}
TEXTS: Json = {"type": "array", "items": TEXT}
CONTENT: Json = {"type": "string"}
MAX_TEXT_CHARACTERS, MAX_ITEMS = 1 << 20, 500


class Refused(Exception):
    """Words for the model that made the call: why not, and what to do."""


class Tool(NamedTuple):
    name: str
    description: str
    schema: Json
    function: Callable[..., str]

    def unknown_in(self, arguments: object) -> list[str]:
        """The keys that `call` ignores."""
        return sorted(set(_unknown(arguments, self.schema)))[:20]

    def call(self, arguments: object) -> str:
        given = _without_blanks(arguments, self.schema)
        for error in Draft202012Validator(self.schema, registry=Registry()).iter_errors(given):
            raise Refused(f"{error.json_path}: {error.message[:300]}")
        try:
            return self.function(**{name: value for name, value in given.items() if name in self.schema["properties"]})
        except Refusal as refusal:
            said = (
                f"{each.path or ''} {each.message.say('en')} {each.fix.say('en')}".strip() for each in refusal.findings
            )
            raise Refused(" ".join(said)) from None


def shape(**properties: Json) -> Json:
    """A name that ends in `_` is required."""
    required = [name[:-1] for name in properties if name.endswith("_")]
    schema = {"type": "object", "properties": {name.removesuffix("_"): kind for name, kind in properties.items()}}
    return schema | ({"required": required} if required else {})


def one_of(*choices: str) -> Json:
    return {"type": "string", "enum": list(choices)}


def list_of(item: Json) -> Json:
    return {"type": "array", "items": item}


def _without_blanks(value: Any, schema: Json) -> Any:
    """Models fill the arguments that they do not need with null or "". Only a file's content may be blank."""
    if isinstance(value, str) and (len(value) > MAX_TEXT_CHARACTERS or "\0" in value):
        raise Refused(f"Text may have at most {MAX_TEXT_CHARACTERS} characters, and no NUL.")
    if isinstance(value, list) and "items" in schema:
        if len(value) > MAX_ITEMS:
            raise Refused(f"A list may have at most {MAX_ITEMS} items.")
        return [_without_blanks(item, schema["items"]) for item in value if not _is_blank(item)]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    value = _respelled(value, schema)
    kinds = {name: schema["properties"].get(name, {}) for name in value}
    return {
        name: _without_blanks(item, kinds[name])
        for name, item in value.items()
        if kinds[name] is CONTENT or not _is_blank(item)
    }


def _respelled(value: Json, schema: Json) -> Json:
    """The tools' names mix two styles, as in task_id and inScope, and models mix them up."""
    known = {name.replace("_", "").lower(): name for name in schema["properties"]}
    return {known.get(name.replace("_", "").lower(), name): item for name, item in value.items()}


def _unknown(value: Any, schema: Json) -> Iterator[str]:
    if isinstance(value, list) and "items" in schema:
        for item in value:
            yield from _unknown(item, schema["items"])
    elif isinstance(value, dict) and "properties" in schema:
        for name, item in _respelled(value, schema).items():
            if name in schema["properties"]:
                yield from _unknown(item, schema["properties"][name])
            elif not _is_blank(item):
                yield name[:80]


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
