"""Checks what a result says against the contract and the facts."""

import re
from typing import Any

from aet.findings import Finding
from aet.fs import Folder
from aet.messages import claims as msg
from aet.policy import paths, patterns
from aet.policy.terms import Terms
from aet.protocol import layout, results
from aet.protocol.contract import Contract
from aet.protocol.fingerprints import is_unfilled
from aet.protocol.jsonfile import JsonFile
from aet.text import some_of

_STATUS_WORDS = {
    results.PARTIAL: "partial|部分",
    results.SUCCESS: "success|成功",
    results.FAILED: "fail|失败|失敗",
    results.BLOCKED: "blocked|受阻|阻塞|阻断",
}
_STATED_STATUS = re.compile(
    r"(?:status|状态|狀態)[\W_]{1,20}(?:" + "|".join(f"(?P<{name}>{w})" for name, w in _STATUS_WORDS.items()) + ")",
    re.I,
)


def listed(result: JsonFile, key: str, field: str) -> list[tuple[int, dict[str, Any]]]:
    """The well-formed entries of one list. The schema check reports the others."""
    items = result.data.get(key)
    entries = enumerate(items if isinstance(items, list) else [])
    return [(index, item) for index, item in entries if isinstance(item, dict) and isinstance(item.get(field), str)]


def claimed_files(root: Folder, result: JsonFile) -> dict[str, int]:
    """Each path, with its place in `files_changed`."""
    return {
        root.relative(root.at(patterns.normalise(item["file"]))): index
        for index, item in listed(result, "files_changed", "file")
    }


def denied_commands(result: JsonFile, terms: Terms) -> list[Finding]:
    runs = [(index, run) for index, run in listed(result, "commands_run", "command") if run.get("result") != "skipped"]
    runs = [(index, run) for index, run in runs if run["command"] not in terms.verification_commands]
    if not runs or not terms.denied_commands:
        return []
    from aet.policy.commands import denying
    from aet.policy.shell import Script

    return [
        msg.DENIED_COMMAND.error(result.path, result.line("commands_run", index), command=run["command"], term=entry)
        for index, run in runs
        if (entry := denying(terms.denied_commands, Script(run["command"])))
    ]


def runs_named_in(result: JsonFile, findings: list[Finding]) -> list[dict[str, Any]]:
    commands = [finding.message.values["command"] for finding in findings]
    return [run for _, run in listed(result, "commands_run", "command") if run["command"] in commands]


def against_changes(root: Folder, result: JsonFile, changed: list[str]) -> list[Finding]:
    claimed = claimed_files(root, result)
    findings = []
    if missing := [path for path in changed if patterns.normalise(path) not in claimed]:
        findings.append(msg.CHANGES_MISSING.error(result.path, result.line("files_changed"), files=some_of(missing)))
    actual = set(map(patterns.normalise, changed))
    if invented := [path for path in claimed if path not in actual and not paths.is_output(path)]:
        findings.append(msg.NOT_CHANGED.warning(result.path, result.line("files_changed"), files=some_of(invented)))
    return findings


def page_disagrees(root: Folder, status: str) -> list[Finding]:
    page = root.read(layout.RESULT_PAGE)
    if is_unfilled(layout.RESULT_PAGE, page):
        return [msg.PAGE_UNWRITTEN.error(layout.RESULT_PAGE)]
    text = (page or b"").decode(errors="replace")
    if (stated := _STATED_STATUS.search(text)) and stated.lastgroup != status:
        line = text.count("\n", 0, stated.end()) + 1
        return [msg.PAGE_DISAGREES.error(layout.RESULT_PAGE, line, stated=stated.lastgroup, status=status)]
    return []


def open_nodes(result: JsonFile, contract: Contract | None) -> list[Finding]:
    names = [node.id or node.title for node in contract.open_nodes] if contract else []
    return [msg.NODES_OPEN.error(result.path, result.line("status"), nodes=some_of(names))] if names else []
