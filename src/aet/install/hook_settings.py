"""Our hook entries in a host's settings, which are the user's file."""

import json
from typing import Any

from aet.errors import Refusal
from aet.findings import Finding
from aet.fs import decode, is_outside
from aet.hosts import hook_tables
from aet.hosts.registry import SETTINGS
from aet.messages import hosts as msg
from aet.plan import Plan
from aet.protocol import jsonedit
from aet.protocol.jsonedit import Key
from aet.protocol.jsonfile import parse_json

_BLANK = {"cursor": '{\n  "version": 1,\n  "hooks": {}\n}\n'}


def parsed(path: str, content: bytes | None) -> dict[str, Any] | None:
    """None unless it is strict JSON, with hooks in the usual shape."""
    try:
        text = decode(path, content or b"").strip("\ufeff \t\r\n")
        settings = parse_json(path, text.encode() or b"{}").data
    except Refusal:
        return None
    return settings if isinstance(settings.get("hooks", {}), dict) else None


def our_places(settings: dict[str, Any]) -> list[Key]:
    """A group that also holds somebody else's hook is not ours as a whole."""
    places: list[Key] = []
    for event, entries in settings.get("hooks", {}).items():
        for index, entry in enumerate(entries if isinstance(entries, list) else []):
            group = entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else []
            inner = [number for number, hook in enumerate(group) if hook_tables.is_ours(hook)]
            if hook_tables.is_ours(entry) or (inner and len(inner) == len(group)):
                places.append(("hooks", event, index))
            else:
                places += [("hooks", event, index, "hooks", number) for number in inner]
    return places


def value_at(settings: Any, key: Key) -> Any:
    return value_at(settings[key[0]], key[1:]) if key else settings


def is_registered(host: str, settings: dict[str, Any]) -> bool:
    ours = [(place[1], value_at(settings, place)) for place in our_places(settings)]
    return len(ours) == len(dict(ours)) and dict(ours) == hook_tables.entries(host)


def by_hand(host: str, is_linked: bool = False) -> Finding:
    table = {event: [entry] for event, entry in hook_tables.entries(host).items()}
    return msg.ADD_HOOKS_BY_HAND.warning(
        SETTINGS[host], cause=msg.LINKED_OUT if is_linked else msg.NOT_STRICT, snippet=json.dumps({"hooks": table})
    )


def is_mentioned(content: bytes | None) -> bool:
    return b"aet hook --host " in (content or b"")


def plan_hooks(plan: Plan, host: str, wanted: bool, created: set[str]) -> None:
    """`created` holds the files that exist only for our sake, and is kept up to date."""
    name = SETTINGS[host]
    path = plan.root.resolve(name)
    if is_outside(path) or not (wanted or plan.root.is_file(path)):
        plan.findings += [by_hand(host, is_linked=True)] if wanted else []
        return
    content = plan.content(path)
    settings, entries = parsed(path, content), hook_tables.entries(host) if wanted else {}
    if settings is None or not all(isinstance(settings.get("hooks", {}).get(event, []), list) for event in entries):
        if wanted != is_mentioned(content):
            plan.findings.append(by_hand(host) if wanted else msg.REMOVE_HOOKS_BY_HAND.warning(name))
        return
    if is_registered(host, settings) if wanted else not our_places(settings):
        return
    if our_places(settings) and not is_registered(host, settings):
        plan.back_up(path)
    blank = _BLANK.get(host, "{}\n")
    text = _with_entries((content or b"").decode() if settings else blank, entries, is_versioned=host in _BLANK)
    if content is None:
        created.add(name)
    is_spent = name in created and json.loads(text.encode()) == json.loads(blank)
    plan.put(path, None if is_spent else text.encode())
    if not wanted:
        created.discard(name)


def _with_entries(text: str, entries: dict[str, hook_tables.Entry], is_versioned: bool = False) -> str:
    """Ours go last: Codex trusts each entry by its position. A versioned file needs both of its top keys."""
    if is_versioned and entries and "version" not in json.loads(text.encode()):
        text = jsonedit.appended(text, (), "version", 1)
    for place in reversed(our_places(json.loads(text.encode()))):
        text = jsonedit.removed(text, place, kept_depth=int(is_versioned))
    for event, entry in entries.items():
        hooks = json.loads(text.encode()).get("hooks")
        if hooks is None:
            text = jsonedit.appended(text, (), "hooks", {event: [entry]})
        elif event not in hooks:
            text = jsonedit.appended(text, ("hooks",), event, [entry])
        else:
            text = jsonedit.appended(text, ("hooks", event), None, entry)
    return text
