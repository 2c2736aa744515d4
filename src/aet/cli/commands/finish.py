from typing import Any

import click

from aet.cli.audits import show_review, show_runs
from aet.cli.changes import report_plan
from aet.cli.framework import command, dry_run_option, option, yes_option
from aet.cli.inputs import read_input
from aet.cli.progress import runner_with_progress
from aet.cli.session import Session
from aet.errors import Refusal, refuse_on_errors
from aet.findings import Finding
from aet.fs import decode
from aet.messages import cli_tasks as msg
from aet.messages.tasks import CHANGED_WHILE_ASKING
from aet.plan import carry_out
from aet.protocol import results
from aet.protocol.trace import check_trace
from aet.reports.review import of_audit
from aet.tasks import finish as finishing
from aet.tasks.current import CLOSING, Task
from aet.tasks.notes import parse_notes
from aet.tasks.record import Outcome
from aet.tasks.repository import require_repository, sign

COLOURS = {"success": "green", "partial": "yellow", "failed": "red", "blocked": "red"}


@command("finish", msg.HELP_FINISH)
@option("--summary", text=msg.OPTION_SUMMARY, metavar="TEXT")
@option("--input", "notes_file", text=msg.OPTION_INPUT, metavar="FILE")
@option("--trace", text=msg.OPTION_TRACE, metavar="FILE")
@option("--blocked", text=msg.OPTION_BLOCKED, metavar="REASON")
@dry_run_option
def finish(
    session: Session, summary: str | None, notes_file: str | None, trace: str | None, blocked: str | None, dry_run: bool
) -> None:
    if blocked is not None and not blocked.strip():
        raise click.UsageError(session.words(msg.EMPTY_REASON))
    if notes_file == trace == "-":
        raise click.UsageError(session.words(msg.ONE_STDIN))
    notes = parse_notes(notes_file, read_input(session, notes_file)) if notes_file else {}
    if summary:
        notes["summary"] = summary
    if trace:
        checked = check_trace(trace, decode(trace, read_input(session, trace)))
        refuse_on_errors(checked.findings)
        notes["trace"] = checked.text
    inputs = [session.root.resolve(session.place(name)) for name in (notes_file, trace) if name and name != "-"]
    runner = runner_with_progress(session)
    outcome = finishing.judge(session.root, notes, runner, blocked or "", dry_run, inputs)
    keys = show_review(session, of_audit(Task(None, outcome.approval, None), outcome.audit))
    advice = []
    if outcome.approval.baseline.dirty and outcome.status in CLOSING:
        from aet.gate.checks import older_changes_rejected

        own = {*(change.path for change in outcome.audit.changes), *outcome.audit.leftovers}
        advice = older_changes_rejected(session.root, outcome.approval, own)
    session.show_findings(outcome.findings + advice)
    _record(session, outcome, dry_run, keys, advice)


@command("accept", msg.HELP_ACCEPT)
@yes_option
@dry_run_option
def accept(session: Session, yes: bool, dry_run: bool) -> None:
    require_repository(session.root)
    via = "--yes" if yes else "terminal"
    shown = finishing.judge_acceptance(session.root, sign(session.root, via))
    terms = shown.approval.terms
    session.say(msg.TASK(task=terms.task_id, type=terms.type or "-", risk=terms.risk_level or "-"), bold=True)
    session.say(shown.notes.get("summary") or terms.goal, indent=2)
    show_runs(session, shown.audit.runs)
    session.say(msg.MANUAL_CHECKS if terms.manual_checks else msg.ONLY_YOUR_WORD, bold=True)
    for check in terms.manual_checks:
        session.say(check, indent=2)
    session.show_findings(shown.findings)
    if not dry_run:
        session.confirm(msg.ASK_ACCEPT, yes)
    outcome = shown if yes or dry_run else finishing.judge_acceptance(session.root, sign(session.root, via))
    if outcome.audit.fingerprint != shown.audit.fingerprint:
        raise Refusal(CHANGED_WHILE_ASKING.error("."))
    _record(session, outcome, dry_run, {}, [])


def _record(session: Session, outcome: Outcome, dry_run: bool, keys: dict[str, Any], advice: list[Finding]) -> None:
    plan = carry_out(lambda: finishing.plan_record(session.root, outcome), dry_run)
    keys |= report_plan(session, plan, dry_run, listing=False)
    status = outcome.status
    session.say(msg.STATUS(status=status), COLOURS[status], bold=True)
    if outcome.open_nodes:
        session.say(msg.NODES_REMAIN(nodes="; ".join(outcome.open_nodes)))
    elif status == results.PARTIAL:
        session.say(msg.NEEDS_ACCEPTANCE)
    session.conclude(
        outcome.findings + advice, status in CLOSING, task_id=outcome.approval.task_id, status=status, **keys
    )
