"""Aider has no commands of ours. It reads AGENTS.md only if its configuration lists it under `read`."""

import re

import yaml

from aet.fs import is_outside
from aet.hosts.registry import AIDER_CONFIG
from aet.messages.hosts import ADD_READ_BY_HAND
from aet.plan import Plan

_MARK = "  # agent-execution-template"


def with_agents_file(text: str) -> str | None:
    """None where the file is too unusual to edit."""
    before = _files_read(text)
    if before is None or any(name.removeprefix("./") == "AGENTS.md" for name in before):
        return text if before else None
    newline = "\r\n" if "\r\n" in text else "\n"
    key = re.search(r"^\ufeff?read: *([^#\r\n]*?)(?= +#|[ \t]*\r?$)([^\r\n]*)", text, re.M)
    if key is None:
        edited = text + newline * (text[-1:] not in ("", "\n")) + f"read: AGENTS.md{_MARK}{newline}"
    elif key[1]:
        value = f"{key[1][:-1]}, AGENTS.md]" if key[1].endswith("]") else f"[ {key[1]}, AGENTS.md ]"
        edited = text[: key.start(1)] + value + _MARK + text[key.end(1) :]
    else:
        indent = item[1] if (item := re.search(r"\n( *)- ", text[key.end() :])) and before else "  "
        edited = f"{text[: key.end()]}{newline}{indent}- AGENTS.md{_MARK}{text[key.end() :]}"
    return edited if sorted(_files_read(edited) or []) == sorted([*before, "AGENTS.md"]) else None


def without_agents_file(text: str) -> str:
    text = re.sub(rf"^(?:read:| *-) AGENTS\.md{_MARK}(?:\r?\n|\Z)", "", text, flags=re.M)
    text = re.sub(rf"\[ ([^,\n]*), AGENTS\.md \]{_MARK}", r"\1", text)
    return re.sub(rf", AGENTS\.md( ?\]){_MARK}", r"\1", text)


def _files_read(text: str) -> list[str] | None:
    try:
        value = (yaml.safe_load(text) or {}).get("read") or []
    except (yaml.YAMLError, AttributeError, ValueError, RecursionError):
        return None
    names = value if isinstance(value, list) else [value]
    return names if all(isinstance(name, str) for name in names) else None


def plan_config(plan: Plan, wanted: bool, created: set[str]) -> None:
    path = plan.root.resolve(AIDER_CONFIG)
    text = None if is_outside(path) else plan.root.text(path)
    edited = with_agents_file(text or "") if wanted else without_agents_file(text or "")
    if edited is None or is_outside(path):
        plan.findings += [ADD_READ_BY_HAND.warning(AIDER_CONFIG)] if wanted else []
    elif edited != (text or ""):
        plan.put(path, None if not edited and AIDER_CONFIG in created else edited.encode())
        if text is None:
            created.add(AIDER_CONFIG)
        elif not wanted:
            created.discard(AIDER_CONFIG)
