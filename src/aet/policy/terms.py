"""What a person approves: a contract without its progress fields."""

import re
from typing import Any, NamedTuple

_GOAL = re.compile(r"^#{1,3} *(?:goal|objective|目标|目標|任务目标)[ :：]*\n(.*?)(?=^#|\Z)", re.I | re.M | re.S)


class Terms(NamedTuple):
    task_id: str
    type: str
    risk_level: str
    allowed_paths: list[str]
    denied_paths: list[str]
    allowed_commands: list[str]
    denied_commands: list[str]
    network: bool
    destructive_actions: bool
    verification_commands: list[str]
    manual_checks: list[str]
    timeout_seconds: int
    nodes: list[dict[str, Any]]
    """The L1 nodes."""
    settings: dict[str, Any]
    """The rest of the front matter."""
    text: str

    @property
    def goal(self) -> str:
        section = _GOAL.search(self.text)
        titles = "; ".join(str(node.get("title", "")) for node in self.nodes)
        return " ".join((section[1] if section else "").split()).replace("\\#", "#") or titles or self.task_id

    @property
    def needs_a_person(self) -> bool:
        """Whether commands alone cannot earn `success`."""
        return bool(self.manual_checks) or not self.verification_commands
