"""A member's brief: one task, its work tools and the four team tools."""

import json

from aet.policy.terms import Terms
from aet.protocol.contract import MODEL_TIERS
from agt.store.config import Config, model_for
from agt.store.records import Step, Workflow
from agt.store.session import Session
from agt.teams import plans, roster
from agt.teams.board import Board
from agt.work import context
from agt.work.tools import Tool

RULES = """You are {name}, a member of a team. {role}
You have one task, already claimed. End it with agent_teams_update_task: completed, with your result as `output`, or
failed, with the reason. On completed, the engine reads your diff and runs the checks; your word is not enough.
A review gives the verdict pass, or needs_revision with findings. Use agent_teams_send_message only for what another
must know; never wait for a reply."""


def model_of(workflow: Workflow, config: Config, name: str) -> str:
    wanted = roster.require_member(workflow, name)["model"] or workflow["tier"]
    return model_for(config, wanted) if wanted in MODEL_TIERS else str(wanted)


def instructions_for(workflow: Workflow, name: str) -> str:
    own = RULES.format(name=name, role=roster.require_member(workflow, name)["role"])
    return "\n".join(
        [
            own,
            context.RULES.format(language=context.LANGUAGES[workflow["lang"]]),
            workflow["team"]["profile"].get("protocol", ""),
        ]
    )


def prompt_for(session: Session, workflow: Workflow, step: Step, terms: Terms, board: Board) -> str:
    task = {"task_id": step["id"], "attempt_id": step["attempt_id"]} | {
        name: step["task"][name] for name in plans.SPECIFICATION if step["task"][name]
    }
    earlier = [each for each in plans.tasks(workflow) if each["id"] in step["dependencies"]]
    diffs = [each["task"]["evidence"]["diff"] for each in plans.reviewed_by(workflow, step) if each["task"]["evidence"]]
    return "".join(
        [
            context.section("The team's goal", session.about()["request"]),
            context.section("Your task", json.dumps(task, ensure_ascii=False, indent=1)),
            context.of_project(session.root),
            context.of_terms(terms),
            *(context.section(f"Result of {each['id']}", each["task"]["output"]) for each in earlier[-20:]),
            context.section(
                "The diff to review, against the last commit", (session.artifact_text(diffs[-1]) or "") if diffs else ""
            ),
            context.section("An earlier attempt may have left changes. Why it ended", step["feedback"]),
            _mail(board),
        ]
    )


def _mail(board: Board) -> str:
    return "".join(context.section(f"Message from {each['from']}", each["content"]) for each in board.collect_mail())


def with_mail(tool: Tool, board: Board) -> Tool:
    """New mail comes with the result of any work tool, so that no member has to poll."""
    return tool._replace(function=lambda **given: f"{tool.function(**given)}\n\n{_mail(board)}".removesuffix("\n\n"))
