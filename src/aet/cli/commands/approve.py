from functools import partial

import click

from aet.cli.changes import report_plan, show_diff
from aet.cli.chat import say_chat_command
from aet.cli.framework import command, dry_run_option, flag, yes_option
from aet.cli.session import Session
from aet.cli.terms import show_row, show_terms
from aet.messages import cli_tasks as msg
from aet.plan import carry_out
from aet.policy.paths import is_protected
from aet.tasks import approve as approvals
from aet.tasks.repository import require_repository, sign
from aet.tasks.terms import changes_between

MOST_LISTED = 20


@command("approve", msg.HELP_APPROVE)
@click.argument("proposal", required=False)
@yes_option
@flag("--rebaseline", text=msg.OPTION_REBASELINE)
@dry_run_option
def approve(session: Session, proposal: str | None, yes: bool, rebaseline: bool, dry_run: bool) -> None:
    require_repository(session.root)
    if proposal:
        _approve_proposal(session, proposal, yes, dry_run)
        return
    via = "--yes" if yes else "terminal"
    plan = approvals.plan_approval(session.root, sign(session.root, via), rebaseline)
    show_contract(session, plan, rebaseline)
    if not dry_run:
        session.confirm(msg.ASK_APPROVE, yes)
        plan = approvals.approve(session.root, sign(session.root, via), rebaseline, plan.approval.contract_hash)
    conclude_approval(session, plan, dry_run)


def show_contract(session: Session, plan: approvals.Approving, rebaseline: bool = False) -> None:
    row = partial(show_row, session)
    terms, most = plan.approval.terms, None if session.verbose else MOST_LISTED
    show_terms(session, terms, plan.contract.red_nodes)
    row(msg.PROPOSALS, plan.approval.proposals)
    row(msg.ALREADY_DIRTY, [path for path in plan.dirty if session.verbose or not is_protected(path)], most=most)
    if plan.previous and (changes := changes_between(plan.previous.terms, terms)):
        session.say(msg.CHANGED_TERMS, "yellow", bold=True)
        show_diff(session, changes)
    if rebaseline and plan.forgiven is None and plan.previous:
        session.say(msg.FORGIVES_UNKNOWN, "yellow", bold=True)
    row(msg.FORGIVES, plan.forgiven or [], "yellow")
    session.show_findings(plan.findings)


def conclude_approval(session: Session, plan: approvals.Approving, dry_run: bool, **keys: object) -> None:
    findings, plan.findings = plan.findings, []  # they were shown with the contract
    written = report_plan(session, plan, dry_run, listing=False)
    if not dry_run:
        session.say(msg.APPROVED, "green")
        say_chat_command(session, "continue")
    approval = plan.approval
    facts = {"task_id": approval.task_id, "contract_hash": approval.contract_hash, "baseline": approval.baseline.commit}
    session.conclude(findings, **(written | facts | {"dirty": plan.dirty, "forgiven": plan.forgiven} | keys))


def _approve_proposal(session: Session, name: str, yes: bool, dry_run: bool) -> None:
    proposal = approvals.find_proposal(session.root, name)
    session.say(proposal.path, bold=True)
    for line in proposal.document.body.strip().splitlines():
        session.say(line, indent=2)
    session.say(msg.PROPOSAL_TARGETS(files=", ".join(proposal.target_files) or "-"), bold=True)
    if not dry_run:
        session.confirm(msg.ASK_ACCEPT_PROPOSAL, yes)
    plan = carry_out(lambda: approvals.plan_proposal_approval(session.root, name), dry_run)
    keys = report_plan(session, plan, dry_run, listing=False)
    if not dry_run:
        session.say(msg.PROPOSAL_ACCEPTED, "green")
        say_chat_command(session, "apply-strategy")
    session.conclude(proposal=proposal.path, **keys)
