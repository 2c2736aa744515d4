"""Computes a task's status from the facts and records it; and a person's acceptance of what no command can check."""

from collections.abc import Sequence
from typing import Any

from aet.errors import Refusal, refuse_on_errors
from aet.evidence.audit import Audit
from aet.evidence.runner import CommandRun, Runner
from aet.findings import errors_in
from aet.fs import Folder
from aet.install.manifest import project_language
from aet.messages import tasks as msg
from aet.messages.files import CHANGED_MEANWHILE
from aet.messages.trace import HIGH_RISK_WITHOUT_TRACE
from aet.plan import Plan
from aet.protocol import layout, records, results
from aet.protocol.baseline import Baseline
from aet.protocol.contract import Contract
from aet.protocol.fingerprints import fingerprint
from aet.protocol.jsonfile import dump_json
from aet.tasks import archive, claims
from aet.tasks.approval import Acceptance, Approval, Closure, Signature, hash_of, read_approval
from aet.tasks.current import CLOSING, approved_since, read_task
from aet.tasks.notes import Notes, earlier_notes
from aet.tasks.page import page_of
from aet.tasks.record import Outcome, metrics_of, result_of
from aet.tasks.repository import now
from aet.tasks.terms import terms_of
from aet.tasks.verify import Verdict, check_work, is_accepted, verify
from aet.text import some_of

_NO_AUDIT = Audit({}, [], {}, "", "", [])


def judge(
    root: Folder,
    notes: Notes,
    runner: Runner,
    blocked_reason: str = "",
    dry_run: bool = False,
    inputs: Sequence[str] = (),
) -> Outcome:
    """Runs the checks. Recording a stop runs no command, and needs no approval. `inputs` held the notes."""
    verdict = check_work(root, None if blocked_reason else runner, not dry_run, inputs)
    task = verdict.task
    findings = [finding for finding in verdict.findings if finding.path != layout.RESULT]
    approval = task.approval
    if approval is None or (task.contract and task.contract.task_id != approval.task_id):
        if not (blocked_reason and task.contract):
            refuse_on_errors(findings)
            raise Refusal((msg.NOT_APPROVED if task.contract else msg.NO_TASK).error(layout.TASK))
        approval, findings = _stand_in(task.contract), []

    notes = earlier_notes(root, task.result, approval.task_id) | notes
    if task.result and task.status and not approved_since(task.result.data, approval):
        admitted = claims.denied_commands(task.result, approval.terms)
        findings, notes["admitted"] = findings + admitted, claims.runs_named_in(task.result, admitted)
    if approval.terms.risk_level == "high" and not notes.get("trace") and not blocked_reason:
        findings.append(HIGH_RISK_WITHOUT_TRACE.warning(layout.RESULT_PAGE))
    approval = approval._replace(accepted=approval.accepted if is_accepted(verdict) else None)
    return _outcome(root, verdict._replace(findings=findings), approval, notes, blocked_reason)


def _stand_in(contract: Contract) -> Approval:
    """For a draft that is blocked before anyone approved it. It is never stored."""
    terms = terms_of(contract)
    baseline = Baseline("", {}, 0, {}, [], True, False, {})
    return Approval(terms.task_id, hash_of(terms), Signature("", "", ""), terms, baseline, [], [])


def _outcome(root: Folder, verdict: Verdict, approval: Approval, notes: Notes, blocked_reason: str) -> Outcome:
    errors, contract = errors_in(verdict.findings), verdict.task.contract
    is_done = not errors and not blocked_reason
    nodes = contract.open_nodes if contract and not (is_done and _has_lone_node(contract)) else []
    if blocked_reason or (errors and all(error.code == "baseline-moved" for error in errors)):
        status = results.BLOCKED
    elif errors:
        status = results.FAILED
    elif nodes or (approval.terms.needs_a_person and not approval.accepted):
        status = results.PARTIAL
    else:
        status = results.SUCCESS
    open_nodes = [f"{node.id} {node.title}".strip() for node in nodes] if is_done else []
    audit, lang = verdict.audit or _NO_AUDIT, project_language(root)
    finished_at = now("milliseconds")  # it orders the archive, and a script can finish two tasks in one second
    return Outcome(status, approval, audit, verdict.findings, notes, open_nodes, blocked_reason, finished_at, lang)


