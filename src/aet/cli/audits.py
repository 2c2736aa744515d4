"""Shows an audit, as text and as JSON."""

from typing import Any

from aet.cli.session import Session
from aet.evidence.audit import Audit, work_in
from aet.evidence.runner import CommandRun
from aet.messages import cli_tasks as msg
from aet.messages.audit import KINDS
from aet.protocol import records

TAIL_LINES = 15


def show_audit(session: Session, audit: Audit | None) -> dict[str, Any]:
    """Returns its JSON keys."""
    changes = {change: audit.changes[change] for change in work_in(audit.changes)} if audit else {}
    runs = audit.runs if audit else []
    if session.verbose:
        for change, ruling in changes.items():
            session.say(msg.CHANGE(kind=KINDS[change.kind], path=change.path, term=ruling.term or "-"), indent=2)
    show_runs(session, runs)
    return {
        "files": [
            {"path": change.path, "change_type": change.kind, "permitted": ruling.permits, "term": ruling.term or None}
            for change, ruling in changes.items()
        ],
        "commands": [records.dump(run) for run in runs],
    }


def show_runs(session: Session, runs: list[CommandRun]) -> None:
    for run in runs:
        said = msg.PASSED if run.passed else msg.FAILED
        session.say(said(command=run.command, seconds=f"{run.duration_seconds:.1f}"), "green" if run.passed else "red")
        if not run.passed or session.verbose:
            for line in run.output_tail.splitlines()[-TAIL_LINES:]:
                session.say(f"| {line}", indent=2)
