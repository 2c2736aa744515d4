"""The task contract, `task.md`."""

import math
import re
from typing import NamedTuple

from aet.errors import Refusal
from aet.findings import WARNING, Finding
from aet.fs import Folder
from aet.messages import documents as msg
from aet.protocol import frontmatter, layout
from aet.protocol.fields import Fields
from aet.protocol.fingerprints import is_unfilled

TASK_TYPES = (
    "bugfix",
    "feature",
    "refactor",
    "docs",
    "config",
    "test",
    "research",
    "strategy_update",
    "apply_strategy_update",
)
RISK_LEVELS = ("low", "medium", "high")
MODEL_TIERS = ("cheap", "standard", "strong")
DEFAULT_TIMEOUT = 1800
MAX_STARS, MAX_ALTERNATIVES = 8, 256
DRAFT, READY, BLOCKED = READINESS = ("draft_for_confirmation", "ready_to_execute", "blocked")


class Node(NamedTuple):
    id: str
    title: str
    risk: str
    status: str
    children: list["Node"]


class Contract(NamedTuple):
    document: frontmatter.Document
    task_id: str
    type: str
    priority: str
    risk_level: str
    readiness: str
    depends_on_previous_result: bool
    nodes: list[Node]
    required_refs: list[str]
    allowed_paths: list[str]
    denied_paths: list[str]
    allowed_commands: list[str]
    denied_commands: list[str]
    network: bool
    destructive_actions: bool
    has_verification: bool
    verification_commands: list[str]
    manual_checks: list[str]
    timeout_seconds: int
    warnings: list[Finding]

    @property
    def red_nodes(self) -> list[Node]:
        def below(nodes: list[Node]) -> list[Node]:
            return [each for node in nodes for each in (node, *below(node.children))]

        return [node for node in below(self.nodes) if node.risk == "Red"]

    @property
    def open_nodes(self) -> list[Node]:
        return [node for node in self.nodes if node.status != "done"]


def read_contract(root: Folder, path: str = layout.TASK) -> Contract | None:
    """None means that there is no task yet."""
    return parse_contract(root.text(path) or "", path)


def parse_contract(text: str, path: str = layout.TASK) -> Contract | None:
    if not text.strip("\ufeff \t\r\n"):
        return None
    findings: list[Finding] = []
    top = Fields(frontmatter.parse(path, text), findings)
    task_id = top.text("task_id")
    if not task_id and not findings:
        has_open_choices = any(" | " in str(value) for value in top.data.values())  # as the npm starter does
        is_starter = has_open_choices or is_unfilled(path, top.document.body.encode())
        if "task_id" not in top.data or top.text("readiness").lower() == READY or not is_starter:
            raise Refusal(msg.NO_TASK_ID.error(path, top.line("task_id")))
        return None

    policy, permission = top.section("execution_policy"), top.section("permission")
    modify, commands = permission.section("modify"), permission.section("commands")
    verification = top.section("verification")
    verification.warn_of_misspellings("commands", "manual", "timeout_seconds")
    top.warn_of_misspellings("permission", "verification", "readiness", "risk_level", "execution_policy", "refs")
    permission.warn_of_misspellings("modify", "commands", "network", "destructive_actions")
    modify.warn_of_misspellings("allowed", "denied")
    commands.warn_of_misspellings("allowed", "denied")
    policy.choice("mode", ("auto", "normal", "bounded_continuous"))
    top.section("model_policy").choice("default_tier", MODEL_TIERS, WARNING)
    if "readiness" not in top.data:
        findings.append(msg.NO_READINESS.warning(path, top.line("task_id")))

    contract = Contract(
        document=top.document,
        task_id=task_id,
        type=top.choice("type", TASK_TYPES, WARNING),
        priority=top.choice("priority", ("P0", "P1", "P2", "P3")),
        risk_level=top.choice("risk_level", RISK_LEVELS),
        readiness=top.choice("readiness", READINESS) or DRAFT,
        depends_on_previous_result=top.flag("depends_on_previous_result"),
        nodes=[_node(fields) for fields in policy.sections("task_tree")],
        required_refs=top.section("refs").texts("required"),
        allowed_paths=_patterns(modify, "allowed"),
        denied_paths=_patterns(modify, "denied"),
        allowed_commands=commands.texts("allowed"),
        denied_commands=commands.texts("denied"),
        network=permission.flag("network"),
        destructive_actions=permission.flag("destructive_actions"),
        has_verification="verification" in top.data,
        verification_commands=verification.texts("commands"),
        manual_checks=verification.texts("manual"),
        timeout_seconds=verification.positive_number("timeout_seconds", DEFAULT_TIMEOUT, most=7 * 24 * 3600),
        warnings=findings,
    )
    if any(finding.severity != WARNING for finding in findings):
        raise Refusal(*findings)
    return contract


def _patterns(fields: Fields, name: str) -> list[str]:
    entries = fields.texts(name)
    for index, entry in enumerate(entries):
        alternatives = math.prod(group.count(",") + 1 for group in entry.split("{")[1:])
        is_too_rich = len(re.findall(r"\*+", entry)) > MAX_STARS or alternatives > MAX_ALTERNATIVES
        problem = None
        if entry.startswith("!"):
            problem = msg.NEGATED_PATTERN
        elif is_too_rich or len(entry) > 1000 or re.search(r"\{[^{}/]*\.\.", entry):
            problem = msg.COMPLEX_PATTERN
        if problem:
            line = fields.document.line(*fields.key, name, index)
            fields.findings.append(problem.error(fields.document.path, line, entry=entry[:80]))
    return entries


def _node(fields: Fields) -> Node:
    # Children are the agent's own notes, so one that is only a line of text is fine.
    children = fields.data.get("children")
    structured = isinstance(children, list) and all(isinstance(child, dict) for child in children)
    return Node(
        id=fields.text("id"),
        title=fields.text("title"),
        risk=fields.choice("risk", ("Green", "Yellow", "Red")),
        status=fields.choice("status", ("pending", "running", "done", "blocked")) or "pending",
        children=[_node(child) for child in fields.sections("children")] if structured else [],
    )


def missing_refs(root: Folder, contract: Contract) -> list[Finding]:
    """A ref may be named from the root, from `ai/project` or from `refs`."""
    return [
        msg.MISSING_REF.warning(contract.document.path, contract.document.line("refs", "required", index), ref=ref)
        for index, ref in enumerate(contract.required_refs)
        if not any(root.exists(f"{base}/{ref}".replace("\\", "/")) for base in (".", layout.PROJECT, layout.REFS))
    ]
