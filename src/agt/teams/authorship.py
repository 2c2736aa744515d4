"""Which work a review is of, who therefore may not do it, and which objections still stand."""

from collections import defaultdict

from agt.store.records import CANCELLED, COMPLETED, Step, Workflow

PASS, NEEDS_REVISION = VERDICTS = ("pass", "needs_revision")


def reviews(workflow: Workflow) -> list[Step]:
    return [step for step in workflow["steps"] if step["role"] == "review"]


def work_of_reviews(workflow: Workflow) -> defaultdict[str, list[Step]]:
    """For each review's id, the work that it is of, with its repairs, in the plan's order."""
    tasks = {each["id"]: each for each in workflow["steps"] if "task" in each}
    reviews_of = defaultdict[str, set[str]](set)
    for review in reviews(workflow):
        for name in _subjects(tasks, review):
            reviews_of[name].add(review["id"])
    found = defaultdict[str, list[Step]](list)
    for step in (step for step in tasks.values() if step["role"] != "review"):
        for name in reviews_of[step["id"]] | reviews_of[step["task"]["sourceTaskId"]]:
            found[name].append(step)
    return found


def _subjects(tasks: dict[str, Step], review: Step) -> set[str]:
    """A review of a check is also one of what was checked."""
    named, subjects = review["task"]["reviewedTaskId"], set()
    waiting = [named] if named else [*review["dependencies"]]
    while waiting:
        if (name := waiting.pop()) in tasks and name not in subjects:
            subjects.add(name)
            waiting += tasks[name]["dependencies"] if tasks[name]["role"] in ("verification", "review") else []
    return subjects


def authors_of(work: list[Step]) -> set[str]:
    return {name for step in work for name in (step["task"]["assignee"], *step["task"]["authors"]) if name}


def barred(workflow: Workflow) -> defaultdict[str, set[str]]:
    """For each task's id, who may not take it: a reviewer is never the author, whichever task is taken first."""
    found, work = defaultdict[str, set[str]](set), work_of_reviews(workflow)
    for review in reviews(workflow):
        found[review["id"]] = authors_of(work[review["id"]])
        if review["task"]["assignee"] and review["status"] not in (COMPLETED, CANCELLED):
            for step in work[review["id"]]:
                found[step["id"]].add(review["task"]["assignee"])
    return found


def of_the_same_work(workflow: Workflow, review: Step) -> list[Step]:
    """In the plan's order, itself included."""
    work = work_of_reviews(workflow)
    own = {step["id"] for step in work[review["id"]]}
    return [each for each in reviews(workflow) if any(step["id"] in own for step in work[each["id"]])]


def objections(workflow: Workflow) -> list[Step]:
    """Reviews that asked for revision, which no later review will answer. Only a person may waive one."""
    standing: list[Step] = []
    reviewed_later: set[str] = set()
    work_of = work_of_reviews(workflow)
    for review in reversed(reviews(workflow)):
        task, work = review["task"], {step["id"] for step in work_of[review["id"]]}
        objects = task["verdict"] == NEEDS_REVISION and review["status"] in (COMPLETED, CANCELLED)
        if objects and not task.get("waived") and work.isdisjoint(reviewed_later):
            standing.append(review)
        if review["status"] != CANCELLED or task["verdict"]:
            reviewed_later |= work
    return standing[::-1]
