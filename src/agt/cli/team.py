import click

from aet.cli.framework import option, yes_option
from aet.cli.terms import show_row
from aet.errors import Refusal
from agt.cli.framework import Terminal, command
from agt.messages import teams as msg
from agt.store.project import Project
from agt.store.records import Json
from agt.teams import lifecycle, views
from agt.teams.summary import plan_in_words
from agt.work.contracts import reaches_out


@command("team", msg.HELP_TEAM)
@click.argument("action", type=click.Choice(["status", *msg.DONE]), default="status")
@yes_option
@option("--plan-hash", text=msg.OPTION_HASH, metavar="HASH")
def team(terminal: Terminal, project: Project, action: str, yes: bool, plan_hash: str | None) -> None:
    session = lifecycle.require_active(project)
    status = views.status_of(session, for_people=True)
    if action == "approve":
        if not status["awaits_approval"]:
            raise Refusal(msg.NOTHING_TO_APPROVE.error())
        _show_plan(terminal, status)
        if yes and status["contract"]["source"] == "plan" and reaches_out(status["contract"]["allowed"]):
            raise Refusal(msg.IS_RED.error())
        terminal.confirm(msg.ASK, yes)
        lifecycle.approve(session, plan_hash or status["plan_hash"], "agt team approve" + " --yes" * yes)
    elif action == "pause":
        lifecycle.pause(session)
    elif action == "resume":
        lifecycle.resume(session, "agt team resume")
    elif action == "archive":
        lifecycle.archive(session)
    if action == "status":
        _show_plan(terminal, status)
    else:
        lifecycle.ensure_engine(project, session)
        status = views.status_of(session, for_people=True)
        terminal.say(msg.DONE[action], "green")
    show_row(terminal, msg.BLOCKERS, status["blocks_delivery"], "yellow")
    if status["delivered"]:
        terminal.say(msg.DELIVERED(outcome=status["delivered"]), "green")
    terminal.conclude(**status)


def _show_plan(terminal: Terminal, status: Json) -> None:
    for line in plan_in_words(status, terminal.lang):
        terminal.say(line)
