"""Which work a review is of, who therefore may not do it, and which objections still stand."""

from collections import defaultdict

from agt.store.records import CANCELLED, COMPLETED, Step, Workflow

PASS, NEEDS_REVISION = VERDICTS = ("pass", "needs_revision")


def reviews(workflow: Workflow) -> list[Step]:
    return [step for step in workflow["steps"] if step["role"] == "review"]


def reviewed_by(workflow: Workflow, step: Step) -> list[Step]:
    """The work that a review is of, with its repairs. A review of a check is also one of what was checked."""
    if step["role"] != "review":
        return []
    tasks = {each["id"]: each for each in workflow["steps"] if "task" in each}
    named, subjects = step["task"]["reviewedTaskId"], set()
    waiting = [named] if named else [*step["dependencies"]]
    while waiting:
        if (name := waiting.pop()) in tasks and name not in subjects:
            subjects.add(name)
            waiting += tasks[name]["dependencies"] if tasks[name]["role"] in ("verification", "review") else []
    return [
        each
        for each in tasks.values()
        if each["role"] != "review" and (each["id"] in subjects or each["task"]["sourceTaskId"] in subjects)
    ]


def authors_of(workflow: Workflow, review: Step) -> set[str]:
    work = [each["task"] for each in reviewed_by(workflow, review)]
    return {name for task in work for name in (task["assignee"], *task["authors"]) if name}


def reviewers(workflow: Workflow) -> defaultdict[str, set[str]]:
    """For each task's id, those who are assigned to review it."""
    found = defaultdict[str, set[str]](set)
    for review in reviews(workflow):
        if review["task"]["assignee"] and review["status"] not in (COMPLETED, CANCELLED):
            for step in reviewed_by(workflow, review):
                found[step["id"]].add(review["task"]["assignee"])
    return found


def of_the_same_work(workflow: Workflow, review: Step) -> list[Step]:
    """In the plan's order, itself included."""
    work = {step["id"] for step in reviewed_by(workflow, review)}
    return [each for each in reviews(workflow) if any(step["id"] in work for step in reviewed_by(workflow, each))]


def objections(workflow: Workflow) -> list[Step]:
    """Reviews that asked for revision, which no later review will answer. Only a person may waive one."""

    def is_answered(review: Step) -> bool:
        series = of_the_same_work(workflow, review)
        later = series[series.index(review) + 1 :] if review in series else []
        return any(each["status"] != CANCELLED or each["task"]["verdict"] for each in later)

    return [
        review
        for review in reviews(workflow)
        if review["task"]["verdict"] == NEEDS_REVISION and review["status"] in (COMPLETED, CANCELLED)
        if not review["task"].get("waived") and not is_answered(review)
    ]
