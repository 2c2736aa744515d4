"""A team as its captain, its members and people see it."""

import hashlib
import json

from aet.tasks.approval import Approval
from agt.store.config import has_model
from agt.store.records import COMPLETED, RUNNING, Json, Step, Workflow
from agt.store.session import Session
from agt.teams import authorship, ceiling, dispatch, plans, roster
from agt.teams.roster import STAGED, UNDER_WAY

MOST_BLOCKERS = 20


def task_in_brief(step: Step) -> Json:
    task = step["task"]
    status = "in_progress" if step["status"] == RUNNING else step["status"]
    facts = {"id": step["id"], "subject": task["subject"][:100], "kind": task["kind"], "status": status}
    more = {
        "assignee": step["owner"] or task["assignee"],
        "dependencies": step["dependencies"],
        "verdict": task["verdict"],
    }
    return facts | {name: value for name, value in more.items() if value}


def task_in_full(step: Step) -> Json:
    return (
        step["task"]
        | task_in_brief(step)
        | {"subject": step["task"]["subject"], "attempts": len(step["task"]["authors"])}
    )


def contract_in_force(workflow: Workflow, approval: Approval | None) -> Json:
    """Or the one that approving would put in force."""
    if approval is None or ceiling.is_stated_by_plan(workflow, approval):
        stated = ceiling.stated_by_plan(workflow, approval)
        return {"source": "plan", "allowed": stated.allowed, "denied": [], "verify": stated.commands, "commands": []}
    terms = approval.terms
    facts = {"allowed": terms.allowed_paths, "denied": terms.denied_paths, "verify": terms.verification_commands}
    return {"source": approval.task_id, "hash": approval.contract_hash, **facts, "commands": terms.allowed_commands}


def plan_hash(workflow: Workflow, approval: Approval | None) -> str:
    tasks = [
        [step["id"], step["dependencies"], [step["task"][name] for name in plans.SPECIFICATION]]
        for step in plans.tasks(workflow)
    ]
    team = workflow["team"]
    plan = [workflow["session_id"], team["description"], team["members"], tasks, contract_in_force(workflow, approval)]
    plan += [review["id"] for review in authorship.objections(workflow)]
    return hashlib.sha256(json.dumps(plan, sort_keys=True).encode()).hexdigest()[:16]


def awaits_approval(workflow: Workflow, approval: Approval | None) -> bool:
    phase = workflow["team"]["phase"]
    if phase == UNDER_WAY and approval and authorship.objections(workflow):
        return True
    if phase == UNDER_WAY and approval and ceiling.is_stated_by_plan(workflow, approval):
        return any(ceiling.beyond(step, approval.terms) for step in plans.tasks(workflow))
    return bool(phase == STAGED)


def status_of(session: Session, for_people: bool = False) -> Json:
    workflow = session.as_it_stands()
    team, approval = workflow["team"], ceiling.approval_of(session, workflow)
    blockers = (
        dispatch.blockers(workflow, approval.terms if approval else None) if team["phase"] != roster.ARCHIVED else []
    )
    if dispatch.is_under_way(workflow) and not workflow["has_engine"]:
        blockers += _without_an_engine(workflow, approval)
    busy = {step["owner"]: step["id"] for step in workflow["steps"] if step["status"] in ("claimed", RUNNING)}
    status = {
        "team": team["name"],
        "session_id": session.id,
        **{name: team[name] for name in ("phase", "halted", "escalated")},
        "engine_running": workflow["has_engine"],
        "delivered": workflow["outcome"] if workflow["steps"][-1]["status"] == COMPLETED else None,
        "awaits_approval": awaits_approval(workflow, approval),
        "members": [
            {"name": name, "role": each["role"], "model": each["model"], "task": busy.get(name)}
            for name, each in roster.members(workflow).items()
        ],
        "tasks": [(task_in_full if for_people else task_in_brief)(step) for step in plans.tasks(workflow)],
        "blocks_delivery": blockers[:MOST_BLOCKERS],
    }
    if for_people or status["awaits_approval"]:
        status |= {"contract": contract_in_force(workflow, approval), "plan_hash": plan_hash(workflow, approval)}
    if for_people:
        status |= {name: team[name] for name in ("description", "mail", "approved")}
        status["objections"] = [review["id"] for review in authorship.objections(workflow)]
    return status


def _without_an_engine(workflow: Workflow, approval: Approval | None) -> list[str]:
    if approval is None:
        return ["Its contract is gone: the task was archived or replaced. Archive the team."]
    if not dispatch.has_work(workflow, approval.terms) or dispatch.is_engine_on_its_way(workflow):
        return []
    return [
        "No engine is running. `agt team resume` starts one"
        + ("." if has_model() else ", once OPENAI_API_KEY or OPENAI_BASE_URL is set.")
    ]
