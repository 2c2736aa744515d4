"""`session-index.json`: every session, newest first, and where its state is. Its callers hold the lock to write."""

import os
from collections.abc import Iterator
from contextlib import suppress

from aet import git
from aet.errors import Refusal
from aet.fs import Folder
from agt.store.files import StateFolder
from agt.store.records import SCHEMA_VERSION, Json

PATH = "session-index.json"
_FROM_SESSION = ("session_id", "request", "status", "current_stage", "profile", "project_root", "state_root")


def rows(state: StateFolder) -> list[Json]:
    if (file := state.load(PATH)) is None:
        return scan(state)
    listed = file.data.get("sessions")
    return [row for row in listed if isinstance(row, dict) and "session_id" in row] if isinstance(listed, list) else []


def scan(state: StateFolder) -> list[Json]:
    """The rows as the sessions themselves give them, here and in a main checkout's task worktrees."""
    found = [row_of(about) for about in _sessions_in(state)]
    if os.path.isdir(root := state.at("..")) and (top := git.top_level(root)) and os.path.isdir(f"{top}/.git"):
        listed = git.attempt(root, "worktree", "list", "--porcelain").stdout.splitlines()
        for tree in (os.fsdecode(line[9:]) for line in listed if line.startswith(b"worktree ")):
            other = StateFolder(os.path.join(tree, Folder(top).relative(root), ".agt"))
            if other.path != state.path:
                found += (row_of(about) for about in _sessions_in(other) if about.get("worktree"))
    return sorted(found, key=lambda row: str(row["created_at"]), reverse=True)


def _sessions_in(state: StateFolder) -> Iterator[Json]:
    for name in state.names("sessions"):
        with suppress(Refusal):
            if file := state.load(f"sessions/{name}/session.json"):
                yield file.data | {"session_id": name}


def row_of(session: Json) -> Json:
    worktree = session.get("worktree") or {}
    return {
        **{key: session.get(key) for key in _FROM_SESSION},
        "request": str(session.get("request"))[:300],
        "worktree_path": worktree.get("path"),
        **{key: worktree.get(key) for key in ("branch", "base_ref", "base_commit")},
        **{key: session.get(key) for key in ("created_at", "updated_at")},
    }


def put(state: StateFolder, session: Json) -> None:
    listed = [row for row in rows(state) if row["session_id"] != session["session_id"]] + [row_of(session)]
    listed.sort(key=lambda row: str(row.get("created_at")), reverse=True)
    state.save(PATH, {"schema_version": SCHEMA_VERSION, "sessions": listed})
