"""What the captain and the members both do: claim, update and send."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from agt.engine import attempts, graph, scheduler
from agt.store.agent_runs import AgentRun
from agt.store.records import CANCELLED, CAPTAIN, COMPLETED, FAILED, PENDING, RUNNING, Json, Step, Workflow
from agt.store.session import Session
from agt.teams import ceiling, dispatch, evidence, plans, reviews, roster
from agt.teams.authorship import NEEDS_REVISION
from agt.teams.roster import ARCHIVED, STAGED, Actor
from agt.work.contracts import contract_of
from agt.work.tools import Refused

MOST_FAILED_CHECKS = 3


@contextmanager
def editing(session: Session) -> Iterator[Workflow]:
    """A transaction that leaves the plan whole, or unchanged."""
    with session.editing() as workflow:
        if workflow["team"]["phase"] == ARCHIVED:
            raise Refused("This team is archived.")
        yield workflow
        plans.check(workflow)
        if workflow["team"]["phase"] != STAGED and (approval := ceiling.approval_of(session, workflow)):
            ceiling.mark_exclusive(workflow, approval.terms)
        dispatch.settle(workflow)


class Board:
    def __init__(self, session: Session, actor: Actor, stop: Event | None = None) -> None:
        self.session = session
        self.actor = actor
        self.stop = stop or Event()
        self.is_finished = False

    def claim_task(self, task_id: str) -> Json:
        with editing(self.session) as workflow:
            step = plans.require_task(workflow, task_id)
            roster.require_standing(workflow, self.actor)
            if not dispatch.is_under_way(workflow):
                raise Refused("The team is not running: a person has not approved it, or it is halted.")
            terms = contract_of(self.session, workflow).required_approval().terms
            if step is not roster.current_step(workflow, self.actor.name):
                if self.actor.name != CAPTAIN:
                    roster.require_member(workflow, self.actor.name)
                if reason := _not_startable(workflow, step) or dispatch.why_not(workflow, step, self.actor.name, terms):
                    raise Refused(f"{task_id} cannot be claimed. {reason}")
                if step["exclusive"] and scheduler.has_another_writer(self.session):
                    raise Refused(f"{task_id} cannot be claimed. Another session is changing this working tree.")
                dispatch.take(workflow, step, self.actor.name)
        evidence.take_baseline(self.session, step, own := ceiling.terms_for(step, terms))
        return {
            "task_id": task_id,
            "attempt_id": step["attempt_id"],
            "may_change": own.allowed_paths,
            "checks": own.verification_commands,
        }

    def update_task(self, task_id: str, attempt_id: str = "", status: str = "in_progress", **said: Any) -> Json:
        if status == CANCELLED:
            return self._cancel(task_id, said.get("output", ""))
        workflow = self.session.workflow()
        step = self._own_step(workflow, task_id, attempt_id)
        _check_verdict(step, status, said)
        found = self._examine(workflow, step) if status == COMPLETED and step["exclusive"] else None
        with editing(self.session) as workflow:
            step = self._own_step(
                workflow, task_id, step["attempt_id"] or ""
            )  # it may have been revoked during the checks
            outcome = self._record(workflow, step, status, said, found)
        self.is_finished = step["status"] not in graph.ACTIVE
        self.session.event("task_updated", outcome, self.actor.name, step["status"], task_id=task_id)
        if found and not found["passed"]:
            raise Refused(f"{outcome}\n{found['report']}")
        return {
            "task_id": task_id,
            "status": "in_progress" if step["status"] == RUNNING else step["status"],
            "note": outcome,
        }

    def _own_step(self, workflow: Workflow, task_id: str, attempt_id: str) -> Step:
        step = plans.require_task(workflow, task_id)
        attempt = attempt_id or self.actor.attempt_id or step["attempt_id"]
        if (
            step["owner"] != self.actor.name
            or not graph.is_current(step, attempt)
            or self.actor.attempt_id not in (None, attempt)
        ):
            raise Refused(f"That attempt at {task_id} is stale, or is not yours. Nothing was recorded.")
        return step

    def _examine(self, workflow: Workflow, step: Step) -> Json:
        terms = ceiling.terms_for(step, contract_of(self.session, workflow).required_approval().terms)
        run = AgentRun(
            self.session,
            step["id"],
            attempts.ENGINE,
            f"Check {step['id']}: its diff, and {terms.verification_commands}.",
        )
        try:
            found = evidence.examine(run, step, terms, self.stop)
            run.end(COMPLETED if found["passed"] else FAILED, found["report"])
            return found
        finally:
            run.end(FAILED, error="The checks did not finish.")

    def _record(self, workflow: Workflow, step: Step, status: str, said: Json, found: Json | None) -> str:
        task = step["task"]
        task["output"] = str(said.get("output") or task["output"])[: plans.MOST_FIELD_CHARACTERS]
        task["evidence"] = found or task["evidence"]
        step["status"] = RUNNING
        if found:
            step["files_changed"] = sorted({*step["files_changed"], *found["files_changed"]})
            step["commands_run"] = [each["command"] for each in found["commands"]]
        if found is not None and not found["passed"]:
            task["failed_checks"] += 1
            if task["failed_checks"] < MOST_FAILED_CHECKS:
                return "Not completed: the engine's checks failed. Fix the cause, and update again."
            status, task["output"] = FAILED, f"The checks failed {MOST_FAILED_CHECKS} times."
        if status == COMPLETED and step["role"] == "review":
            task["verdict"], task["findings"] = said["verdict"], said.get("findings", [])
            if task["verdict"] == NEEDS_REVISION:
                return reviews.ask_for_revision(workflow, step, task["findings"])
        if status in (COMPLETED, FAILED):
            graph.end(step, status, f"{task['verdict']} {task['output']}")
            if self.actor.name != CAPTAIN:
                roster.notify(workflow, status, f"{step['id']} {status}, by {self.actor.name}: {step['summary'][:300]}")
        return "The task has failed." if status == FAILED else "Recorded."

    def _cancel(self, task_id: str, reason: str) -> Json:
        with editing(self.session) as workflow:
            step = plans.require_task(workflow, task_id)
            if self.actor.name != CAPTAIN or step["status"] == COMPLETED:
                raise Refused("Only the captain cancels a task, and not a completed one.")
            graph.release(step, counts=False)
            graph.end(step, CANCELLED, reason)
        self.session.event("task_updated", reason, CAPTAIN, CANCELLED, task_id=task_id)
        return {"task_id": task_id, "status": CANCELLED}

    def send_message(self, to: str, content: str) -> Json:
        with editing(self.session) as workflow:
            roster.require_standing(workflow, self.actor)
            if to != CAPTAIN:
                roster.require_member(workflow, to)
            if len(roster.unread(workflow, to)) >= roster.MOST_UNREAD or len(content) > roster.MOST_MESSAGE_CHARACTERS:
                raise Refused(
                    f"Their inbox is full, or the message has over {roster.MOST_MESSAGE_CHARACTERS} characters."
                )
            roster.post(workflow, self.actor, to, content)
            is_idle = to != CAPTAIN and roster.current_step(workflow, to) is None
        self.session.event("message_sent", content, self.actor.name, to=to)
        return {"stored": True, "delivery": "with their next task" if is_idle else "at their next tool call"}

    def collect_mail(self) -> list[Json]:
        if not roster.unread(self.session.workflow(), self.actor.name):
            return []
        with self.session.editing() as workflow:
            roster.require_standing(workflow, self.actor)
            return roster.collect(workflow, self.actor.name)


def _check_verdict(step: Step, status: str, said: Json) -> None:
    if step["role"] != "review":
        if said.get("verdict"):
            raise Refused(f"Only a review takes a verdict; {step['id']} is of kind {step['role']}. Say it in output.")
    elif status == COMPLETED and not said.get("verdict"):
        raise Refused("A review ends with a verdict: pass or needs_revision.")
    elif said.get("verdict") == NEEDS_REVISION and not said.get("findings"):
        raise Refused("needs_revision needs findings, each with an id and a problem.")


def _not_startable(workflow: Workflow, step: Step) -> str | None:
    if step["status"] != PENDING:
        return f"It is {step['status']}."
    if any(each is step for each in graph.startable(workflow["steps"])):
        return None
    return "Its dependencies are not completed, or another writer is at work."
