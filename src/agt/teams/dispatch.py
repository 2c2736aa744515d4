"""Who may start what, and what stands between a team and its delivery."""

import time

from aet.policy.terms import Terms
from agt.engine import graph
from agt.store.records import (
    BLOCKED,
    CANCELLED,
    CAPTAIN,
    CLAIMED,
    COMPLETED,
    DELIVERED,
    DONE,
    FAILED,
    IN_PROGRESS,
    PENDING,
    WAITING_HUMAN,
    Step,
    Workflow,
)
from agt.teams import authorship, ceiling, plans, roster
from agt.teams.roster import ARCHIVED, ENGINE, STAGED, UNDER_WAY

ENGINE_START_SECONDS = 20


def is_under_way(workflow: Workflow) -> bool:
    return bool(workflow["team"]["phase"] == UNDER_WAY and not workflow["team"]["halted"])


def settle(workflow: Workflow) -> None:
    team, delivery = workflow["team"], workflow["steps"][-1]
    stage = DELIVERED if delivery["status"] == COMPLETED and team["phase"] == UNDER_WAY else team["phase"]
    statuses = {STAGED: WAITING_HUMAN, DELIVERED: DONE, ARCHIVED: DONE}
    workflow["status"] = statuses.get(stage, BLOCKED if team["halted"] else IN_PROGRESS)
    workflow["current_stage"] = stage
    team["escalated"] = any(step["role"] == "review" and step["status"] == FAILED for step in workflow["steps"])


def why_not(workflow: Workflow, step: Step, name: str, terms: Terms) -> str | None:
    """Why `name` cannot take a step that the graph would let start."""
    if step["task"]["assignee"] not in ("", name):
        return f"It is assigned to {step['task']['assignee']}."
    if busy := roster.current_step(workflow, name):
        return f"You still hold {busy['id']}."
    if name in authorship.barred(workflow)[step["id"]]:
        return "A reviewer is never the author."
    if wanted := ceiling.beyond(step, terms):
        return f"It waits for a person to approve: {', '.join(wanted)}."
    return None


def owner_for(workflow: Workflow, step: Step, terms: Terms) -> str | None:
    """Whom the engine would start for it."""
    if not is_under_way(workflow):
        return None
    if "task" not in step:
        statuses = {each["status"] for each in plans.tasks(workflow)}
        is_over = COMPLETED in statuses and statuses <= {COMPLETED, CANCELLED}
        return ENGINE if is_over and not authorship.objections(workflow) else None
    return next((name for name in roster.members(workflow) if not why_not(workflow, step, name, terms)), None)


def is_engine_on_its_way(workflow: Workflow) -> bool:
    return bool(time.time() - workflow["team"]["engine_asked_at"] < ENGINE_START_SECONDS)


def has_work(workflow: Workflow, terms: Terms) -> bool:
    """For an engine."""
    return any(owner_for(workflow, step, terms) for step in graph.startable(workflow["steps"]))


def take(workflow: Workflow, step: Step, name: str) -> None:
    """A new attempt keeps the task's baseline, and so answers for the last one's changes, unless another task wrote."""
    graph.begin(step, name, CLAIMED)
    task, team = step["task"], workflow["team"]
    task["authors"].append(name)
    task["failed_checks"] = 0
    if step["exclusive"] and team.get("last_writer") != step["id"]:
        team["last_writer"] = step["id"]
        task.setdefault("baselines", []).append(step["attempt_id"])


def blockers(workflow: Workflow, terms: Terms | None) -> list[str]:
    """What will not clear by waiting."""
    team, by_id, found = workflow["team"], {step["id"]: step for step in workflow["steps"]}, []
    if team["phase"] == STAGED:
        found.append("A person has not approved the plan.")
    if team["halted"]:
        found.append(f"The team is halted: {workflow['blocked_reason']}")
    if by_id[plans.DELIVERY]["status"] == BLOCKED:
        found.append(f"The contract's checks failed: {by_id[plans.DELIVERY]['summary']} Create a repair task.")
    if not any(step["status"] != CANCELLED for step in plans.tasks(workflow)):
        found.append("There are no tasks.")
    if terms is None and team["phase"] == STAGED and (needy := ceiling.without_a_scope(workflow, None)):
        found.append(f"No contract says what may change. Give inScope and verify to: {', '.join(needy)}.")
    found += [
        f"{review['id']} asked for revision, and no review follows. Add one, or a person waives it: `agt team approve`."
        for review in authorship.objections(workflow)
    ]
    barred = authorship.barred(workflow)
    for step in plans.tasks(workflow):
        if reason := _stuck(workflow, step, by_id, barred[step["id"]], terms):
            found.append(f"{step['id']}: {reason}")
    return found


def _stuck(workflow: Workflow, step: Step, by_id: dict[str, Step], barred: set[str], terms: Terms | None) -> str | None:
    if step["status"] == FAILED:
        return f"failed. {step['summary'][:200]} Reassign it to try again, or cancel it."
    if step["status"] in graph.ACTIVE and step["owner"] == CAPTAIN:
        return "the captain holds it."
    if step["status"] != PENDING:
        return None
    if terms and (wanted := ceiling.beyond(step, terms)):
        how = (
            "run `agt team approve`"
            if workflow["contract"] == ceiling.OF_THE_PLAN
            else "widen ai/project/task.md and run `aet approve`"
        )
        return f"beyond the contract ({', '.join(wanted)}). A person must {how}; or amend the task."
    if dead := [name for name in step["dependencies"] if by_id[name]["status"] == CANCELLED]:
        return f"depends on the cancelled {', '.join(dead)}. Edit its dependencies, or cancel it."
    if step["task"]["assignee"] == CAPTAIN:
        return "the captain must claim it."
    willing = {step["task"]["assignee"]} - {""} or set(roster.members(workflow))
    if willing - barred:
        return None
    return "no member can take it (a reviewer is never the author). Add one, or reassign it."
