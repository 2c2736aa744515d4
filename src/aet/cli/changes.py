"""Shows what a plan did, or would do."""

import posixpath
from typing import Any

import click

from aet.cli.session import Session, uses_colour
from aet.messages import cli as msg
from aet.plan import Plan, Step
from aet.protocol.layout import RESULT_FILES
from aet.text import printable


def report_plan(session: Session, plan: Plan, dry_run: bool, listing: bool = True) -> dict[str, Any]:
    """Prints the changes and backups, and returns their JSON keys."""
    if listing or dry_run or session.verbose:
        for step in plan.changes():
            session.say(msg.CHANGE(action=msg.ACTIONS[step.action], path=step.path), indent=2)
    saved = [(path, backup) for path, backup in plan.backups.items() if path not in RESULT_FILES]
    if results := [backup for path, backup in plan.backups.items() if path in RESULT_FILES]:
        saved.append((session.words(msg.RESULT_FILES), posixpath.dirname(results[0]) + "/"))
    for path, backup in saved:
        session.say((msg.WOULD_BACK_UP if dry_run else msg.BACKED_UP)(path=path, backup=backup), "yellow")
    session.show_findings(plan.findings)
    if dry_run:
        session.say(msg.DRY_RUN)
    return {
        "dry_run": dry_run,
        "changes": [{"path": step.path, "action": step.action} for step in plan.changes()],
        "backups": [{"path": path, "backup": backup} for path, backup in plan.backups.items()],
    }


def unified_diff(steps: list[Step]) -> list[str]:
    import difflib

    def lines(content: bytes | None) -> list[str]:
        return (content or b"").decode(errors="replace").splitlines()

    return [
        line
        for step in steps
        for line in difflib.unified_diff(
            lines(step.before), lines(step.after), f"a/{step.path}", f"b/{step.path}", lineterm=""
        )
    ]


def show_diff(session: Session, lines: list[str]) -> None:
    if session.as_json or not lines:
        return
    text = "\n".join(map(printable, lines))
    if uses_colour():
        from rich.console import Console
        from rich.syntax import Syntax

        Console().print(Syntax(text, "diff", theme="ansi_dark").highlight(text), soft_wrap=True, end="")
    else:
        click.echo(text)
