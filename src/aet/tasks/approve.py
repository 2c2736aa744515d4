"""A person's approval of a contract, or of a proposal."""

import json
import re
from contextlib import suppress

from aet import git
from aet.errors import Refusal, refuse_on_errors
from aet.evidence.audit import repository
from aet.evidence.changes import Repository
from aet.findings import Finding
from aet.fs import MAX_FILE_BYTES, Folder
from aet.install import shared_files
from aet.messages import tasks as msg
from aet.plan import Plan, carry_out, exclusively
from aet.policy import paths
from aet.protocol import layout, proposals
from aet.protocol.baseline import Baseline
from aet.protocol.contract import READY, Contract, missing_refs
from aet.tasks import archive
from aet.tasks.approval import Approval, Signature, hash_of
from aet.tasks.current import Task, read_task
from aet.tasks.repository import require_repository
from aet.tasks.terms import terms_of
from aet.text import some_of

_MASKS_FAILURE = re.compile(
    r"(?<!\|)\|\s*(?:tail|head|tee|cat|sort)\b[^|\"']*$|(?:\|\||;)\s*(?:true|:|exit 0|echo\b[^;&|]*)\s*$"
)


class Approving(Plan):
    contract: Contract
    approval: Approval
    previous: Approval | None
    dirty: list[str]
    """Uncommitted files that the task will not be blamed for."""
    forgiven: list[str] | None = None
    """Changes that a new baseline takes out of the audit; None if the old one cannot be read."""


def approve(root: Folder, signature: Signature, rebaseline: bool = False, shown: str | None = None) -> Approving:
    """`shown` is the hash of the contract that the person saw."""
    carry_out(lambda: _plan_clearing(root))
    with exclusively(root):
        plan = plan_approval(root, signature, rebaseline)
        if shown not in (None, plan.approval.contract_hash):
            raise Refusal(msg.CHANGED_WHILE_ASKING.error(layout.TASK))
        plan.check()
        plan.apply()
    return plan


def _plan_clearing(root: Folder) -> Plan:
    """Archives an earlier task's record. It comes before the approval, so that the baseline includes it."""
    require_repository(root)
    plan = Plan(root)
    findings: list[Finding] = []
    task = read_task(root, findings)
    if task.contract and task.has_previous_record and not findings:
        archive.put_away_previous(plan, task)
    return plan


def plan_approval(root: Folder, signature: Signature, rebaseline: bool = False) -> Approving:
    require_repository(root)
    plan = Approving(root)
    task = _task_to_approve(plan, rebaseline)
    assert task.contract is not None
    plan.contract, plan.previous = task.contract, None if task.has_previous_record else task.approval
    terms = terms_of(plan.contract)

    repo = repository(root, terms)
    if plan.previous is None:
        baseline = _fresh_baseline(repo)
    elif rebaseline:
        baseline = _moved_baseline(repo, plan.previous.baseline)
        with suppress(Refusal):
            remaining = {change.path for change in repo.changes_since(baseline)}
            plan.forgiven = _work([change.path for change in repo.changes_since(plan.previous.baseline)], remaining)
    else:
        baseline = plan.previous.baseline
    plan.dirty = _work([repo.from_top(path) for path in baseline.dirty], set())

    accepted = [each.path for each in proposals.read_proposals(root, []) if each.status == proposals.ACCEPTED]
    plan.approval = Approval(
        task_id=terms.task_id,
        contract_hash=hash_of(terms),
        approved=signature,
        terms=terms,
        baseline=baseline,
        proposals=sorted({*accepted, *(plan.previous.proposals if plan.previous else [])})
        if terms.type == "apply_strategy_update"
        else [],
        earlier=[*plan.previous.earlier, plan.previous.approved] if plan.previous else [],
        forgiven=sorted({*plan.previous.forgiven, *(plan.forgiven or [])}) if plan.previous else [],
    )
    plan.findings += plan.contract.warnings + missing_refs(root, plan.contract) + _doubts(root, plan.approval)
    if len(record := plan.approval.encode()) > MAX_FILE_BYTES // 2:
        raise Refusal(msg.TOO_DIRTY.error(count=len(baseline.dirty)))
    plan.put(layout.APPROVAL, record)
    if plan.contract.readiness != READY:
        plan.put(layout.TASK, plan.contract.document.with_value(("readiness",), READY).encode())
    return plan


