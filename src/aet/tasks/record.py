"""The content of result.json and metrics.json, from the facts and the agent's notes."""

from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from aet import __version__
from aet.evidence.audit import Audit
from aet.evidence.runner import CommandRun
from aet.findings import NOTICE, Finding, errors_in
from aet.messages import record as words
from aet.policy import paths, patterns
from aet.protocol import layout, records, results
from aet.tasks.approval import Approval
from aet.tasks.notes import METRICS_WHEN_UNKNOWN, Notes
from aet.text import some_of

RECEIPT_FORMAT = 1
_ESCALATION_DETAILS = ("escalation_reason", "escalation_trigger_hit", "strong_model_role")


class Outcome(NamedTuple):
    status: str
    approval: Approval
    audit: Audit
    findings: list[Finding]
    notes: Notes
    open_nodes: list[str]
    blocked_reason: str
    finished_at: str
    lang: str


def describe(finding: Finding, lang: str) -> str:
    return (f"{finding.path}: " if finding.path else "") + finding.message.say(lang)


def describe_run(run: CommandRun, lang: str) -> str:
    said = words.TIMED_OUT if run.exit_code is None else words.EXITED
    return said(code=run.exit_code, seconds=f"{run.duration_seconds:.1f}").say(lang)


def result_of(outcome: Outcome) -> dict[str, Any]:
    approval, audit, notes, lang = outcome.approval, outcome.audit, outcome.notes, outcome.lang
    accepted = approval.accepted
    reasons = {patterns.normalise(path): reason for path, reason in notes.get("reasons", {}).items()}
    changes = {
        change: ruling
        for change, ruling in audit.changes.items()
        if ruling.kind != paths.OUTPUT or patterns.is_within(change.path, layout.PROPOSALS)
    }
    issues = [outcome.blocked_reason] if outcome.blocked_reason else []
    issues += [describe(finding, lang) for finding in outcome.findings if finding.severity != NOTICE]
    issues += [words.NODE_OPEN(node=node).say(lang) for node in outcome.open_nodes]
    issues += [words.FORGIVEN(files=some_of(approval.forgiven, 20)).say(lang)] if approval.forgiven else []
    evidence = [f"{run.command}: {describe_run(run, lang)}" for run in audit.runs]
    if accepted:
        evidence.append(words.ACCEPTED(by=accepted.by, at=accepted.at).say(lang))
    kinds = Counter(change.kind for change in changes)
    return {
        "protocol_version": "0.8",
        "status": outcome.status,
        "task_id": approval.task_id,
        "task_summary": notes.get("summary") or approval.terms.goal,
        "scope_followed": all(ruling.permits for ruling in audit.changes.values()),
        "files_read": notes.get("files_read", []),
        "refs_read": notes.get("refs_read", []),
        "files_changed": [
            {"file": change.path, "change_type": change.kind, "reason": reasons.get(change.path, "")}
            | {"permitted_by": ruling.term if ruling.permits else None}
            for change, ruling in changes.items()
        ],
        "commands_run": [
            {"command": run.command, "result": "passed" if run.passed else "failed", "notes": describe_run(run, lang)}
            for run in audit.runs
        ]
        + notes.get("admitted", []),
        "verification": {
            "level": "manual" if accepted else "command" if audit.runs else "none",
            "passed": bool(evidence) and all(run.passed for run in audit.runs) and not _waiting_checks(approval),
            "evidence": evidence,
        },
        "evidence": {
            "git_diff_summary": words.DIFF_SUMMARY(
                created=kinds["created"], modified=kinds["modified"], deleted=kinds["deleted"]
            ).say(lang),
            "unverified_claims": _waiting_checks(approval),
        },
        "assumptions": notes.get("assumptions", []),
        "issues": notes.get("issues", []) + issues,
        "next": notes.get("next", []),
        "runtime_update": _runtime_update(notes.get("runtime_update", {})),
        "receipt": {
            "format": RECEIPT_FORMAT,
            "tool_version": __version__,
            "finished_at": outcome.finished_at,
            "contract_hash": approval.contract_hash,
            "approvals": len(approval.earlier) + 1,
            "baseline": approval.baseline.commit,
            "fingerprint": audit.fingerprint,
            "commands": [records.dump(run) for run in audit.runs],
            "leftovers": sorted(audit.leftovers)[:200],
            "issues": issues,
        },
    }


def _waiting_checks(approval: Approval) -> list[str]:
    return [] if approval.accepted else approval.terms.manual_checks


def _runtime_update(given: dict[str, Any]) -> dict[str, Any]:
    return {"required": bool(given.get("changes")), "changes": [], "reason": ""} | given


def metrics_of(outcome: Outcome) -> dict[str, Any]:
    notes, approval = outcome.notes, outcome.approval
    given = {key: notes[key] for key in METRICS_WHEN_UNKNOWN if key in notes}
    if given.get("escalated") and not all(given.get(key) for key in _ESCALATION_DETAILS):
        del given["escalated"]
    unknown = [key for key in METRICS_WHEN_UNKNOWN if key not in given]
    if given.get("escalated") is False:
        unknown = [key for key in unknown if key not in _ESCALATION_DETAILS]
    minutes = 0.0
    with suppress(ValueError, TypeError):
        started = datetime.fromisoformat([*approval.earlier, approval.approved][0].at)
        minutes = max(0.01, round((datetime.fromisoformat(outcome.finished_at) - started).total_seconds() / 60, 2))
    failure = outcome.blocked_reason or " ".join(describe(f, outcome.lang) for f in errors_in(outcome.findings)[:3])
    return {
        "protocol_version": "0.8",
        "task_id": approval.task_id,
        "task_type": approval.terms.type,
        **METRICS_WHEN_UNKNOWN,
        **given,
        "duration_minutes": minutes,
        "success": outcome.status == results.SUCCESS,
        "failure_reason": failure,
        "notes": notes.get("notes", []),
        "unknown_fields": unknown,
    }
