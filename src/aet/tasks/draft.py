"""Writes a compact contract from a goal."""

import json
import os
import re
import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple

from aet.errors import Refusal, refuse_on_errors
from aet.findings import Finding
from aet.fs import Folder, is_outside
from aet.install.manifest import project_language
from aet.messages import record as words
from aet.protocol import layout
from aet.protocol.contract import parse_contract
from aet.tasks import archive
from aet.tasks.current import read_task
from aet.tasks.repository import require_repository

_FRONT_MATTER = """---
task_id: {task_id}
type: {type}
priority: P2
risk_level: {risk}
readiness: draft_for_confirmation
depends_on_previous_result: false
execution_policy:
  mode: auto
  task_tree:
    - id: L1-1
      title: {title}
      risk: {node_risk}
      status: pending
refs:
  required: []
permission:
  modify:
    allowed: {allowed}
    denied: {denied}
  commands:
    allowed: {allowed_commands}
    denied: []
  network: {network}
  destructive_actions: false
verification:
  commands: {commands}
  manual: {manual}
---
"""
_NODE_RISKS = {"low": "Green", "medium": "Yellow", "high": "Red"}


class Request(NamedTuple):
    goal: str
    allowed: Sequence[str] = ()
    denied: Sequence[str] = ()
    commands: Sequence[str] = ()
    type: str = "feature"
    risk: str = "low"
    allowed_commands: Sequence[str] = ()
    manual: Sequence[str] = ()
    network: bool = False


def new_task_id(goal: str) -> str:
    """The random end keeps two branches' tasks apart in the archive."""
    return f"{time.strftime('%Y%m%d')}-{archive.slug(goal.lower(), most=32)}-{secrets.token_hex(2)}"


def plan_new(root: Folder, task_id: str, request: Request) -> archive.Archiving:
    require_repository(root)
    plan = archive.Archiving(root)
    findings: list[Finding] = []
    task = read_task(root, findings)
    refuse_on_errors(findings)
    if task.is_finished:
        plan.folder, plan.was_partial = archive.put_away(plan, task), task.status == "partial"
    elif task.contract or task.is_open:
        raise Refusal(archive.unfinished(task))
    elif task.has_previous_record:
        plan.folder = archive.put_away_previous(plan, task)
    archive.back_up_unless_starter(plan, layout.TASK)
    request = request._replace(allowed=_relative(root, request.allowed), denied=_relative(root, request.denied))
    text = draft_text(task_id, request, project_language(root))
    parse_contract(text)
    plan.put(layout.TASK, text.encode(errors="replace"))
    return plan


def _relative(root: Folder, entries: Sequence[str]) -> list[str]:
    """A shell completes a path to an absolute one; `/src` alone means the root's `src`."""
    places = {entry: root.resolve(entry) for entry in entries if os.path.isabs(entry)}
    return [entry if is_outside(places.get(entry, "..")) else places[entry] for entry in entries]


def draft_text(task_id: str, request: Request, lang: str) -> str:
    goal = " ".join(request.goal.split())
    front_matter = _FRONT_MATTER.format(
        task_id=_yaml(task_id),
        type=request.type,
        risk=request.risk,
        title=_yaml(goal[:120]),
        node_risk=_NODE_RISKS[request.risk],
        allowed=_yaml(list(request.allowed)),
        denied=_yaml(list(request.denied)),
        commands=_yaml(list(request.commands)),
        allowed_commands=_yaml(list(request.allowed_commands)),
        manual=_yaml(list(request.manual)),
        network=str(request.network).lower(),
    )
    checks = [words.COMMAND_PASSES(command=command) for command in request.commands] or [words.PERSON_ACCEPTS]
    body = words.TASK_BODY(goal=re.sub("^#", r"\\#", goal)).say(lang)
    risks = words.AUTHORIZED_RISKS.say(lang) if request.risk == "high" else ""
    return front_matter + body + "".join(f"- [ ] {check.say(lang)}\n" for check in checks) + risks


def _yaml(value: str | list[str]) -> str:
    """JSON is YAML, once the characters that YAML refuses or takes for line breaks are escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", text)
