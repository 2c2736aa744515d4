"""init, doctor and next, beside the nearest commands of Spec Kit and OpenSpec."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import TOOLS, Case, Check, aet, measure, new_repo, run, venv_with

LIMITS = {"init": 0.4, "doctor": 0.5, "next": 0.25}


def checks(scratch: Path) -> Iterator[Check]:
    specify = str(venv_with("spec-kit", "specify-cli==1.2.3") / "specify")
    run("npm", "install", "--prefix", TOOLS / "openspec", "@fission-ai/openspec@1.13.2")
    openspec = str(TOOLS / "openspec/node_modules/.bin/openspec")
    unattended = ["--here", "--force", "--non-interactive", "--ignore-agent-tools"]
    tools = {
        "aet": {"init": [aet(), "init", "--lang", "en"], "doctor": [aet(), "doctor"], "next": [aet(), "next"]},
        "Spec Kit": {
            "init": [specify, "init", *unattended, "--integration", "claude"],
            "doctor": [specify, "check"],
            "next": [specify, "integration", "status"],
        },
        "OpenSpec": {
            "init": [openspec, "init", "--tools", "claude,codex", "."],
            "doctor": [openspec, "doctor"],
            "next": [openspec, "status"],
        },
    }
    installs = {name: new_repo(scratch) for name in tools}
    for name, commands in tools.items():
        run(*commands["init"], folder=installs[name])

    run(aet(), "new", "An open task", "--allow", "src", "--verify", "true", "--approve", folder=installs["aet"])

    for job, limit in LIMITS.items():
        folders = dict.fromkeys(tools, lambda: new_repo(scratch)) if job == "init" else installs
        figures = measure({name: Case(commands[job], folders[name]) for name, commands in tools.items()})
        detail = ", ".join(f"{name} {figure.ms:.0f} ms" for name, figure in figures.items())
        ours = figures.pop("aet")
        yield Check(f"{job} / faster rival", ours.ms / min(figure.ms for figure in figures.values()), limit, detail)
        yield Check(f"{job}, MB", ours.mb, 60)
