"""The lists of sessions and projects, and what has changed in them."""

import os
from contextlib import suppress

from aet.errors import Refusal
from agt.store.project import Project
from agt.store.records import BLOCKED, IN_PROGRESS, WAITING_HUMAN, Json, is_final, now


def projects(rows: list[Json]) -> list[Json]:
    by_root: dict[str, list[Json]] = {}
    for row in rows:
        by_root.setdefault(str(row.get("project_root")), []).append(row)
    return [
        {
            "name": os.path.basename(root),
            "project_root": root,
            "worktrees": sorted({row["worktree_path"] for row in sessions if row.get("worktree_path")}),
            "sessions": sessions,
        }
        for root, sessions in by_root.items()
    ]


def snapshot(rows: list[Json]) -> Json:
    listed, statuses = projects(rows), [row.get("status") for row in rows]
    stats = {
        "projects": len(listed),
        "worktrees": sum(len(each["worktrees"]) for each in listed),
        "sessions": len(rows),
    }
    stats |= {
        "active": statuses.count(IN_PROGRESS),
        WAITING_HUMAN: statuses.count(WAITING_HUMAN),
        BLOCKED: statuses.count(BLOCKED),
    }
    return {"generated_at": now(), "stats": stats, "projects": listed}


def stamps(project: Project) -> dict[str, object]:
    """A value for each session that differs once anything about it has changed, its engine's death included."""
    found: dict[str, object] = {}
    for row in project.listing([]):
        found[row["session_id"]] = [row.get("status"), row.get("updated_at")]
        if not is_final(row):
            with suppress(Refusal, OSError):
                found[row["session_id"]] = [
                    row.get("status"),
                    project.session_of(row).stamp("events.jsonl", "tool-calls.jsonl"),
                ]
    return found
