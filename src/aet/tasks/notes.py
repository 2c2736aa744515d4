"""What only the agent knows about a run. Finishing again keeps what it said before, unless it says otherwise."""

from contextlib import suppress
from typing import Any

from aet.errors import Refusal, refuse_on_errors
from aet.findings import passes
from aet.fs import Folder
from aet.protocol import layout, results
from aet.protocol.jsonfile import JsonFile, parse_json, read_json, texts_in
from aet.protocol.schemas import check_schema
from aet.protocol.trace import check_trace
from aet.tasks.claims import listed

Notes = dict[str, Any]

IN_RESULT = ("files_read", "refs_read", "assumptions", "issues", "next", "runtime_update")
METRICS_WHEN_UNKNOWN: Notes = {
    "model": "",
    "model_tier": "cheap",
    "escalated": False,
    "escalation_reason": "",
    "escalation_trigger_hit": "",
    "strong_model_role": "",
    "model_policy_followed": True,
    "input_tokens_estimated": 0,
    "output_tokens_estimated": 0,
    "human_fix_required": False,
    "reuse_potential": "low",
}


def parse_notes(name: str, source: bytes) -> Notes:
    file = parse_json(name, source)
    refuse_on_errors(check_schema(file, "finish-input"))
    return file.data


def earlier_notes(root: Folder, result: JsonFile | None, task_id: str) -> Notes:
    if result is None or results.status_of(result, task_id) is None:
        return {}
    notes = {key: result.data[key] for key in IN_RESULT if key in result.data}
    notes["summary"] = result.data.get("task_summary", "")
    notes["reasons"] = {item["file"]: item.get("reason", "") for _, item in listed(result, "files_changed", "file")}
    receipt = result.data.get("receipt")
    if isinstance(receipt, dict) and isinstance(notes.get("issues"), list):
        notes["issues"] = [issue for issue in notes["issues"] if issue not in texts_in(receipt, "issues")]
    with suppress(Refusal):
        metrics = read_json(root, layout.METRICS)
        if metrics and metrics.data.get("task_id") == task_id:
            known = set(METRICS_WHEN_UNKNOWN) - set(texts_in(metrics.data, "unknown_fields"))
            notes |= {key: value for key, value in metrics.data.items() if key in known or key == "notes"}
    notes = {key: value for key, value in notes.items() if _is_valid(key, value)}
    with suppress(Refusal):
        notes["trace"] = check_trace(layout.RESULT_PAGE, root.text(layout.RESULT_PAGE) or "").text
    return notes


def _is_valid(key: str, value: object) -> bool:
    """An earlier result may have been written by hand."""
    companions = dict.fromkeys(("escalation_reason", "escalation_trigger_hit", "strong_model_role"), "-")
    data = {**companions, key: value} if key == "escalated" else {key: value}
    return passes(check_schema(JsonFile("", b"{}", data), "finish-input"))
