"""One session's files. `workflow.json` is the truth; `session.json` and the index follow it."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache

from aet.errors import Refusal
from aet.fs import Folder
from aet.protocol.jsonfile import JsonFile, parse_json
from agt.messages import state as msg
from agt.store import index
from agt.store.files import StateFolder, damaged
from agt.store.records import (
    BLOCKED,
    CAPTAIN,
    CLAIMED,
    IN_PROGRESS,
    PENDING,
    RUNNING,
    SCHEMA_VERSION,
    Json,
    Workflow,
    filled,
    new_id,
    now,
    workflow_of,
)

ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}(?:\.[A-Za-z0-9_-]{1,20}){0,3}")
_BLANK = dict.fromkeys(("session_id", "request", "profile", "project_root", "repo_root", "created_at"), "")


def _parsed(path: str, source: bytes) -> Workflow:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(source), dict):
            return workflow_of(JsonFile(path, source, data))
    try:
        return workflow_of(parse_json(path, source))  # four times as slow, and it explains what is wrong
    except Refusal as refusal:
        raise damaged(refusal, path) from None


_shared = lru_cache(maxsize=8)(_parsed)


class Session:
    def __init__(self, state: StateFolder, session_id: str, main: StateFolder | None = None) -> None:
        """`main` holds the index, where `state` is a task worktree's."""
        self.state = state
        self.main = main or state
        self.id = session_id
        self.folder = f"sessions/{session_id}"
        self.run_lock = f"{self.folder}/run.lock"

    def about(self) -> Json:
        file = self.state.load(f"{self.folder}/session.json")
        if file is None:
            raise Refusal(msg.NO_SUCH_SESSION.error(name=self.id))
        return filled(file, file.data, dict[str, object](_BLANK) | {"prompt_trace_ids": []})

    @cached_property
    def root(self) -> Folder:
        """Where the work happens. With the state in its usual place, that still holds after a move."""
        about = self.about()
        is_usual = about.get("state_root") == Folder(about["repo_root"]).at(".agt")
        return Folder(self.state.at("..") if is_usual else about["repo_root"])

    def workflow(self) -> Workflow:
        """Shared between callers, so never to be changed: `editing` gives one that may be."""
        return _shared(self.state.at(f"{self.folder}/workflow.json"), self._source())

    def _source(self) -> bytes:
        if (source := self.state.read(f"{self.folder}/workflow.json")) is None:
            raise Refusal(msg.NO_SUCH_SESSION.error(name=self.id))
        return source

    def stamp(self, *names: str) -> list[tuple[int, int, int]]:
        """Differs once the workflow, or one of the named files, has been written."""
        places = [self.state.at(f"{self.folder}/{name}") for name in ("workflow.json", *names)]
        return [(info.st_ino, info.st_mtime_ns, info.st_size) for info in map(os.stat, filter(os.path.exists, places))]

    def as_it_stands(self) -> Workflow:
        """What a killed engine left says that it is running. This does not."""
        workflow = self.workflow()
        if not workflow["has_engine"] or self.state.is_locked(self.run_lock):
            return workflow
        workflow = _parsed(self.state.at(f"{self.folder}/workflow.json"), self._source())  # it may just have ended well
        if workflow["has_engine"]:
            workflow["has_engine"] = False
            for step in workflow["steps"]:
                if step["status"] in (CLAIMED, RUNNING) and step["owner"] != CAPTAIN:
                    step["status"] = PENDING
            if workflow["status"] == IN_PROGRESS:
                workflow["status"], workflow["blocked_reason"] = BLOCKED, msg.INTERRUPTED.say(workflow["lang"])
        return workflow

    def create(self, about: Json, workflow: Workflow) -> None:
        """The caller holds the main state's lock. Without session.json, which comes last, it does not exist."""
        time = now()
        about = {
            "schema_version": SCHEMA_VERSION, "session_id": self.id, "profile": workflow["profile"],
            "status": workflow["status"], "state_root": self.state.path, "created_at": time, "updated_at": time,
            "current_stage": workflow["current_stage"], "source": "new", "prompt_trace_ids": [],
        } | about  # fmt: skip
        for name in ("events", "tool-calls"):
            self.state.append(f"{self.folder}/{name}.jsonl", b"")
        self.state.save(f"{self.folder}/workflow.json", workflow)
        index.put(self.main, about)
        self.state.save(f"{self.folder}/session.json", about)

    @contextmanager
    def editing(self) -> Iterator[Workflow]:
        """A transaction: an exception leaves everything as it was."""
        with self.main.exclusively():
            path, source = self.state.at(f"{self.folder}/workflow.json"), self._source()
            workflow = _parsed(path, source)
            yield workflow
            if workflow != _shared(path, source):
                self._save(workflow)

    def _save(self, workflow: Workflow) -> None:
        steps, about = workflow["steps"], self.about()
        workflow["files_changed"] = sorted({path for step in steps for path in step["files_changed"]})
        workflow["commands_run"] = list(dict.fromkeys(command for step in steps for command in step["commands_run"]))
        workflow["updated_at"] = now()
        traces = [*about["prompt_trace_ids"], *(step["prompt_trace_id"] for step in steps)]
        derived = {"status": workflow["status"], "current_stage": workflow["current_stage"]}
        derived_too = {"prompt_trace_ids": list(dict.fromkeys(filter(None, traces)))}
        self.state.save(f"{self.folder}/workflow.json", workflow)
        if about != about | derived | derived_too:
            has_moved, about = about != about | derived, about | derived | derived_too | {"updated_at": now()}
            if has_moved:
                index.put(self.main, about)
            self.state.save(f"{self.folder}/session.json", about)

    def event(
        self, kind: str, message: str = "", role: str | None = None, status: str | None = None, **details: object
    ) -> None:
        record = {"at": now(), "session_id": self.id, "kind": kind, "role": role, "status": status, "message": message}
        self.state.log(f"{self.folder}/events.jsonl", record | {"details": details})

    def add_artifact(self, role: str, name: str, text: str) -> str:
        """Never over an earlier one. Returns its path within the session's folder."""
        stem, _, suffix = re.sub(r"[^\w.-]", "_", name).rpartition(".")
        with self.main.exclusively():
            taken = {each.casefold() for each in self.state.names(f"{self.folder}/artifacts")}
            names = (f"{stem}{f'-{number}' * (number > 1)}.{suffix}" for number in range(1, len(taken) + 2))
            name = next(each for each in names if each.casefold() not in taken)
            size = len(self.state.save_text(f"{self.folder}/artifacts/{name}", text))
        facts = {
            "artifact_id": new_id("artifact"),
            "role": role,
            "name": name,
            "path": f"artifacts/{name}",
            "bytes": size,
        }
        self.state.log(f"{self.folder}/artifacts/index.jsonl", self._stamped(facts))
        self.event("artifact_written", name, role)
        return f"artifacts/{name}"

    def add_prompt(self, role: str, text: str) -> str:
        prompt_id = new_id("prompt")
        path = f"prompt_traces/{prompt_id}/prompt.md"
        content = self.state.save_text(path, text)
        facts = {"prompt_id": prompt_id, "role": role, "path": path, "sha256": hashlib.sha256(content).hexdigest()}
        meta = self._stamped(facts | {"bytes": len(content)})
        self.state.save(f"prompt_traces/{prompt_id}/meta.json", meta)
        self.state.log("prompt_traces/index.jsonl", meta)
        self.event("prompt_trace_recorded", prompt_id, role)
        return prompt_id

    def _stamped(self, facts: Json) -> Json:
        return {"schema_version": SCHEMA_VERSION, "session_id": self.id, **facts, "created_at": now()}

    def events(self) -> list[Json]:
        return self.state.logged(f"{self.folder}/events.jsonl")

    def tool_calls(self) -> list[Json]:
        return self.state.logged(f"{self.folder}/tool-calls.jsonl")

    def artifacts(self) -> list[Json]:
        return self.state.logged(f"{self.folder}/artifacts/index.jsonl")

    def prompts(self) -> list[Json]:
        return [meta for meta in self.state.logged("prompt_traces/index.jsonl") if meta.get("session_id") == self.id]

    def agent_runs(self) -> list[Json]:
        names = (name for name in self.state.names(f"{self.folder}/agents") if name.endswith(".json"))
        runs = [file.data for name in names if (file := self.state.load(f"{self.folder}/agents/{name}"))]
        return sorted(runs, key=lambda run: str(run.get("started_at")))

    def stored_text(self, path: str) -> str | None:
        """Only a real file within the state folder: an index is a file that anyone can edit."""
        if (
            "\0" in path
            or self.state.resolve(path) != path
            or path.startswith(("..", "/"))
            or not self.state.is_file(path)
        ):
            return None
        return (self.state.read(path) or b"").decode(errors="replace")

    def artifact_text(self, path: str) -> str | None:
        return self.stored_text(f"{self.folder}/{path}")
