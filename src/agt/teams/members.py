"""A member's brief: one task, its work tools and the four team tools."""

import json

from aet.protocol.contract import MODEL_TIERS
from aet.tasks.approval import Approval
from agt.engine import tiers
from agt.store.config import Config, model_for
from agt.store.records import Step, Workflow
from agt.teams import authorship, evidence, plans, reviews, roster
from agt.teams.board import Board
from agt.work import context
from agt.work.tools import Tool

RULES = """You are {name}, a member of a team. {role}
You have one task, already claimed. End it with agent_teams_update_task: completed, with your result as `output`, or
failed, with the reason. On completed, the engine reads your diff and runs the checks; your word is not enough.
A review gives the verdict pass, or needs_revision with findings. Use agent_teams_send_message only for what another
must know; never wait for a reply."""

REMINDER = "Nothing is recorded yet. Call agent_teams_update_task now: completed with your result, or failed."


def model_of(workflow: Workflow, config: Config, approval: Approval, name: str) -> str:
    """A tier that the contract does not permit gives way to the team's."""
    wanted = str(roster.require_member(workflow, name)["model"])
    if wanted and wanted not in MODEL_TIERS:
        return wanted
    return model_for(config, wanted if wanted in tiers.permitted(approval) else workflow["tier"])


def instructions_for(workflow: Workflow, name: str, writes: bool) -> str:
    own = RULES.format(name=name, role=roster.require_member(workflow, name)["role"])
    reading = "" if writes else "In this task you can read, but not change anything."
    shared = context.RULES.format(language=context.LANGUAGES[workflow["lang"]])
    return "\n".join(filter(None, [own, reading, shared, workflow["team"]["profile"].get("protocol")]))


def prompt_for(workflow: Workflow, step: Step, approval: Approval, board: Board) -> str:
    """`approval` has the task's own terms."""
    session, work = board.session, authorship.work_of_reviews(workflow)[step["id"]]
    task = {"task_id": step["id"], "attempt_id": step["attempt_id"]}
    task |= {name: step["task"][name] for name in plans.SPECIFICATION if step["task"][name]}
    sources = (*step["dependencies"], step["task"]["sourceTaskId"])
    earlier = [each for each in plans.tasks(workflow) if each["id"] in sources]
    findings = [each for review in authorship.of_the_same_work(workflow, step) for each in review["task"]["findings"]]
    return "".join(
        [
            context.section("The team's goal", session.about()["request"]),
            context.section("Your task", json.dumps(task, ensure_ascii=False, indent=1)),
            context.of_project(session.root),
            context.of_terms(approval.terms),
            *(context.section(f"Result of {each['id']}", each["task"]["output"]) for each in earlier[-20:]),
            context.section("Findings of earlier reviews", reviews.in_words(findings)),
            context.section("The diff to review", evidence.diff_to_review(session, work, approval)),
            context.section("An earlier attempt may have left changes. Why it ended", step["feedback"]),
            _mail(board),
        ]
    )


def _mail(board: Board) -> str:
    return "".join(context.section(f"Message from {each['from']}", each["content"]) for each in board.collect_mail())


def with_mail(tool: Tool, board: Board) -> Tool:
    """New mail comes with the result of any work tool, so that no member has to poll."""
    return tool._replace(function=lambda **given: f"{tool.function(**given)}\n\n{_mail(board)}".removesuffix("\n\n"))
