"""A person's decision at a gate, or to end a session at rest. It runs nothing."""

from aet import git
from aet.errors import Refusal
from aet.protocol.contract import Contract
from agt.engine import graph
from agt.messages import stages as words
from agt.messages import state as msg
from agt.profiles import flow, launch, model_stage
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
    by = git.person(session.main.path if session.about().get("worktree") else session.root.path)  # a move breaks one
    with session.editing() as workflow:
        gate, status = workflow["gate"], session.as_it_stands()["status"]
        is_at_rest = launch.can_go_on(session) and not session.state.is_locked(session.run_lock)
        is_at_a_gate = status == WAITING_HUMAN and gate in STAGES.get(workflow["profile"], ())
        if not (is_at_a_gate or (decision == NO_GO and is_at_rest)):
            raise Refusal(msg.NO_GATE.error(name=session.id, status=status))
        home, has_draft = contract_of(session, workflow), workflow["contract"] == "drafted"
        draft = draft_awaiting(session, workflow) if decision == REWORK else None
        if decision == REWORK:
            _rework(session, workflow, target or gate, reason, draft)
        elif decision == NO_GO:
            home.drop_draft()
            _end(workflow, reason)
        elif has_draft:
            home.approve(via, shown)
            workflow["contract"] = "confirmed"
        workflow["gate"] = ""
        flow.settle(workflow)
    if draft:  # the person may have edited it, and the planner will replace it
        session.add_artifact(gate, "contract-before-rework.md", draft.document.text)
    details = {"decision": decision, "target_role": target, "by": by, "via": via}
    session.event("human_decision_recorded", reason, gate, workflow["status"], **details)


def _end(workflow: Workflow, reason: str) -> None:
    workflow["outcome"], workflow["has_engine"] = flow.REJECTED, False
    workflow["blocked_reason"] = words.REJECTED(reason=reason).say(workflow["lang"]).strip()
    for step in workflow["steps"]:
        if step["status"] in graph.ACTIVE:
            graph.release(step, counts=False)


def _rework(session: Session, workflow: Workflow, target: str, reason: str, draft: Contract | None) -> None:
    roles = [step["role"] for step in workflow["steps"]]
    reached = roles[: roles.index(workflow["gate"]) + 1]
    if target not in reached:
        raise Refusal(msg.BAD_TARGET.error(name=target, choices=", ".join(reached)))
    feedback = f"A person asked for rework. {reason}".strip()
    feedback += f"\n\nThe draft as they left it; keep their edits:\n{draft.document.text}" if draft else ""
    step = workflow["steps"][roles.index(target)]
    graph.reset_from(workflow["steps"], target, model_stage.with_last_answer(session, step, feedback))
    workflow["repairs"] = 0
    if workflow["contract"] == "drafted":
        workflow["contract"] = ""
    if set(CHECKERS) & set(roles[roles.index(target) :]):
        workflow["outcome"] = ""
