"""The captain's rules and fourteen tools. They are the same bytes in every state, so that a prompt cache holds."""

from typing import Any

from importlib_resources import files

from agt.engine import graph
from agt.store.project import Project
from agt.store.records import CAPTAIN, COMPLETED, Json
from agt.store.session import Session
from agt.teams import board, lifecycle, plans, roster, views
from agt.teams.templates import TEMPLATES
from agt.teams.tools import shared_tools, team_tool
from agt.work.tools import TEXT, TEXTS, Refused, Tool, list_of, one_of, shape

RULES = (files("agt.captain") / "rules.txt").read_text(encoding="utf-8").strip()
INSTRUCTIONS = "\n".join([RULES, *(f"- {name}: {template['description']}" for name, template in TEMPLATES.items())])
APPROVE = "approve"
HOW_TO_APPROVE = (
    "Show the plan, and ask the person to run `agt team approve` or press Approve & Run in `agt server`'s console."
)

_TERMS = {"objective": TEXT, "inScope": TEXTS, "outOfScope": TEXTS, "acceptance": TEXTS, "verify": TEXTS}
_TASK = {
    "description": TEXT,
    "assignee": TEXT,
    "dependencies": TEXTS,
    "kind": one_of(*plans.KINDS),
    "reviewedTaskId": TEXT,
    **_TERMS,
}
_MEMBER = shape(name_=TEXT, role=TEXT, model=TEXT)
_PLAN = shape(members=list_of(_MEMBER), tasks=list_of(shape(id_=TEXT, subject_=TEXT, **_TASK)))
_ACTIONS = one_of("update_member", "update_task", "add_task", "remove_task", "remove_member")
_OPERATION = shape(action_=_ACTIONS, member_name=TEXT, task_id=TEXT, role=TEXT, model=TEXT, subject=TEXT, **_TASK)


class Captain:
    def __init__(self, project: Project, lang: str) -> None:
        self.project = project
        self.lang = lang

    @property
    def session(self) -> Session:
        return lifecycle.require_active(self.project)

    def tools(self) -> list[Tool]:
        created = shape(subject_=TEXT, **_TASK, sourceTaskId=TEXT, sourceFindingIds=TEXTS)
        own = (
            (
                "create",
                "Stage a team. description is the goal, which every member reads. With one active, it points to that.",
                shape(name_=TEXT, description=TEXT, profile=TEXT, plan=_PLAN),
            ),
            (
                "edit_plan",
                "Change members, and tasks that have not started. All or nothing.",
                shape(operations_=list_of(_OPERATION)),
            ),
            (APPROVE, "Ask the person to approve the plan. This alone starts nothing.", shape(confirmation_=TEXT)),
            ("add_member", "Add a member. model is a name, or cheap, standard or strong.", _MEMBER),
            ("remove_member", "Remove a member; their tasks return to the pool.", shape(name_=TEXT)),
            ("create_task", "Add a task. inScope holds paths; verify, shell commands.", created),
            (
                "reassign_task",
                "Revoke the attempt and give the task to a member or captain. It also retries a failed one.",
                shape(task_id_=TEXT, assignee_=TEXT, reason=TEXT),
            ),
            (
                "amend_task",
                "Change a task's terms, keeping the old ones. An attempt under way starts again.",
                shape(task_id_=TEXT, reason_=TEXT, **_TERMS),
            ),
            ("resume", "Go on after a pause or halt.", shape(reason_=TEXT)),
            ("delete", "Stop the team and archive it. Its record and changes stay.", shape()),
        )
        shared = shared_tools(lambda: board.Board(self.session, roster.THE_CAPTAIN))
        return [team_tool(name, description, schema, getattr(self, name)) for name, description, schema in own] + shared

    def create(self, name: str, description: str = "", profile: str = "", plan: Json | None = None) -> Json:
        session, is_new = lifecycle.create(self.project, self.lang, name, description, profile, plan or {})
        advice = HOW_TO_APPROVE if is_new else "This team exists already, and was kept. Go on with it."
        return {"created": is_new, "next": advice, **views.status_of(session)}

    def edit_plan(self, operations: list[Json]) -> Json:
        with board.editing(session := self.session) as workflow:
            for operation in operations:
                plans.apply_operation(
                    workflow, **{name: value for name, value in operation.items() if name in _OPERATION["properties"]}
                )
        return self._changed(session, "plan_edited", f"{len(operations)} operations")

    def approve(self, confirmation: str) -> Json:
        """Where the client cannot ask a person."""
        if not views.status_of(self.session)["awaits_approval"]:
            raise Refused("Nothing waits for approval.")
        raise Refused(f"Not approved: only a person can. {HOW_TO_APPROVE} Then call status with wait_seconds.")

    def add_member(self, name: str, role: str = "", model: str = "") -> Json:
        with board.editing(session := self.session) as workflow:
            roster.add_member(workflow, name, role, model)
        return self._changed(session, "member_added", name)

    def remove_member(self, name: str) -> Json:
        with board.editing(session := self.session) as workflow:
            roster.remove_member(workflow, name)
        return self._changed(session, "member_removed", name)

    def create_task(self, **fields: Any) -> Json:
        with board.editing(session := self.session) as workflow:
            task_id = plans.add_task(workflow, **fields)["id"]
        return {"task_id": task_id} | self._changed(session, "task_created", task_id)

    def reassign_task(self, task_id: str, assignee: str, reason: str = "") -> Json:
        with board.editing(session := self.session) as workflow:
            step = plans.require_task(workflow, task_id)
            if step["status"] == COMPLETED:
                raise Refused(f"{task_id} is completed. Create a new task.")
            graph.release(step)
            step["attempts"], step["feedback"] = 0, reason or step["summary"]
            plans.set_fields(workflow, step, {"assignee": assignee})
        return self._changed(session, "task_reassigned", f"{task_id} to {assignee}. {reason}")

    def amend_task(self, task_id: str, reason: str, **fields: Any) -> Json:
        with board.editing(session := self.session) as workflow:
            plans.amend(workflow, plans.require_task(workflow, task_id), reason, fields)
        return self._changed(session, "task_amended", f"{task_id}: {reason}")

    def resume(self, reason: str) -> Json:
        lifecycle.resume(self.session, reason)
        return {"halted": False}

    def delete(self) -> Json:
        lifecycle.archive(session := self.session)
        return {"archived": session.id, "outcome": session.workflow()["outcome"]}

    def _changed(self, session: Session, kind: str, message: str) -> Json:
        session.event(kind, message, CAPTAIN)
        lifecycle.ensure_engine(self.project, session)
        status = views.status_of(session)
        return {name: status[name] for name in ("phase", "awaits_approval", "blocks_delivery")}