def _task_to_approve(plan: Plan, rebaseline: bool) -> Task:
    findings: list[Finding] = []
    task = read_task(plan.root, findings)
    if rebaseline and any(finding.path == layout.APPROVAL for finding in findings):
        plan.back_up(layout.APPROVAL)
    forgivable = (layout.RESULT, layout.APPROVAL if rebaseline else None)
    refuse_on_errors([finding for finding in findings if finding.path not in forgivable])
    if task.contract is None:
        raise Refusal(msg.NO_TASK.error(layout.TASK))
    return task


def _work(changed: list[str], excluding: set[str]) -> list[str]:
    return [path for path in changed if path not in excluding and path != layout.APPROVAL and not paths.is_output(path)]


def _fresh_baseline(repo: Repository) -> Baseline:
    return repo.take_baseline()._replace(shared=shared_files.snapshot(repo.root))


def _moved_baseline(repo: Repository, old: Baseline) -> Baseline:
    """Only commits are forgiven. Uncommitted work stays the task's, unless it was there before the task."""
    new = _fresh_baseline(repo)
    rules = {name: lines for name, lines in old.ignore_rules.items() if name in new.ignore_rules}
    return old._replace(
        commit=new.commit,
        dirty={path: states for path, states in old.dirty.items() if path in new.dirty},
        taken_ns=new.taken_ns,
        watched=new.watched,
        checkout=new.checkout,
        ignore_rules=rules,
        shared=new.shared | {path: parts for path, parts in old.shared.items() if repo.to_top(path) in new.dirty},
    )


def _doubts(root: Folder, approval: Approval) -> list[Finding]:
    terms, findings = approval.terms, []
    if not terms.allowed_paths and terms.type not in ("research", "strategy_update"):
        findings.append(msg.NOTHING_ALLOWED.warning(layout.TASK))
    if not terms.verification_commands:
        findings.append(msg.NOTHING_TO_RUN.notice(layout.TASK))
    if terms.type == "apply_strategy_update" and not approval.proposals:
        findings.append(msg.NO_ACCEPTED_PROPOSAL.warning(layout.TASK))
    findings += [
        msg.FAILURE_MASKED.warning(layout.TASK, command=command)
        for command in terms.verification_commands
        if _MASKS_FAILURE.search(command) and "pipefail" not in command
    ]
    return findings + [
        msg.ABSOLUTE_ENTRY.error(layout.TASK, entry=entry)
        for entry in (*terms.allowed_paths, *terms.denied_paths)
        if re.match(r"~/|[A-Za-z]:[/\\]", entry) or entry.startswith(f"{root.path}/")
    ]


def find_proposal(root: Folder, name: str) -> proposals.Proposal:
    """By its path, its file name or its `proposal_id`."""
    findings: list[Finding] = []
    known = proposals.read_proposals(root, findings)
    stem = name.replace("\\", "/").rpartition("/")[2].removesuffix(".md")
    wanted = f"{layout.PROPOSALS}/{stem}.md"
    refuse_on_errors([finding for finding in findings if finding.path == wanted])
    found = [each for each in known if each.path == wanted] or [each for each in known if each.proposal_id == name]
    if len(found) != 1:
        waiting = [each.path.rpartition("/")[2] for each in known if each.status == proposals.PROPOSED]
        raise Refusal(msg.NO_SUCH_PROPOSAL.error(layout.PROPOSALS, name=name, waiting=some_of(waiting) or "-"))
    if found[0].status not in (proposals.PROPOSED, proposals.ACCEPTED):
        raise Refusal(msg.PROPOSAL_SETTLED.error(found[0].path, status=found[0].status))
    return found[0]


def plan_proposal_approval(root: Folder, name: str) -> Plan:
    require_repository(root)
    plan = Plan(root)
    proposal = find_proposal(root, name)
    text = proposal.document.with_value(("status",), proposals.ACCEPTED)
    by = json.dumps(git.person(root.path), ensure_ascii=False)
    text = proposals.parse_proposal(proposal.path, text).document.with_value(("confirmed_by",), by)
    plan.put(proposal.path, text.encode())
    task = read_task(root, [])
    if task.approval and task.is_open and task.approval.terms.type == "apply_strategy_update":
        listed = sorted({*task.approval.proposals, proposal.path})
        plan.put(layout.APPROVAL, task.approval._replace(proposals=listed).encode())
    return plan
