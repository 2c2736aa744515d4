"""`aet hook --host NAME`: one event in, at most one answer out, and always exit 0."""

import json
import os
import sys

from aet.errors import Refusal
from aet.fs import Folder
from aet.guard.situation import Objection, situation_at
from aet.hosts.adapters import ADAPTERS
from aet.hosts.events import ASK, DENY, PROMPT, STOP, Answer, Event
from aet.protocol import layout

MAX_EVENT_BYTES = 64 << 20


def run(arguments: list[str]) -> None:
    adapter = ADAPTERS.get(" ".join(arguments).replace("=", " ").partition("--host ")[2].partition(" ")[0].lower())
    if adapter is None:
        print(f"aet hook: --host must be one of {', '.join(ADAPTERS)}", file=sys.stderr)
        return
    try:
        payload = json.loads(sys.stdin.buffer.read(MAX_EVENT_BYTES))
        event = adapter.read(payload) if isinstance(payload, dict) else None
        answer = event and decide(event._replace(cwd=os.path.abspath(event.cwd)))
    except (ValueError, RecursionError, OSError, Refusal) as error:
        print(f"aet hook: the event was not checked: {error}", file=sys.stderr)
        return
    if event and answer and (reply := adapter.reply(event, answer)):
        print(json.dumps(reply))


def decide(event: Event) -> Answer | None:
    root = layout.find_root(event.cwd)
    if event.command is not None:
        from aet.guard.shell import check_line

        return _worded(
            event, root, check_line(situation_at(root), event.command, os.path.join(event.cwd, event.folder))
        )
    if event.kind == PROMPT and root:
        from aet.guard.prompts import on_prompt

        return _worded(event, root, on_prompt(root, event))
    if event.kind == STOP and root:
        from aet.guard.stop import on_stop

        return _worded(event, root, on_stop(root, event))
    from aet.guard.writes import check_edit

    for edit in event.edits:
        place = os.path.join(event.cwd, os.path.expanduser(edit.path))
        owner = root or layout.find_root(os.path.dirname(place))  # the agent may have changed to another folder
        if objection := check_edit(situation_at(owner), edit._replace(path=place)):
            return _worded(event, owner, objection)
    return None


def _worded(event: Event, root: Folder | None, objection: Objection | None) -> Answer | None:
    if objection is None:
        return None
    from aet.install.manifest import project_language

    kind = DENY if objection.kind == ASK and not event.can_ask else objection.kind
    return Answer(kind, f"[aet] {objection.reason.say(project_language(root) if root else 'en')}")
