"""The one thing to do next."""

from typing import NamedTuple

from aet.errors import collecting
from aet.findings import Finding, errors_in
from aet.fs import Folder
from aet.install.health import damage
from aet.messages import next_step as msg
from aet.messages.install import NOT_INSTALLED
from aet.protocol import inbox, layout, results
from aet.protocol.contract import BLOCKED, READY, Contract, read_contract
from aet.protocol.fingerprints import is_unfilled
from aet.protocol.jsonfile import JsonFile, read_json
from aet.protocol.proposals import ACCEPTED, PROPOSED, Proposal, read_proposals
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
    runtime_update: list[str]
    findings: list[Finding]


def advise(root: Folder) -> Advice:
    if not layout.is_installed(root):
        return Advice(Step("install", NOT_INSTALLED.message, shell="aet init"), [], [])
    findings = damage(root)
    contract = result = None
    with collecting(findings):
        contract = read_contract(root)
    with collecting(findings):
        result = read_json(root, layout.RESULT)
    with collecting(findings):
        read_json(root, layout.METRICS)
    proposals = read_proposals(root, findings)
    if result and _looks_wrong(result):
        findings += results.check_results(root)
    if errors := errors_in(findings):
        return Advice(Step("repair", msg.REPAIR, shell="aet doctor"), [], errors)
    task = _task_step(contract, result) if contract else None
    step = _waiting_step(root, proposals, contract if task else None) or task or _idle_step(root)
    return Advice(step, _pending_runtime_update(root, result), [])


def _looks_wrong(result: JsonFile) -> bool:
    """A quick look that spares most runs the import of jsonschema."""
    status, verification = result.data.get("status"), result.data.get("verification")
    if status != results.SUCCESS:
        return status not in results.STATUSES
    verified = isinstance(verification, dict) and verification.get("passed") is True and verification.get("evidence")
    return not (verified and result.data.get("scope_followed") is True)


def _waiting_step(root: Folder, proposals: list[Proposal], unfinished: Contract | None) -> Step | None:
    if accepted := tuple(proposal.path for proposal in proposals if proposal.status == ACCEPTED):
        if unfinished and unfinished.type == "apply_strategy_update":
            return None
        return Step("apply-strategy", msg.ACCEPTED(files=some_of(accepted)), "apply-strategy", paths=accepted)
    if proposed := tuple(proposal.path for proposal in proposals if proposal.status == PROPOSED):
        return Step("review-proposal", msg.PROPOSED(files=some_of(proposed)), "apply-strategy", paths=proposed)
    if ideas := tuple(inbox.pending_ideas(root, proposals)):
        return Step("strategy", msg.IDEAS(files=some_of(ideas)), "strategy", paths=ideas)
    if material := tuple(inbox.pending_material(root)):
        is_first = _is_undescribed(root) and not any(path.startswith(layout.IMPORTS) for path in material)
        chat = "init-with-inbox" if is_first else "reconcile"
        return Step("reconcile", msg.MATERIAL(files=some_of(material)), chat, paths=material)
    return None


def _task_step(contract: Contract, result: JsonFile | None) -> Step | None:
    status = results.status_of(result, contract.task_id)
    if status == results.SUCCESS:
        return None
    if status:
        reason = msg.LAST_RUN(task=contract.task_id, status=status)
    else:
        reason = {READY: msg.READY, BLOCKED: msg.BLOCKED}.get(contract.readiness, msg.DRAFT)(task=contract.task_id)
    return Step("continue", reason, "continue", paths=(layout.RESULT_PAGE if status else layout.TASK,))


def _idle_step(root: Folder) -> Step:
    return Step("init", msg.UNDESCRIBED, "init") if _is_undescribed(root) else Step("none", msg.NOTHING, "continue")


def _is_undescribed(root: Folder) -> bool:
    return is_unfilled(layout.OVERVIEW, root.read(layout.OVERVIEW))


def _pending_runtime_update(root: Folder, result: JsonFile | None) -> list[str]:
    changes = results.requested_runtime_update(result.data) if result else []
    runtime = " ".join((root.read(layout.RUNTIME) or b"").decode(errors="replace").split())
    return [change for change in changes if " ".join(change.split()) not in runtime]
