"""Times whole commands from an installed wheel. Rivals take turns within each round, so that load hits all alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]
TOOLS = CHECKOUT / ".cache" / "bench"
ROUNDS = 15
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_"))} | {
    "OPENSPEC_TELEMETRY": "0",
    "DO_NOT_TRACK": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
}


class Case(NamedTuple):
    command: list[str]
    folder: Path | Callable[[], Path]
    """A function gives a fresh folder for each run, outside the timing."""
    feed: bytes = b""


class Figure(NamedTuple):
    ms: float
    mb: float


class Check(NamedTuple):
    name: str
    value: float
    limit: float
    detail: str = ""


def run(*command: object, folder: Path = CHECKOUT) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def venv_with(name: str, *install: object) -> Path:
    run(sys.executable, "-m", "venv", TOOLS / name)
    run(TOOLS / name / "bin/python", "-m", "pip", "install", "--quiet", *install)
    return TOOLS / name / "bin"


@cache
def aet() -> str:
    venv_with("aet", CHECKOUT)
    return str(venv_with("aet", "--force-reinstall", "--no-deps", CHECKOUT) / "aet")


def new_repo(scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    run("git", "init", "-q", folder=folder)
    run("git", "config", "user.name", "Bench", folder=folder)
    run("git", "config", "user.email", "bench@example.com", folder=folder)
    return folder


def measure(cases: dict[str, Case], rounds: int = ROUNDS) -> dict[str, Figure]:
    """The median time and the peak memory of each case, after one run to warm up."""
    samples = [{name: _once(case) for name, case in cases.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Figure(statistics.median(each[name].ms for each in samples), max(each[name].mb for each in samples))
        for name in cases
    }


def _once(case: Case) -> Figure:
    folder = case.folder() if callable(case.folder) else case.folder
    with tempfile.TemporaryFile() as feed:
        feed.write(case.feed)
        feed.seek(0)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started = time.perf_counter()
        process = subprocess.Popen(case.command, cwd=folder, env=ENVIRONMENT, stdin=feed, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
    if status:
        sys.exit(f"{case.command} failed in {folder}")
    return Figure(elapsed * 1000, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
