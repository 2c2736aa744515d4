"""The review and repair loop."""

from agt.engine import graph
from agt.store.records import CAPTAIN, COMPLETED, FAILED, Json, Step, Workflow
from agt.teams import authorship, plans, roster
from agt.teams.authorship import NEEDS_REVISION

MOST_ROUNDS = 3


def in_words(findings: list[Json]) -> str:
    return "\n".join(
        f"- {each['id']} {each.get('file', '')}:{each.get('line', '')} {each['problem']} {each.get('requiredFix', '')}"
        for each in findings
    )


def ask_for_revision(workflow: Workflow, review: Step, findings: list[Json]) -> str:
    """Adds a repair and a new review, which takes this one's place before its dependents."""
    task, work = review["task"], authorship.work_of_reviews(workflow)[review["id"]]
    if task["round"] >= MOST_ROUNDS:
        graph.end(review, FAILED, f"It still needs revision after {MOST_ROUNDS} rounds.")
        roster.notify(
            workflow,
            "escalated",
            f"{review['id']} still needs revision after {MOST_ROUNDS} rounds. Tell the person, who decides.",
        )
        return "Escalated to the captain."
    graph.end(review, COMPLETED, f"{NEEDS_REVISION}: {task['output']}")
    written = [each for each in work if each["role"] in plans.WRITING_KINDS]
    source, present = (written or work)[0], (CAPTAIN, *roster.members(workflow))
    dependents = [step for step in workflow["steps"] if review["id"] in step["dependencies"]]
    scopes = [each["task"]["inScope"] for each in written]
    repair = plans.add_task(
        workflow,
        kind="repair" if source["role"] in plans.CHANGING_KINDS else source["role"],
        subject=f"Repair: {source['task']['subject']}"[:200],
        description=in_words(findings)[: plans.MOST_FIELD_CHARACTERS],
        assignee=source["owner"] if source["owner"] in present else "",
        dependencies=[review["id"]],
        sourceTaskId=source["id"],
        sourceFindingIds=[each["id"] for each in findings],
        inScope=list(dict.fromkeys(path for scope in scopes for path in scope)) if all(scopes) else [],
        **{name: source["task"][name] for name in ("outOfScope", "acceptance", "verify")},
    )
    again = plans.add_task(
        workflow,
        **{name: task[name] for name in plans.SPECIFICATION},
        dependencies=[*review["dependencies"], repair["id"]],
    )
    repair["task"]["round"], again["task"]["round"] = task["round"], task["round"] + 1
    for step in dependents:
        step["dependencies"] = [again["id"] if name == review["id"] else name for name in step["dependencies"]]
    roster.notify(
        workflow,
        "revision",
        f"{review['id']} needs revision: {repair['id']} repairs it, and {again['id']} reviews again.",
    )
    return f"Recorded. {repair['id']} repairs it, and {again['id']} reviews again."
