from aet.cli.audits import show_audit
from aet.cli.framework import command, flag, strict_option
from aet.cli.progress import runner_with_progress
from aet.cli.session import Session
from aet.findings import passes
from aet.messages import cli_tasks as msg
from aet.tasks import verify as audits


@command("verify", msg.HELP_VERIFY)
@flag("--no-run", text=msg.OPTION_NO_RUN)
@strict_option
def verify(session: Session, no_run: bool, strict: bool) -> None:
    task, audit, findings, _ = audits.verify(session.root, None if no_run else runner_with_progress(session))
    keys = show_audit(session, audit)
    session.show_findings(findings)
    ok = passes(findings, strict)
    named = task.contract or task.approval
    if not ok:
        session.say(msg.BREACHED, "red", bold=True)
    elif audit:
        session.say(
            (msg.VERIFIED if audit.runs else msg.IN_SCOPE)(files=len(keys["files"]), commands=len(audit.runs)),
            "green",
            bold=True,
        )
    session.conclude(findings, ok, task_id=named.task_id if named else None, **keys)
