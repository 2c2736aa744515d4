"""The record of one agent's run, and of each tool that it called."""

from agt.store.records import FAILED, RUNNING, SCHEMA_VERSION, Json, new_id, now
from agt.store.session import Session

MOST_LOGGED_CHARACTERS = 4000


class AgentRun:
    def __init__(self, session: Session, role: str, runner: str, prompt: str) -> None:
        self.session = session
        self.role = role
        self.id = new_id("run")
        self.prompt_id = session.add_prompt(role, prompt)
        self.files_changed: list[str] = []
        self.commands_run: list[str] = []
        self.metadata: Json = {"input_tokens": 0, "output_tokens": 0}
        self._record: Json = {
            "schema_version": SCHEMA_VERSION, "session_id": session.id, "agent_run_id": self.id, "role": role,
            "status": RUNNING, "runner": runner, "input": prompt, "output": "", "started_at": now(),
            "completed_at": None, "error": "", "metadata": self.metadata,
        }  # fmt: skip
        _save(session, self._record)
        session.event("agent_run_started", runner, role, RUNNING, agent_run_id=self.id)

    def log_tool(
        self, kind: str, name: str, given: object, output: str, seconds: float, exit_code: int | None = None
    ) -> None:
        """`kind` is `tool`, `command`, `check`, or `refused`."""
        record = {"at": now(), "session_id": self.session.id, "agent_run_id": self.id, "role": self.role, "kind": kind}
        given = (
            {key: _shortened(value) for key, value in given.items()} if isinstance(given, dict) else _shortened(given)
        )
        facts = {"name": name, "input": given, "output": _shortened(output), "exit_code": exit_code}
        self.session.state.log(
            f"{self.session.folder}/tool-calls.jsonl", record | facts | {"duration_ms": round(seconds * 1000)}
        )

    def end(self, status: str, output: str = "", error: str = "") -> None:
        if self._record["status"] == RUNNING:
            self._record |= {"status": status, "output": output, "error": error, "completed_at": now()}
            _save(self.session, self._record)
            self.session.event("agent_run_completed", error, self.role, status, agent_run_id=self.id)


def as_they_stand(session: Session, is_alive: bool) -> list[Json]:
    killed = {"status": FAILED, "error": "interrupted"}
    return [run | killed if run.get("status") == RUNNING and not is_alive else run for run in session.agent_runs()]


def close_abandoned(session: Session) -> None:
    for stored, true in zip(session.agent_runs(), as_they_stand(session, False), strict=True):
        if stored != true:
            _save(session, true)


def _save(session: Session, record: Json) -> None:
    session.state.save(f"{session.folder}/agents/{record['agent_run_id']}.json", record)


def _shortened(value: object) -> object:
    if not isinstance(value, str) or len(value) <= MOST_LOGGED_CHARACTERS:
        return value
    return f"{value[: MOST_LOGGED_CHARACTERS // 2]}\n…\n{value[-MOST_LOGGED_CHARACTERS // 2 :]}"
