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
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_", "OPENAI_"))
} | {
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
    if not (TOOLS / name).exists():
        run(sys.executable, "-m", "venv", TOOLS / name)
    run(TOOLS / name / "bin/python", "-m", "pip", "install", "--quiet", *install)
    return TOOLS / name / "bin"


@cache
def aet() -> str:
    return str(venv_with("aet", CHECKOUT) / "aet")


def new_repo(scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    run("git", "init", "-q", folder=folder)
    run("git", "config", "user.name", "Bench", folder=folder)
    run("git", "config", "user.email", "bench@example.com", folder=folder)
    return folder


def measure(cases: dict[str, Case], rounds: int = ROUNDS) -> dict[str, Figure]:
    """The median time of each case, after a first run that warms up and measures peak memory."""
    memory = {name: _peak_megabytes(case) for name, case in cases.items()}
    times = [{name: _once(case)[0] for name, case in cases.items()} for _ in range(rounds)]
    return {name: Figure(statistics.median(each[name] for each in times), memory[name]) for name in cases}


def _peak_megabytes(case: Case) -> float:
    # A child's peak starts at its parent's size, so a small launcher stands in between.
    launcher = [sys.executable, "-S", str(Path(__file__).with_name("peak_memory.py"))]
    return float(_once(case._replace(command=launcher + case.command))[1].split()[-1])


def _once(case: Case) -> tuple[float, bytes]:
    folder = case.folder() if callable(case.folder) else case.folder
    started = time.perf_counter()
    done = subprocess.run(case.command, cwd=folder, env=ENVIRONMENT, input=case.feed, capture_output=True)
    elapsed = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{case.command} failed in {folder}:\n{done.stdout.decode()}{done.stderr.decode()}")
    return elapsed * 1000, done.stdout
