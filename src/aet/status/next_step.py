"""The one thing to do next."""

from typing import NamedTuple

from aet.errors import collecting
from aet.findings import Finding, errors_in
from aet.fs import Folder
from aet.install.health import damage
from aet.messages import next_step as msg
from aet.messages.install import NOT_INSTALLED
from aet.protocol import inbox, layout, results, runtime_updates
from aet.protocol.archive import newest_result
from aet.protocol.contract import BLOCKED, READY, Contract
from aet.protocol.fingerprints import is_unfilled
from aet.protocol.jsonfile import JsonFile, read_json
from aet.protocol.proposals import ACCEPTED, PROPOSED, Proposal, read_proposals
from aet.tasks.approval import Approval
from aet.tasks.current import Task, read_task
from aet.tasks.terms import matches
from aet.text import Text, some_of


class Step(NamedTuple):
    action: str
    reason: Text
    chat: str | None = None
    """What to type after `aet` in the agent's chat."""
    shell: str | None = None
    paths: tuple[str, ...] = ()


class Advice(NamedTuple):
    step: Step
    findings: list[Finding]
    runtime_updates: dict[str, list[str]]
    """Proposed changes to runtime.md, by the file that proposes them."""
    previous_result: str | None = None


def advise(root: Folder) -> Advice:
    if not layout.is_installed(root):
        return Advice(Step("install", NOT_INSTALLED.message, shell="aet init"), [], {})
    findings = damage(root)
    task = read_task(root, findings)
    proposals = read_proposals(root, findings)
    with collecting(findings):
        if _looks_wrong(task.result, read_json(root, layout.METRICS)) and not task.is_open:
            findings += results.check_results(root)
    if errors := errors_in(findings):
        return Advice(Step("repair", msg.REPAIR, shell="aet doctor"), errors, {})

    # Other work would count against an approved task, so that task comes first.
    step = _approved_step(task, task.approval) if task.approval and not task.has_previous_record else None
    unapproved = _unapproved_step(task, task.contract) if task.contract else None
    step = step or _waiting_step(root, proposals, task.contract if unapproved else None) or unapproved
    updates = runtime_updates.noted(root)
    if requested := runtime_updates.requested_in(root, task.result):
        updates[layout.RESULT] = requested
    previous = None
    if task.contract and task.contract.depends_on_previous_result:
        previous = layout.RESULT if task.has_previous_record else newest_result(root)
    return Advice(step or _idle_step(root, bool(updates)), [], updates, previous)


def _looks_wrong(result: JsonFile | None, metrics: JsonFile | None) -> bool:
    """A quick look that spares most runs the import of jsonschema."""
    if result is None or metrics is None:
        return False
    status, verification = result.data.get("status"), result.data.get("verification")
    if status != results.SUCCESS:
        return status not in results.STATUSES
    verified = isinstance(verification, dict) and verification.get("passed") is True and verification.get("evidence")
    return not (verified and result.data.get("scope_followed") is True and metrics.data.get("success") is True)


def _waiting_step(root: Folder, proposals: list[Proposal], unfinished: Contract | None) -> Step | None:
    if accepted := tuple(proposal.path for proposal in proposals if proposal.status == ACCEPTED):
        if unfinished and unfinished.type == "apply_strategy_update":
            return None
        return Step("apply-strategy", msg.ACCEPTED(files=some_of(accepted)), "apply-strategy", paths=accepted)
    if proposed := tuple(proposal.path for proposal in proposals if proposal.status == PROPOSED):
        from shlex import quote

        name = proposed[0].rpartition("/")[2].removesuffix(".md")
        accept = f"aet approve {quote(name)}"
        return Step("review-proposal", msg.PROPOSED(files=some_of(proposed)), "apply-strategy", accept, proposed)
    if ideas := tuple(inbox.pending_ideas(root, proposals)):
        return Step("strategy", msg.IDEAS(files=some_of(ideas)), "strategy", paths=ideas)
    if material := tuple(inbox.pending_material(root)):
        is_first = _is_undescribed(root) and not any(path.startswith(layout.IMPORTS) for path in material)
        chat = "init-with-inbox" if is_first else "reconcile"
        return Step("reconcile", msg.MATERIAL(files=some_of(material)), chat, paths=material)
    return None


def _approved_step(task: Task, approval: Approval) -> Step:
    name = approval.task_id
    if not matches(approval, task.contract):
        return Step("approve", msg.CHANGED(task=name), shell="aet approve", paths=(layout.TASK,))
    if approval.closed is None:
        is_stopped = task.status in (results.FAILED, results.BLOCKED)
        reason = msg.LAST_RUN(task=name, status=task.status) if is_stopped else msg.OPEN(task=name)
        return Step("continue", reason, "continue", paths=(layout.TASK,))
    if approval.closed.status == results.SUCCESS:
        return Step("archive", msg.DONE(task=name), shell="aet archive", paths=(layout.RESULT_PAGE,))
    if (task.contract and task.contract.open_nodes) or not approval.terms.needs_a_person:
        return Step("continue", msg.LAST_RUN(task=name, status=results.PARTIAL), "continue", paths=(layout.TASK,))
    return Step("accept", msg.TO_ACCEPT(task=name), shell="aet accept", paths=(layout.RESULT_PAGE,))


def _unapproved_step(task: Task, contract: Contract) -> Step | None:
    name = contract.task_id
    if task.is_finished and task.status == results.SUCCESS:
        return None
    if contract.readiness == BLOCKED:
        return Step("continue", msg.BLOCKED(task=name), "continue", paths=(layout.TASK,))
    if contract.has_verification or contract.readiness != READY:
        by_hand = None if contract.has_verification else "continue"
        return Step("approve", msg.DRAFT(task=name), by_hand, "aet approve", paths=(layout.TASK,))
    reason = msg.LAST_RUN(task=name, status=task.status) if task.status else msg.READY(task=name)
    return Step("continue", reason, "continue", paths=(layout.RESULT_PAGE if task.status else layout.TASK,))


def _idle_step(root: Folder, has_updates: bool) -> Step:
    if has_updates and not _is_undescribed(root):
        return Step("none", msg.NO_TASK, "continue")
    return Step("init", msg.UNDESCRIBED, "init") if _is_undescribed(root) else Step("none", msg.NOTHING, "continue")


def _is_undescribed(root: Folder) -> bool:
    return is_unfilled(layout.OVERVIEW, root.read(layout.OVERVIEW))
