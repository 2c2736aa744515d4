import click

from aet.cli.audits import show_review
from aet.cli.framework import command, flag, option, strict_option
from aet.cli.progress import runner_with_progress
from aet.cli.session import Session
from aet.findings import passes
from aet.messages import cli_tasks as msg
from aet.reports import review as reviews
from aet.tasks import verify as audits


@command("verify", msg.HELP_VERIFY, reports=True)
@flag("--no-run", text=msg.OPTION_NO_RUN)
@option("--base", text=msg.OPTION_BASE, metavar="REF")
@flag("--staged", text=msg.OPTION_STAGED)
@strict_option
def verify(session: Session, no_run: bool, base: str | None, staged: bool, strict: bool) -> None:
    runner = None if no_run else runner_with_progress(session)
    if base is None and not staged:
        verdict = audits.verify(session.root, runner)
        review, findings, was_audited = (
            reviews.of_audit(verdict.task, verdict.audit),
            verdict.findings,
            bool(verdict.audit),
        )
    elif (base is not None) == staged or base == "":
        raise click.UsageError(session.words(msg.BASE_OR_STAGED))
    else:
        from aet.gate.checks import check_branch, check_staged

        gate = check_branch(session.root, base, runner, strict) if base else check_staged(session.root)
        review, findings = reviews.of_gate(gate), gate.findings
        was_audited = all(file.permitted for file in review.files)
    session.review = review
    keys = show_review(session, review)
    session.show_findings(findings)
    ok = passes(findings, strict)
    if not ok:
        session.say(msg.BREACHED, "red", bold=True)
    elif was_audited:
        said = msg.VERIFIED if review.runs else msg.IN_SCOPE
        session.say(said(files=len(review.files), commands=len(review.runs)), "green", bold=True)
    tasks = [task.as_json() for task in review.tasks]
    session.conclude(
        findings, ok, task_id=tasks[-1]["task_id"] if tasks else None, tasks=tasks, base=review.base or None, **keys
    )
