"""agt: status, the engine's own cost for a stage, the session list, and a team's tools."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.harness import CHECKOUT, ENVIRONMENT, Case, Check, measure, new_repo, run, venv_with
from tests.runtime.model import Model


def median_ms(action: Callable[[int], object]) -> float:
    times = []
    for number in range(21):
        started = time.perf_counter()
        action(number)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def multiply_sessions(folder: Path, size: int) -> None:
    """One in five is unfinished: the index alone does not tell their status."""
    index = json.loads((folder / ".agt/session-index.json").read_bytes())
    waiting, done = index["sessions"]
    for number in range(size - 2):
        row = done if number % 5 else waiting
        (copy := folder / f".agt/sessions/copy-{number}").mkdir()
        for name in ("session.json", "workflow.json"):
            (copy / name).write_bytes((folder / ".agt/sessions" / row["session_id"] / name).read_bytes())
        index["sessions"].append(row | {"session_id": copy.name})
    (folder / ".agt/session-index.json").write_text(json.dumps(index))


def stage_ms(agt: str, folder: Path) -> float:
    """Through the SDK, with a model that answers at once. The first stage imports the SDK, and is left out."""
    model = Model()
    done = subprocess.run(
        [agt, "run", "--profile", "full", "--json"],
        cwd=folder,
        env=ENVIRONMENT | model.env,
        capture_output=True,
        check=True,
    )
    model.shutdown()
    ends = [datetime.fromisoformat(step["completed_at"]) for step in json.loads(done.stdout)["workflow"]["steps"]]
    return (ends[-1] - ends[0]).total_seconds() * 1000 / (len(ends) - 1)


def list_ms(agt: str, folder: Path) -> float:
    with subprocess.Popen(
        [agt, "server", "--port", "0"], cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with httpx.Client(
                base_url=server.stdout.readline().split()[-1].partition("?")[0], trust_env=False
            ) as client:
                return median_ms(lambda _: client.get("/api/sessions").raise_for_status())
        finally:
            server.terminate()


def reject_first_reviews(folder: Path) -> None:
    [path] = folder.glob(".agt/sessions/*/workflow.json")
    workflow = json.loads(path.read_bytes())
    for step in workflow["steps"][100:150]:
        step["status"], step["task"]["verdict"] = "completed", "needs_revision"
    path.write_text(json.dumps(workflow))


def team_checks(agt: str, folder: Path, with_reviews: bool) -> Iterator[Check]:
    """With reviews, 50 tasks have two each, and the first has asked for revision."""
    server = StdioServerParameters(command=agt, args=["mcp"], cwd=folder, env=ENVIRONMENT)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, **arguments: object) -> None:
            result = portal.call(client.call_tool, f"agent_teams_{tool}", arguments)
            assert not result.is_error, result

        tasks = [
            {"id": f"t{n}", "subject": f"Task {n}", "dependencies": [f"t{n - 50}"] * (n >= 50)} for n in range(200)
        ]
        for n in range(100, 200) if with_reviews else ():
            tasks[n] |= {"kind": "review", "reviewedTaskId": f"t{n % 50}", "assignee": "m0"}
        call("create", name="Large", plan={"members": [{"name": f"m{n}"} for n in range(8)], "tasks": tasks})
        run(agt, "team", "approve", "--yes", folder=folder)
        call("claim_task", task_id="t0")
        if with_reviews:
            reject_first_reviews(folder)
        for tool, action in {
            "status": lambda n: call("status"),
            "update_task": lambda n: call("update_task", task_id="t0", output=f"Step {n}"),
            "send_message": lambda n: call("send_message", to="m0", content=f"Note {n}"),
            "create_task": lambda n: call("create_task", subject=f"More {n}"),
        }.items():
            yield Check(f"{tool}, 200 tasks{', 100 are reviews' * with_reviews}, ms", median_ms(action), 50)


def checks(scratch: Path) -> Iterator[Check]:
    programs, folder = venv_with("agt", f"{CHECKOUT}[runtime]"), new_repo(scratch)
    aet, agt = str(programs / "aet"), str(programs / "agt")
    run(aet, "init", "--lang", "en", folder=folder)
    run(agt, "run", "A request", folder=folder)
    run(agt, "run", "A request", "--profile", "full", "--human-gates", folder=folder)
    multiply_sessions(folder, 1000)
    status, doctor = measure(
        {"status": Case([agt, "status"], folder), "doctor": Case([aet, "doctor"], folder)}
    ).values()
    yield Check(
        "agt status, 1,000 sessions / aet doctor", status.ms / doctor.ms, 1, f"{status.ms:.0f} ms, {doctor.ms:.0f} ms"
    )
    yield Check("GET /api/sessions, 1,000 sessions, ms", list_ms(agt, folder), 200)
    run(aet, "new", "A task", "--allow", "src", "--verify", "true", "--approve", folder=folder)
    yield Check("the engine's time for a stage, ms", stage_ms(agt, folder), 100)
    for with_reviews in (False, True):
        yield from team_checks(agt, new_repo(scratch), with_reviews)
