"""The stored records. They are plain dictionaries, so keys that a later release adds survive a rewrite."""

import secrets
from datetime import UTC, datetime
from typing import Any, NotRequired, TypedDict, TypeVar, cast

from aet.errors import Refusal
from aet.protocol.jsonfile import JsonFile
from agt.messages import state as msg

SCHEMA_VERSION = 1
IN_PROGRESS, WAITING_HUMAN, BLOCKED, DONE = "in_progress", "waiting_human", "blocked", "done"
DELIVERED = "delivered"
"""The stage of a team that is done, and not yet archived."""
PENDING, CLAIMED, RUNNING, COMPLETED, SKIPPED = "pending", "claimed", "running", "completed", "skipped"
FAILED, CANCELLED = "failed", "cancelled"
CAPTAIN = "captain"
"""The user's own agent: the one owner of a step that the engine does not start."""

Json = dict[str, Any]
Record = TypeVar("Record")


class Step(TypedDict):
    """A node of the task graph: a profile's stage, or a team's task."""

    id: str
    role: str
    status: str
    dependencies: list[str]
    exclusive: bool
    """It changes the working tree or judges it, so no other such step may run beside it."""
    owner: str | None
    attempt_id: str | None
    attempts: int
    feedback: str
    agent_run_id: str | None
    prompt_trace_id: str
    artifact_path: str
    files_changed: list[str]
    commands_run: list[str]
    summary: str
    started_at: str | None
    completed_at: str | None
    task: NotRequired[Json]


class Workflow(TypedDict):
    schema_version: int
    session_id: str
    profile: str
    status: str
    current_stage: str
    steps: list[Step]
    summary: str
    blocked_reason: str
    files_changed: list[str]
    commands_run: list[str]
    updated_at: str
    outcome: str
    gate: str
    """The stage after which a person decides, while that is awaited."""
    human_gates: bool
    has_engine: bool
    """Set while an engine works on it. Set with the run lock free, it means that the engine was killed."""
    task_id: str
    contract: str
    """`approved` from the start, `drafted` by the planner and not yet confirmed, `confirmed`, or empty."""
    lang: str
    runner: str
    sandbox: str
    tier: str
    escalations: list[Json]
    repairs: int
    usage: dict[str, int]
    leftovers: dict[str, str]
    team: NotRequired[Json]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


def new_step(step_id: str, role: str, dependencies: list[str], exclusive: bool = False) -> Step:
    return Step(
        id=step_id, role=role, status=PENDING, dependencies=dependencies, exclusive=exclusive, owner=None,
        attempt_id=None, attempts=0, feedback="", agent_run_id=None, prompt_trace_id="", artifact_path="",
        files_changed=[], commands_run=[], summary="", started_at=None, completed_at=None,
    )  # fmt: skip


def new_workflow(session_id: str, profile: str, steps: list[Step], lang: str = "en") -> Workflow:
    return Workflow(
        schema_version=SCHEMA_VERSION, session_id=session_id, profile=profile, status=IN_PROGRESS,
        current_stage=steps[0]["role"] if steps else "", steps=steps, summary="", blocked_reason="", files_changed=[],
        commands_run=[], updated_at=now(), outcome="", gate="", human_gates=False, has_engine=False, task_id="",
        contract="", lang=lang, runner="", sandbox="", tier="cheap", escalations=[], repairs=0,
        usage={"input_tokens": 0, "output_tokens": 0}, leftovers={},
    )  # fmt: skip


def filled(file: JsonFile, data: object, blank: Record) -> Record:
    """`data`, with the values of `blank` for its missing keys. A value of another kind is refused."""
    defaults = cast(Json, blank)
    if not isinstance(data, dict):
        raise Refusal(msg.WRONG_VALUE.error(file.path, key="steps"))
    if isinstance(version := data.get("schema_version"), int) and version > SCHEMA_VERSION:
        raise Refusal(msg.NEWER_FORMAT.error(file.path))
    found = defaults | {key: value for key, value in data.items() if value is not None}
    for key, default in defaults.items():
        if default is not None and type(found[key]) is not type(default):
            raise Refusal(msg.WRONG_VALUE.error(file.path, file.line(key), key=key))
    return cast(Record, found)


def workflow_of(file: JsonFile) -> Workflow:
    workflow = filled(file, file.data, new_workflow("", "", []))
    if not workflow["steps"]:
        raise Refusal(msg.NO_STEPS.error(file.path, file.line("steps")))
    blank = new_step("", "", [])
    kinds = [(key, type(value)) for key, value in blank.items() if value is not None]
    workflow["steps"] = [
        step
        if type(step) is dict
        and step.keys() >= blank.keys()
        and all(type(step.get(key)) is kind for key, kind in kinds)
        else filled(file, step, new_step("", "", []))
        for step in workflow["steps"]
    ]
    for step in workflow["steps"]:
        step["id"] = step["id"] or step["role"]
    return workflow


def is_final(row: Json) -> bool:
    """Whether a row of the index can be taken at its word. A delivered team may still be given more work."""
    return row.get("status") == DONE and row.get("current_stage") != DELIVERED
