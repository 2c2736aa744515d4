"""Brings sessions of the earlier Python runtime into this state folder. The source is only read."""

import hashlib
import re
from contextlib import suppress

from aet.errors import Refusal
from aet.findings import Finding
from aet.fs import Folder
from aet.protocol.jsonfile import JsonFile, read_json
from agt.messages import state as msg
from agt.profiles import stages as profile_stages
from agt.store.files import StateFolder
from agt.store.project import Project
from agt.store.records import (
    BLOCKED,
    COMPLETED,
    DONE,
    IN_PROGRESS,
    PENDING,
    SCHEMA_VERSION,
    WAITING_HUMAN,
    Json,
    Workflow,
    new_step,
    new_workflow,
    now,
)
from agt.store.session import ID, Session

PLACES = ("_runtime/sessions", ".agt/_runtime/sessions", ".agent-team/_runtime/sessions")
STAGES = profile_stages.STAGES["full"]
_FILES = ("session.json", "workflow_summary.json")
_ROLES = {role.replace("_", ""): role for role in STAGES} | {"product": STAGES[1], "dev": STAGES[4], "qa": STAGES[5]}
_STEP_STATUSES = dict.fromkeys(("completed", "passed", "recommendedgo", "approved"), COMPLETED)
_STEP_STATUSES |= dict.fromkeys(("blocked", "failed"), BLOCKED)


def migrate(source: Folder, project: Project, apply: bool, findings: list[Finding]) -> Json:
    folders = [
        f"{place}/{name}" for place in PLACES for name in source.names(place) if source.is_dir(f"{place}/{name}")
    ]
    items, taken = [], set[str]()
    for folder in folders:
        item: Json = {"source": source.at(folder), "source_session_id": folder.rpartition("/")[2], "session_id": None}
        try:
            item |= _migrate_one(source, folder, project, apply, taken)
        except Refusal as refusal:
            cause = refusal.findings[0]
            findings.append(msg.NOT_MIGRATED.warning(source.at(cause.path or folder), cause.line, cause=cause.message))
            item |= {"status": "skipped", "reason": cause.message.say("en")}
        items.append(item)
    statuses = [item["status"] for item in items]
    counts = {
        "migrated": statuses.count("complete"),
        "partial": statuses.count("partial"),
        "skipped": statuses.count("skipped"),
    }
    return {"dry_run": not apply, "scanned": len(items), **counts, "items": items}


def _migrate_one(source: Folder, folder: str, project: Project, apply: bool, taken: set[str]) -> Json:
    files = [file for name in _FILES if (file := read_json(source, f"{folder}/{name}"))]
    if not files:
        raise Refusal(msg.NO_LEGACY_FILES.error(folder))
    old: Json = {key: value for file in files for key, value in file.data.items() if value not in (None, "")}
    old_id = str(old.get("session_id", folder.rpartition("/")[2]))
    session = Session(project.state, _new_id(old_id))
    if session.id in taken:
        session = Session(project.state, _new_id(f"{old_id} in {folder}"))
    taken.add(session.id)
    status = "complete" if len(files) == len(_FILES) else "partial"
    existed = project.state.exists(f"{session.folder}/session.json")
    if apply and not existed:
        migration = {"source_root": source.path, "source_session_id": old_id, "status": status}
        _write(session, source, folder, files, old, migration)
    return {"source_session_id": old_id, "session_id": session.id, "status": status, "already_migrated": existed}


def _new_id(old_id: str) -> str:
    if ID.fullmatch(plain := f"migrated-{old_id}"):
        return plain
    digest = hashlib.sha256(old_id.encode(errors="replace")).hexdigest()[:8]
    return f"migrated-{re.sub('[^A-Za-z0-9]+', '-', old_id).strip('-')[:60]}-{digest}"


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()


def _workflow(session_id: str, old: Json) -> Workflow:
    steps = [new_step(role, role, list(STAGES[:index][-1:])) for index, role in enumerate(STAGES)]
    said = old["stage_statuses"] if isinstance(old.get("stage_statuses"), dict) else {}
    statuses = {
        _ROLES.get(_plain(stage)): _STEP_STATUSES.get(_plain(status), PENDING) for stage, status in said.items()
    }
    for step in steps:
        step["status"] = statuses.get(step["role"], PENDING)
    workflow, state = new_workflow(session_id, "full", steps), _plain(old.get("current_state"))
    workflow["status"] = (
        WAITING_HUMAN if state.startswith("waitfor") else state if state in (DONE, BLOCKED) else IN_PROGRESS
    )
    workflow["current_stage"] = _ROLES.get(_plain(old.get("current_stage")), STAGES[-1] if state == DONE else STAGES[0])
    workflow["summary"], workflow["blocked_reason"] = str(old.get("summary", "")), str(old.get("blocked_reason", ""))
    return workflow


def _write(session: Session, source: Folder, folder: str, files: list[JsonFile], old: Json, migration: Json) -> None:
    """Until session.json is there, a second run starts this one afresh."""
    state = session.state
    for path in state.files(session.folder):
        with suppress(Refusal):
            state.remove(path)
    for event in StateFolder(source.path).logged(f"{folder}/events.jsonl"):
        stage = event.get("stage") or event.get("role")
        facts = {
            "at": event.get("at"),
            "session_id": session.id,
            "kind": event.get("kind"),
            "role": _ROLES.get(_plain(stage), stage),
        }
        state.log(
            f"{session.folder}/events.jsonl",
            facts | {"status": event.get("status"), "message": event.get("message", ""), "details": {"legacy": event}},
        )
    for file in files:
        session.add_artifact(
            "migration", f"legacy-{file.path.rpartition('/')[2]}", file.source.decode("utf-8-sig", "replace")
        )
    state.save(
        f"{session.folder}/migration.json", {"schema_version": SCHEMA_VERSION, **migration, "migrated_at": now()}
    )
    root = str(old.get("project_root", source.path))
    about = {
        "request": str(old.get("request") or old.get("raw_message", "")),
        "source": "migrated",
        "migration": migration,
    }
    about |= {"project_root": root, "repo_root": str(old.get("repo_root") or old.get("worktree_path", root))}
    about |= {key: str(old[key]) for key in ("created_at", "updated_at") if key in old}
    with state.exclusively():
        session.create(about, _workflow(session.id, old))
