"""history on large archives, and whether next and the guard notice their size."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Case, Check, aet, measure, run
from benchmarks.hook import event, guarded_repo


def with_archive(scratch: Path, size: int) -> Path:
    folder = guarded_repo(scratch, verify="true")
    (folder / "src").mkdir()
    for number in range(8):
        (folder / f"src/module_{number}.py").write_text("changed")
    run(aet(), "finish", folder=folder)
    run(aet(), "archive", folder=folder)
    [record] = folder.glob("ai/project/archive/2*")
    for number in range(1, size):
        shutil.copytree(record, record.with_name(f"{record.name}-{number}"))
    run("git", "add", "-A", folder=folder)
    run("git", "commit", "-qm", "Past tasks", folder=folder)
    run(aet(), "new", "An open task", "--allow", "src", "--verify", "true", "--approve", folder=folder)
    return folder


def checks(scratch: Path) -> Iterator[Check]:
    one, thousand, most = (with_archive(scratch, size) for size in (1, 1000, 10_000))
    cases = {"doctor": Case([aet(), "doctor"], thousand)}
    cases |= {"1,000": Case([aet(), "history"], thousand), "10,000": Case([aet(), "history"], most)}
    ms = {name: figure.ms for name, figure in measure(cases, rounds=5).items()}
    yield Check(
        "history of 1,000 / doctor", ms["1,000"] / ms["doctor"], 3, f"{ms['1,000']:.0f} ms, {ms['doctor']:.0f} ms"
    )
    yield Check("history of 10,000 / of 1,000", ms["10,000"] / ms["1,000"], 10, f"{ms['10,000']:.0f} ms")
    for name, case in (
        ("next", lambda at: Case([aet(), "next"], at)),
        ("hook", lambda at: event(at, "Write", file_path="src/a")),
    ):
        small, large = measure({"small": case(one), "large": case(most)}).values()
        yield Check(
            f"{name} with 10,000 archived / with 1", large.ms / small.ms, 1.1, f"{large.ms:.0f} ms, {small.ms:.0f} ms"
        )
