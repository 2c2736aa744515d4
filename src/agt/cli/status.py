import click

from aet.cli.tables import show_table
from aet.findings import Finding
from aet.text import some_of
from agt.cli.framework import Terminal, command
from agt.messages import cli as msg
from agt.store import views
from agt.store.project import Project
from agt.store.records import BLOCKED, DONE, WAITING_HUMAN, Json
from agt.store.session import Session

MOST_LISTED = 20
COLOURS = {DONE: "green", BLOCKED: "red", WAITING_HUMAN: "yellow"}


@command("status", msg.HELP_STATUS)
@click.argument("session_id", required=False)
def status(terminal: Terminal, project: Project, session_id: str | None) -> None:
    if session_id:
        terminal.conclude(**show_session(terminal, project.session(session_id)))
        return
    findings: list[Finding] = []
    rows = project.listing(findings)
    shown = rows if terminal.verbose else rows[:MOST_LISTED]
    keys = ("session_id", "status", "profile", "current_stage", "request")
    if rows:
        show_table(terminal, msg.COLUMNS, [[" ".join(str(row.get(key)).split())[:60] for key in keys] for row in shown])
    if not rows or len(rows) > len(shown):
        terminal.say(msg.AND_MORE(count=len(rows) - len(shown)) if rows else msg.NO_SESSIONS)
    terminal.show_findings(findings)
    terminal.conclude(findings, sessions=rows)


def show_session(terminal: Terminal, session: Session, with_steps: bool = True) -> Json:
    """Returns its JSON keys."""
    seen = views.overview(session)
    workflow, worktree = seen["workflow"], seen["session"].get("worktree")
    status = workflow["status"]
    terminal.say(
        msg.SESSION(name=session.id, profile=workflow["profile"], status=status), COLOURS.get(status), bold=True
    )
    if with_steps:
        for step in workflow["steps"]:
            terminal.say(f"{step['id']:19}{step['status']:11}{step['summary'][:100]}".rstrip(), indent=2)
        if status == BLOCKED:
            terminal.say(workflow["blocked_reason"])
    if workflow["outcome"]:
        terminal.say(msg.OUTCOME(outcome=workflow["outcome"]))
    if workflow["files_changed"]:
        terminal.say(msg.CHANGED(files=some_of(workflow["files_changed"], 10)))
    if worktree:
        terminal.say(msg.WORKTREE(path=session.root.path, branch=worktree["branch"]))
    if any(workflow["usage"].values()):
        terminal.say(msg.USAGE(**workflow["usage"], tier=workflow["tier"], sandbox=workflow["sandbox"]))
    if workflow["runner"] and workflow["profile"] != "team" and workflow["outcome"] != "rejected":
        if status == WAITING_HUMAN:
            terminal.say(msg.HOW_TO_DECIDE(name=session.id))
        elif status != DONE and with_steps and not workflow["has_engine"]:
            terminal.say(msg.HOW_TO_CONTINUE(name=session.id))
    if status == DONE and workflow["outcome"] == "partial":
        terminal.say(msg.HOW_TO_ACCEPT)
    return {"session_id": session.id, "status": status, "outcome": workflow["outcome"] or None, **seen}


@command("inspect", msg.HELP_INSPECT)
@click.argument("session_id", required=False)
def inspect(terminal: Terminal, project: Project, session_id: str | None) -> None:
    terminal.as_json = True
    terminal.conclude(**views.everything(project.session(session_id) if session_id else project.newest()))
