"""One row of facts for each task. None is a value that nobody recorded."""

import re
from typing import Any, NamedTuple, TypeVar

from aet.errors import Refusal
from aet.findings import Finding
from aet.fs import Folder
from aet.messages import history as msg
from aet.protocol import layout, results
from aet.protocol.archive import ABANDONED
from aet.protocol.contract import MODEL_TIERS, read_contract
from aet.protocol.jsonfile import JsonFile, read_json, texts_in
from aet.tasks.approval import Approval, read_approval
from aet.tasks.claims import listed
from aet.tasks.terms import terms_of

OPEN, DRAFT = "open", "draft"
ENDED = (*results.STATUSES, ABANDONED)
STATUSES = (*ENDED, OPEN, DRAFT)

Value = TypeVar("Value")


class Entry(NamedTuple):
    task_id: str
    date: str | None
    status: str
    type: str | None
    goal: str
    summary: str | None
    measured: bool
    """Whether `aet finish` computed the status, and it is not the agent's own word."""
    approved_by: str | None
    approved_via: str | None
    model: str | None
    model_tier: str | None
    escalated: bool | None
    human_fix_required: bool | None
    duration_minutes: float | None
    input_tokens: int | None
    output_tokens: int | None
    folder: str
    files: list[dict[str, Any]]
    commands: list[dict[str, Any]]
    issues: list[str]


def read_history(root: Folder, findings: list[Finding]) -> list[Entry]:
    """Newest first. A damaged entry is named in `findings`, and skipped."""
    folders = (f"{layout.ARCHIVE}/{name}" for name in root.names(layout.ARCHIVE) if not layout.is_clutter(name))
    found = []
    for folder in (*filter(root.is_dir, folders), layout.PROJECT):
        try:
            found += _read(root, folder)
        except Refusal as refusal:
            cause = refusal.findings[0]
            findings.append(msg.DAMAGED.warning(cause.path or folder, cause.line, cause=cause.message))
    found.sort(key=lambda pair: (pair[1].folder == layout.PROJECT, pair[1].date or "", pair[0]), reverse=True)
    return [entry for _, entry in found]


def _read(root: Folder, folder: str) -> list[tuple[str, Entry]]:
    """With a time to sort by. YAML is slow, so task.md is read only when nothing else tells what the task was."""
    is_current = folder == layout.PROJECT
    approval = read_approval(root, f"{folder}/approval.json")
    result, metrics, stamp = (read_json(root, f"{folder}/{name}.json") for name in ("result", "metrics", "archive"))
    if result:
        result.data["status"] = str(result.data.get("status")).strip().lower()
        if result.data["status"] not in results.STATUSES:
            raise Refusal(msg.NO_STATUS.error(result.path, result.line("status"), choices=", ".join(results.STATUSES)))
    result = result if results.has_run(result) else None
    terms = approval.terms if approval else None
    if terms is None and (is_current or result is None) and (contract := read_contract(root, f"{folder}/task.md")):
        terms = terms_of(contract)
    if is_current and not (terms or result):
        return []
    if not (is_current or approval or result or stamp):
        raise Refusal(msg.NO_RECORD.error(folder))

    said = result.data if result and (terms is None or results.status_of(result, terms.task_id)) else {}
    task_id = terms.task_id if terms else _typed(said, "task_id", str) or folder.rpartition("/")[2]
    receipt, stamped = _typed(said, "receipt", dict) or {}, stamp.data if stamp else {}
    known = _known_metrics(metrics, task_id) if said else {}
    time = _typed(receipt, "finished_at", str) or _typed(stamped, "archived_at", str)
    time = time or (approval.approved.at if approval else "")
    day = re.match(r"(\d{4})-?([01]\d)-?([0-3]\d)", time or (task_id if is_current else folder.rpartition("/")[2]))
    summary = _typed(said, "task_summary", str)
    entry = Entry(
        task_id=task_id,
        date="-".join(day.groups()) if day else None,
        status=_status(approval, said, stamped, is_current),
        type=(terms.type if terms else _typed(known, "task_type", str)) or None,
        goal=terms.goal if terms else summary or task_id,
        summary=summary,
        measured=bool(receipt),
        approved_by=approval.approved.by if approval else None,
        approved_via=approval.approved.via if approval else None,
        model=_typed(known, "model", str) or None,
        model_tier=tier if (tier := str(known.get("model_tier")).lower()) in MODEL_TIERS else None,
        escalated=_typed(known, "escalated", bool),
        human_fix_required=_typed(known, "human_fix_required", bool),
        duration_minutes=_amount(known, "duration_minutes"),
        input_tokens=int(_amount(known, "input_tokens_estimated") or 0) or None,
        output_tokens=int(_amount(known, "output_tokens_estimated") or 0) or None,
        folder=folder,
        files=_rows(result if said else None, "files_changed", "file", "change_type", "reason", "permitted_by"),
        commands=_rows(result if said else None, "commands_run", "command", "result", "notes"),
        issues=texts_in(said, "issues"),
    )
    return [(time, entry)]


def _status(approval: Approval | None, result: dict[str, Any], stamp: dict[str, Any], is_current: bool) -> str:
    if stamp.get("outcome") == ABANDONED and result.get("status") not in (results.FAILED, results.BLOCKED):
        return ABANDONED
    if approval and approval.closed and approval.closed.status in ENDED:
        return approval.closed.status
    if result and (approval is None or result["status"] in (results.FAILED, results.BLOCKED)):
        return str(result["status"])
    return ABANDONED if not is_current else OPEN if approval else DRAFT


def _known_metrics(metrics: JsonFile | None, task_id: str) -> dict[str, Any]:
    if metrics is None or metrics.data.get("task_id") not in (task_id, ""):
        return {}
    unknown = texts_in(metrics.data, "unknown_fields")
    return {key: value for key, value in metrics.data.items() if key not in unknown}


def _typed(data: dict[str, Any], key: str, kind: type[Value]) -> Value | None:
    return value if isinstance(value := data.get(key), kind) else None


def _amount(data: dict[str, Any], key: str) -> float | None:
    """A result written by hand has 0 for a number that is not known."""
    value = data.get(key)
    value = float(value) if isinstance(value, str) and re.fullmatch(r"\d+(?:\.\d+)?", value) else value
    return value if isinstance(value, int | float) and value is not True and 0 < value < 10**15 else None


def _rows(result: JsonFile | None, key: str, *fields: str) -> list[dict[str, Any]]:
    items = [item for _, item in listed(result, key, fields[0])] if result else []
    items += [{fields[0]: text} for text in texts_in(result.data, key)] if result else []
    return [{field: _typed(item, field, str) for field in fields} for item in items]
