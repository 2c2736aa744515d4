"""From a contract to its terms, and their hash."""

import re
from typing import Any

from aet.policy.terms import Terms
from aet.protocol.contract import Contract
from aet.tasks.approval import Approval, hash_of

_TICKED = re.compile(r"^([ \t]*(?:[-*+]|\d+[.)])[ \t]+)\\?\[[xX ]\\?\]", re.M)
_NODE_PROGRESS = ("status", "evidence", "children")
_TYPED_OR_PROGRESS = {
    "": ("task_id", "type", "risk_level", "readiness"),
    "execution_policy": ("task_tree",),
    "permission": ("modify", "commands", "network", "destructive_actions"),
    "verification": ("commands", "manual", "timeout_seconds"),
}


def terms_of(contract: Contract) -> Terms:
    data = contract.document.data
    written_nodes = (data.get("execution_policy") or {}).get("task_tree") or []
    lines = _TICKED.sub(r"\1[ ]", contract.document.body).replace("~~", "").splitlines()
    return Terms(
        task_id=contract.task_id,
        type=contract.type,
        risk_level=contract.risk_level,
        allowed_paths=contract.allowed_paths,
        denied_paths=contract.denied_paths,
        allowed_commands=contract.allowed_commands,
        denied_commands=contract.denied_commands,
        network=contract.network,
        destructive_actions=contract.destructive_actions,
        verification_commands=contract.verification_commands,
        manual_checks=contract.manual_checks,
        timeout_seconds=contract.timeout_seconds,
        nodes=[
            _without(written, _NODE_PROGRESS) | {"id": node.id, "title": node.title.strip("~"), "risk": node.risk}
            for written, node in zip(written_nodes, contract.nodes, strict=True)
        ],
        settings={
            name: rest
            for name, value in _without(data, _TYPED_OR_PROGRESS[""]).items()
            if (rest := _without(value, _TYPED_OR_PROGRESS.get(name, ())) if isinstance(value, dict) else value)
        },
        text="\n".join(line.rstrip() for line in lines if line.strip()) + "\n",
    )


def _without(mapping: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in mapping.items() if name not in names}


def matches(approval: Approval, contract: Contract | None) -> bool:
    return contract is not None and hash_of(terms_of(contract)) == approval.contract_hash


def _as_lines(terms: Terms) -> list[str]:
    """One line for each term, so that two versions can be compared."""

    def flattened(name: str, value: Any) -> list[str]:
        if isinstance(value, dict):
            return [line for key, item in value.items() for line in flattened(f"{name}.{key}".lstrip("."), item)]
        if isinstance(value, list):
            return [line for item in value for line in flattened(name, item)]
        return [f"{name}: {value}"]

    return flattened("", _without(terms._asdict(), ("text",))) + terms.text.splitlines()


def changes_between(old: Terms, new: Terms) -> list[str]:
    from difflib import unified_diff

    lines = list(unified_diff(_as_lines(old), _as_lines(new), n=0, lineterm=""))[2:]
    return [f"{line[0]} {line[1:]}" for line in lines if not line.startswith("@@")]
