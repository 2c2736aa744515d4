"""A person's decision at a gate. It runs nothing."""

from aet import git
from aet.errors import Refusal
from aet.protocol.contract import Contract
from agt.engine import graph
from agt.messages import stages as words
from agt.messages import state as msg
from agt.profiles import flow
from agt.profiles.stages import CHECKERS, STAGES
from agt.store.records import WAITING_HUMAN, Workflow
from agt.store.session import Session
from agt.work.contracts import contract_of

GO, NO_GO, REWORK = DECISIONS = ("go", "no-go", "rework")


def draft_awaiting(session: Session, workflow: Workflow) -> Contract | None:
    """The contract that a `go` would approve."""
    return contract_of(session, workflow).contract() if workflow["gate"] and workflow["contract"] == "drafted" else None


def decide(
    session: Session, decision: str, via: str, target: str | None = None, reason: str = "", shown: str | None = None
) -> None:
    """`shown` is the hash of the contract that the person saw."""
    with session.editing() as workflow:
        gate = workflow["gate"]
        if workflow["status"] != WAITING_HUMAN or gate not in STAGES.get(workflow["profile"], ()):
            raise Refusal(msg.NO_GATE.error(name=session.id, status=workflow["status"]))
        home, has_draft = contract_of(session, workflow), workflow["contract"] == "drafted"
        if decision == REWORK:
            _rework(workflow, target or gate, reason)
        elif decision == NO_GO:
            home.drop_draft()
            workflow["outcome"], workflow["blocked_reason"] = (
                flow.REJECTED,
                words.REJECTED(reason=reason).say(workflow["lang"]).strip(),
            )
        elif has_draft:
            home.approve(via, shown)
            workflow["contract"] = "confirmed"
        workflow["gate"] = ""
        flow.settle(workflow)
    details = {"decision": decision, "target_role": target, "by": git.person(session.root.path), "via": via}
    session.event("human_decision_recorded", reason, gate, workflow["status"], **details)


def _rework(workflow: Workflow, target: str, reason: str) -> None:
    roles = [step["role"] for step in workflow["steps"]]
    reached = roles[: roles.index(workflow["gate"]) + 1]
    if target not in reached:
        raise Refusal(msg.BAD_TARGET.error(name=target, choices=", ".join(reached)))
    graph.reset_from(workflow["steps"], target, f"A person asked for rework. {reason}".strip())
    workflow["repairs"] = 0
    if workflow["contract"] == "drafted":
        workflow["contract"] = ""
    if set(CHECKERS) & set(roles[roles.index(target) :]):
        workflow["outcome"] = ""
