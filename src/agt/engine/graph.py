"""The rules of a task graph. Pure: the caller holds the transaction."""

from graphlib import CycleError, TopologicalSorter

from agt.store.records import CLAIMED, COMPLETED, PENDING, RUNNING, SKIPPED, Step, new_id, new_step, now

ACTIVE = (CLAIMED, RUNNING)
SETTLED = (COMPLETED, SKIPPED)


def find(steps: list[Step], step_id: str) -> Step | None:
    return next((step for step in steps if step["id"] == step_id), None)


def startable(steps: list[Step]) -> list[Step]:
    """Each of these could start now; once an exclusive one has, the other exclusive ones cannot."""
    settled = {step["id"] for step in steps if step["status"] in SETTLED}
    is_taken = any(step["exclusive"] and step["status"] in ACTIVE for step in steps)
    return [
        step
        for step in steps
        if step["status"] == PENDING
        and settled.issuperset(step["dependencies"])
        and not (is_taken and step["exclusive"])
    ]


def begin(step: Step, owner: str, status: str = RUNNING) -> None:
    step["status"], step["owner"], step["attempt_id"] = status, owner, new_id("attempt")
    step["attempts"] += 1
    step["started_at"], step["completed_at"] = now(), None


def is_current(step: Step | None, attempt_id: str | None) -> bool:
    return step is not None and step["status"] in ACTIVE and step["attempt_id"] == attempt_id


def release(step: Step, counts: bool = True) -> None:
    """Revokes the attempt. One that a person cut short does not count against the step."""
    step["attempts"] -= step["status"] in ACTIVE and not counts
    step["status"], step["owner"], step["attempt_id"] = PENDING, None, None


def end(step: Step, status: str, summary: str) -> None:
    step["status"], step["summary"], step["completed_at"] = status, " ".join(summary.split())[:500], now()


def with_dependents(steps: list[Step], step_id: str) -> list[Step]:
    reached, size = {step_id}, 0
    while size != (size := len(reached)):
        reached |= {step["id"] for step in steps if reached.intersection(step["dependencies"])}
    return [step for step in steps if step["id"] in reached]


def reset_from(steps: list[Step], step_id: str, feedback: str) -> None:
    """That step and all after it start afresh. Their artifacts stay on disk."""
    for step in with_dependents(steps, step_id):
        step.update(new_step(step["id"], step["role"], step["dependencies"], step["exclusive"]))
        step["feedback"] = feedback if step["id"] == step_id else ""


def cycle_in(steps: list[Step]) -> list[str]:
    try:
        TopologicalSorter({step["id"]: step["dependencies"] for step in steps}).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
