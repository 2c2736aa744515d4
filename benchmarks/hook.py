"""The guard's decisions, beside a Python that does nothing."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Case, Check, aet, measure, new_repo, run


def guarded_repo(scratch: Path, verify: str = "pytest -q") -> Path:
    folder = new_repo(scratch)
    run(aet(), "init", "--lang", "en", "--hooks", folder=folder)
    terms = ["--allow", "src", "--allow", "tests/**/*.py", "--deny", "*.pem", "--verify", verify]
    run(aet(), "new", "An open task", *terms, "--approve", folder=folder)
    return folder


def event(folder: Path, tool: str, **arguments: str) -> Case:
    payload = {"hook_event_name": "PreToolUse", "cwd": str(folder), "tool_name": tool, "tool_input": arguments}
    return Case([aet(), "hook", "--host", "claude"], folder, json.dumps(payload).encode())


def checks(scratch: Path) -> Iterator[Check]:
    folder = guarded_repo(scratch)
    cases = {
        "an edit that passes": event(folder, "Write", file_path="tests/unit/test_a.py", content=""),
        "an edit that is denied": event(folder, "Write", file_path="docs/a.md", content=""),
        "a command that passes": event(folder, "Bash", command="git status && pytest -q | tail -5 > src/log"),
        "a command that is asked about": event(folder, "Bash", command="npm install"),
    }
    figures = measure(cases | {"bare": Case([str(Path(aet()).with_name("python")), "-c", "pass"], folder)}, rounds=41)
    bare = figures.pop("bare").ms
    for name, figure in figures.items():
        yield Check(
            f"{name} / bare Python", figure.ms / bare, 4 if "edit" in name else 6, f"{figure.ms:.0f} ms, {bare:.0f} ms"
        )
