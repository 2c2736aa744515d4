"""`session-index.json`: every session, newest first, and where its state is. Its callers hold the lock to write."""

from agt.store.files import StateFolder
from agt.store.records import SCHEMA_VERSION, Json

PATH = "session-index.json"
_FROM_SESSION = ("session_id", "request", "status", "current_stage", "profile", "project_root", "state_root")


def rows(state: StateFolder) -> list[Json]:
    file = state.load(PATH)
    listed = file.data.get("sessions") if file else None
    return [row for row in listed if isinstance(row, dict) and "session_id" in row] if isinstance(listed, list) else []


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
