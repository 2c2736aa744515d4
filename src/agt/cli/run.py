import signal
from typing import Any

import click

from aet.cli.framework import flag, option
from aet.cli.terms import show_terms
from aet.errors import Refusal
from aet.findings import Finding
from aet.tasks.approval import hash_of
from aet.tasks.terms import terms_of
from agt.cli.framework import Terminal, command
from agt.cli.status import show_session
from agt.engine import attempts, graph, scheduler
from agt.messages import cli as msg
from agt.messages.state import ANOTHER_WRITER, ENDED_BLOCKED, NO_GATES_HERE, NO_MODEL, NO_SANDBOX
from agt.profiles import decisions, launch
from agt.profiles.flow import REJECTED, ProfileFlow
from agt.store.config import PROFILES, read_config, unknown_settings
from agt.store.project import Project
from agt.store.records import BLOCKED, DONE, IN_PROGRESS, WAITING_HUMAN
from agt.store.secrets import masked
from agt.store.session import Session
from agt.teams.lifecycle import is_captain_writing
from agt.work import sandbox
from agt.work.contracts import contract_of, is_red


@command("run", msg.HELP_RUN)
@click.argument("words", metavar="[REQUEST]", nargs=-1)
@option("--profile", text=msg.OPTION_PROFILE, type=click.Choice(PROFILES, False))
@flag("--continue", "resume", text=msg.OPTION_CONTINUE)
@option("--session-id", text=msg.OPTION_SESSION_ID, metavar="ID")
@option("--task-worktree/--no-task-worktree", text=msg.OPTION_WORKTREE, default=None)
@option("--human-gates/--no-human-gates", text=msg.OPTION_GATES, default=None)
@flag("--yes", "-y", text=msg.OPTION_YES)
def run(terminal: Terminal, project: Project, words: tuple[str, ...], resume: bool, yes: bool, **given: Any) -> None:
    text, wishes, config = " ".join(words).strip(), launch.Wishes(**given), read_config(project.state)
    if resume:
        name = wishes.session_id or text
        launch.reopen(project, session := project.session(name) if name else project.newest(launch.can_go_on))
    else:
        session = launch.create(project, text, wishes, terminal.lang)
    findings: list[Finding] = [NO_SANDBOX.warning()] if sandbox.level() == sandbox.NONE else []
    findings += unknown_settings(project.state)
    if wishes.human_gates and (profile := session.workflow()["profile"]) != "full":
        findings.append(NO_GATES_HERE.warning(profile=profile))
    terminal.show_findings(findings)
    if session.workflow()["status"] != DONE:
        launch.carry_contract_into_worktree(project, session)

    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    flow = ProfileFlow(session, config, lambda said: click.echo(masked(terminal.words(said)), err=True))
    while (status := session.workflow()["status"]) == IN_PROGRESS or (
        status == WAITING_HUMAN and _pass_gate(terminal, session, yes)
    ):
        if flow.writes(session.workflow()) and session.root.path == project.root.path and is_captain_writing(project):
            raise Refusal(ANOTHER_WRITER.error())
        scheduler.drive(session, flow)
    _conclude(terminal, session, findings)


def _conclude(terminal: Terminal, session: Session, findings: list[Finding]) -> None:
    workflow = session.workflow()
    if workflow["status"] == DONE:
        for line in (session.artifact_text(workflow["steps"][-1]["artifact_path"]) or "").splitlines():
            terminal.say(line)
    keys = show_session(terminal, session, with_steps=False)
    ending = [NO_MODEL.notice()] if workflow["runner"] == attempts.FALLBACK else []
    if workflow["status"] == BLOCKED and workflow["outcome"] != REJECTED:
        ending.append(ENDED_BLOCKED.error(name=session.id, reason=workflow["blocked_reason"]))
    terminal.show_findings(ending)
    terminal.conclude(findings + ending, workflow["status"] != BLOCKED, **keys)


def _show_gate(terminal: Terminal, session: Session) -> str | None:
    """Returns the hash of the contract, if one was shown."""
    workflow = session.workflow()
    if (contract := decisions.draft_awaiting(session, workflow)) is None:
        return None
    show_terms(terminal, terms := terms_of(contract), contract.red_nodes)
    return hash_of(terms)


def _pass_gate(terminal: Terminal, session: Session, yes: bool) -> bool:
    """Whether a decision was made, beforehand or at the prompt."""
    workflow, shown = session.workflow(), _show_gate(terminal, session)
    contract = decisions.draft_awaiting(session, workflow)
    is_human_gate = workflow["human_gates"] and workflow["profile"] == "full"
    if contract and yes and not is_human_gate:
        if not is_red(contract):
            decisions.decide(session, decisions.GO, "agt run --yes", shown=shown)
            return True
        terminal.say(msg.RED, "yellow")
    if step := graph.find(workflow["steps"], workflow["gate"]):
        terminal.say(msg.READ_FIRST(path=session.state.at(f"{session.folder}/{step['artifact_path']}")))
    if not terminal.is_interactive:
        if contract:
            terminal.say(msg.CONTRACT_AT(path=contract_of(session, workflow).path))
        return False
    choice = click.prompt(
        terminal.words(msg.ASK), type=click.Choice([*decisions.DECISIONS, "later"], False), default="later"
    )
    if choice != "later":
        reason = click.prompt(terminal.words(msg.ASK_REASON)) if choice == decisions.REWORK else ""
        decisions.decide(session, choice, "terminal", reason=reason, shown=shown)
    return bool(choice != "later")


@command("decision", msg.HELP_DECISION)
@click.argument("session_id")
@option("--decision", "choice", text=msg.OPTION_DECISION, required=True, type=click.Choice(decisions.DECISIONS, False))
@option("--target-role", text=msg.OPTION_TARGET, metavar="STAGE")
@option("--reason", text=msg.OPTION_REASON, metavar="TEXT", default="")
def decision(
    terminal: Terminal, project: Project, session_id: str, choice: str, target_role: str | None, reason: str
) -> None:
    if target_role and choice != decisions.REWORK:
        raise click.UsageError(terminal.words(msg.TARGET_NEEDS_REWORK))
    session = project.session(session_id)
    shown = _show_gate(terminal, session) if choice == decisions.GO else None
    decisions.decide(session, choice, "agt decision", target_role, reason, shown)
    terminal.conclude(**show_session(terminal, session))