def _has_lone_node(contract: Contract) -> bool:
    return len(contract.nodes) == 1 and contract.nodes[0].status != "blocked"


def plan_record(root: Folder, outcome: Outcome) -> Plan:
    plan = Plan(root)
    approval = outcome.approval
    task = read_task(root, [])
    if approval.approved.at:
        stored = read_approval(root)
        if stored is None or (stored.approved, stored.contract_hash) != (approval.approved, approval.contract_hash):
            raise Refusal(CHANGED_MEANWHILE.error(layout.APPROVAL))
    elif task.has_previous_record:
        archive.put_away_previous(plan, task)
    if not (task.result and "receipt" in task.result.data and results.status_of(task.result, approval.task_id)):
        for path in layout.RESULT_FILES:
            archive.back_up_unless_starter(plan, path)
    elif _page_was_edited(root, task.result.data):
        archive.back_up_unless_starter(plan, layout.RESULT_PAGE)

    result = result_of(outcome)
    page = page_of(result, outcome.notes.get("trace", ""), outcome.lang).encode(errors="replace")
    result["receipt"]["page"] = fingerprint(page)
    plan.put(layout.RESULT_PAGE, page)
    plan.put(layout.METRICS, dump_json(metrics_of(outcome)))
    plan.put(layout.RESULT, dump_json(result))
    is_closed = outcome.status in CLOSING
    if is_closed and task.contract and _has_lone_node(task.contract) and task.contract.open_nodes:
        text = task.contract.document.with_value(("execution_policy", "task_tree", 0, "status"), "done")
        plan.put(layout.TASK, text.encode())
    if approval.approved.at:
        closure = Closure(outcome.status, outcome.finished_at, outcome.audit.fingerprint) if is_closed else None
        plan.put(layout.APPROVAL, approval._replace(closed=closure).encode())
    return plan


def _page_was_edited(root: Folder, result: dict[str, Any]) -> bool:
    written = result["receipt"].get("page") if isinstance(result["receipt"], dict) else None
    return fingerprint(root.read(layout.RESULT_PAGE) or b"") != written


def judge_acceptance(root: Folder, signature: Signature) -> Outcome:
    """Runs no command: it stands on the receipt, which must be fresh."""
    verdict = verify(root, runner=None)
    task, audit = verdict.task, verdict.audit
    refuse_on_errors([finding for finding in verdict.findings if finding.code != "success-unearned"])
    if task.approval is None or audit is None or task.contract is None:
        raise Refusal((msg.NOT_APPROVED if task.contract else msg.NO_TASK).error(layout.TASK))
    if task.status in (results.BLOCKED, results.FAILED):
        raise Refusal(msg.STOPPED.error(layout.RESULT, status=task.status))
    terms = task.approval.terms
    runs = _receipt_runs(task.result.data if task.result and task.approval.closed else {})
    if [run.command for run in runs if run.passed] != terms.verification_commands:
        raise Refusal(msg.NOT_FINISHED.error(layout.RESULT))
    if task.contract.open_nodes and not _has_lone_node(task.contract):
        nodes = some_of(node.id or node.title for node in task.contract.open_nodes)
        raise Refusal(msg.WORK_REMAINS.error(layout.TASK, nodes=nodes))
    if not terms.needs_a_person:
        raise Refusal(msg.NOTHING_TO_ACCEPT.error(layout.TASK))

    approval = task.approval._replace(accepted=Acceptance(*signature, audit.fingerprint))
    verdict = verdict._replace(audit=audit._replace(runs=runs), findings=audit.findings)
    outcome = _outcome(root, verdict, approval, earlier_notes(root, task.result, approval.task_id), "")
    return outcome._replace(finished_at=approval.closed.at) if approval.closed else outcome


def _receipt_runs(result: dict[str, Any]) -> list[CommandRun]:
    try:
        return [records.load(CommandRun, run) for run in result["receipt"]["commands"]]
    except (KeyError, TypeError, records.Misshapen):
        return []
