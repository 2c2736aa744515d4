"""The record of the last run: `result.json` and `metrics.json`."""

from aet.errors import collecting
from aet.findings import ERROR, WARNING, Finding, passes
from aet.fs import Folder
from aet.messages import json_files as msg
from aet.protocol import layout
from aet.protocol.jsonfile import JsonFile, read_json

SUCCESS, PARTIAL, FAILED, BLOCKED = STATUSES = ("success", "partial", "failed", "blocked")


def has_run(result: JsonFile | None) -> bool:
    """The starter is `blocked` with no task id."""
    return result is not None and (bool(result.data.get("task_id")) or result.data.get("status") != BLOCKED)


def status_of(result: JsonFile | None, task_id: str) -> str | None:
    """The status of this task's run; None if the result is another task's."""
    if result is None or str(result.data.get("task_id", "")).strip() != task_id:
        return None
    return str(result.data.get("status"))


def check_results(root: Folder, folder: str = layout.PROJECT) -> list[Finding]:
    """Both files against their schemas, and then against each other."""
    from aet.protocol.schemas import check_schema

    findings: list[Finding] = []
    valid: dict[str, JsonFile] = {}
    for name in ("result", "metrics"):
        with collecting(findings):
            if file := read_json(root, f"{folder}/{name}.json"):
                found = check_schema(file, name)
                findings += found
                if passes(found):
                    valid[name] = file
    if "result" in valid:
        findings += _contradictions(valid["result"])
        if "metrics" in valid:
            findings += _disagreements(valid["result"], valid["metrics"])
    return findings


def _contradictions(result: JsonFile) -> list[Finding]:
    data, path = result.data, result.path
    findings = [msg.NO_TASK_ID.warning(path, 1)] if has_run(result) and not data.get("task_id") else []
    if data["status"] != SUCCESS:
        return findings
    if not data["scope_followed"]:
        findings.append(msg.SUCCESS_OUT_OF_SCOPE.error(path, result.line("scope_followed")))
    verification = data["verification"]
    if verification["level"] == "none" or not any(item.strip() for item in verification["evidence"]):
        findings.append(msg.SUCCESS_WITHOUT_EVIDENCE.error(path, result.line("verification")))
    last_runs = {run["command"]: index for index, run in enumerate(data["commands_run"]) if run["result"] != "skipped"}
    findings += [
        msg.SUCCESS_WITH_FAILED_COMMAND.warning(path, result.line("commands_run", index), command=command)
        for command, index in last_runs.items()
        if data["commands_run"][index]["result"] == "failed"
    ]
    return findings


def _disagreements(result: JsonFile, metrics: JsonFile) -> list[Finding]:
    findings = []
    status, task_id = result.data["status"], result.data.get("task_id")
    if task_id is not None and task_id != metrics.data["task_id"]:
        findings.append(
            msg.DIFFERENT_TASKS.error(
                metrics.path, metrics.line("task_id"), ours=metrics.data["task_id"], theirs=task_id
            )
        )
    if metrics.data["success"] != (status == SUCCESS):
        findings.append(
            msg.DIFFERENT_OUTCOMES.found(
                WARNING if status == PARTIAL else ERROR,
                metrics.path,
                metrics.line("success"),
                success=str(metrics.data["success"]).lower(),
                status=status,
            )
        )
    return findings
