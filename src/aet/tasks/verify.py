"""The audit of the current task. It changes no tracked file."""

from collections.abc import Sequence
from typing import NamedTuple

from aet.errors import collecting
from aet.evidence import audit as evidence
from aet.evidence.audit import Audit
from aet.evidence.changes import MODIFIED, Change
from aet.evidence.runner import Runner
from aet.findings import ERROR, Finding, distinct
from aet.fs import Folder
from aet.hosts.registry import OWNED_FILES
from aet.messages import claims as claim_msg
from aet.messages import tasks as msg
from aet.policy import paths
from aet.protocol import layout, proposals, results
from aet.protocol.contract import Contract
from aet.tasks import claims
from aet.tasks.approval import Approval
from aet.tasks.current import CLOSING, Task, approval_problem, read_task, status_problems
from aet.tasks.managed_changes import ManagedChanges
from aet.tasks.memory import Memory, recall, remember
from aet.tasks.repository import require_repository
from aet.tasks.terms import terms_of


class Verdict(NamedTuple):
    task: Task
    audit: Audit | None
    findings: list[Finding]
    same_changes: list[str]
    """Fingerprints of the changes as they are now, apart from what the verification commands rewrote."""


def check_work(root: Folder, runner: Runner | None, remembering: bool = True, inputs: Sequence[str] = ()) -> Verdict:
    """The contract against its approval, and the work against the approved terms. It leaves the result alone.

    `inputs` are files that were written only to be handed to `finish`; out of scope and untracked, they are no work.
    """
    require_repository(root)
    findings: list[Finding] = []
    task = read_task(root, findings)
    unreadable = {finding.path for finding in findings}
    approval = task.approval
    if layout.TASK not in unreadable and (problem := approval_problem(task, ERROR)):
        findings.append(problem)
    if approval is None or (task.contract and task.contract.task_id != approval.task_id):
        return Verdict(task, None, findings, [])

    memory = recall(root, approval)
    audit = None
    with collecting(findings):
        overrule = ManagedChanges(root, approval.baseline.shared, approval.terms.allowed_paths)
        audit = evidence.audit(
            root, approval.terms, approval.baseline, runner, approval.proposals, memory.leftovers, overrule, inputs
        )
    if audit is None:
        return Verdict(task, None, findings, [])
    earlier = memory.same_changes if audit.fingerprint_before_runs in memory.same_changes else []
    same_changes = list(dict.fromkeys([*earlier, audit.fingerprint_before_runs, audit.fingerprint]))
    if (audit.runs or inputs) and remembering:
        remember(root, Memory(memory.baseline_ns, audit.leftovers, same_changes))
    return Verdict(task, audit, findings + audit.findings, same_changes)


def verify(root: Folder, runner: Runner | None) -> Verdict:
    """With `runner` None, no command is run."""
    verdict = check_work(root, runner)
    task, findings = verdict.task, verdict.findings
    if task.approval and verdict.audit:
        findings += _check_result(root, verdict, task.approval, verdict.audit)
        if runner is None and task.approval.terms.verification_commands:
            findings.append(msg.NOT_RUN.notice())
    elif task.contract and not root.exists(layout.APPROVAL):
        findings += _check_unapproved(root, task, task.contract)
    elif not findings:
        findings.append(msg.NO_TASK.notice(layout.TASK))
    return verdict._replace(findings=distinct(findings))


def is_accepted(verdict: Verdict) -> bool:
    approval = verdict.task.approval
    return bool(approval and approval.accepted and approval.accepted.fingerprint in verdict.same_changes)


def _check_result(root: Folder, verdict: Verdict, approval: Approval, audit: Audit) -> list[Finding]:
    result = verdict.task.result
    is_stale = approval.closed is not None and approval.closed.fingerprint not in verdict.same_changes
    if result is None or not results.has_run(result):
        return [claim_msg.STALE.error(layout.RESULT)] if approval.closed else []
    status = str(result.data.get("status"))
    findings = results.check_results(root) + claims.page_disagrees(root, status)
    if result.data.get("task_id") not in (approval.task_id, "", None):
        return [*findings, msg.ANOTHER_TASKS_RESULT.error(result.path, result.line("task_id"), task=approval.task_id)]

    findings += claims.denied_commands(result, approval.terms)
    receipt = result.data.get("receipt")
    if isinstance(receipt, dict):
        if status not in CLOSING:  # the task is still open, and work goes on
            return findings
        is_current = receipt.get("contract_hash") == approval.contract_hash and approval.closed is not None
        is_stale = is_stale or not is_current or receipt.get("fingerprint") not in verdict.same_changes
    if is_stale:
        return [*findings, claim_msg.STALE.error(result.path)]
    findings += claims.against_changes(root, result, [change.path for change in evidence.work_in(audit.changes)])
    if status == results.SUCCESS:
        findings += claims.open_nodes(result, verdict.task.contract)
        if approval.terms.needs_a_person and not is_accepted(verdict):
            findings.append(claim_msg.NOT_ACCEPTED.error(result.path, result.line("status")))
        elif not any(finding.code == "success-unearned" for finding in findings):
            findings += status_problems(verdict.task)
    return findings


def _check_unapproved(root: Folder, task: Task, contract: Contract) -> list[Finding]:
    """With no baseline, git cannot say what this task did; its own account can still be held to the contract."""
    if contract.has_verification:
        findings = [msg.NOT_APPROVED.error(layout.TASK, contract.document.line("readiness"))]
    else:
        findings = [msg.DONE_BY_HAND.warning(layout.TASK)]
    terms, result = terms_of(contract), task.result
    settled = (proposals.ACCEPTED, proposals.APPLIED)
    accepted = [each.path for each in proposals.read_proposals(root, []) if each.status in settled]
    if result is None or task.status is None:
        return findings

    findings += results.check_results(root) + claims.page_disagrees(root, task.status)
    findings += claims.denied_commands(result, terms)
    if task.status == results.SUCCESS:
        findings += claims.open_nodes(result, contract)
    claimed = claims.claimed_files(root, result)
    for path in claimed:
        if not (ruling := paths.judge(terms, path, accepted)).permits and not path.startswith(layout.ARCHIVE):
            findings.append(evidence.breach(Change(path, MODIFIED, ""), ruling))
    repo = evidence.repository(root, terms)
    return findings + [
        claim_msg.OUTSIDE_WITHOUT_BASELINE.warning(path)
        for path in map(repo.from_top, repo.take_baseline().dirty)
        if path not in claimed and not path.startswith(("ai/", *layout.ENTRY_FILES, *OWNED_FILES))
        if not paths.judge(terms, path, accepted).permits
    ]
