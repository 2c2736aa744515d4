"""Where the task stands, read without the cost of a YAML parser."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from aet.errors import Refusal
from aet.fs import Folder
from aet.hosts.events import DENY
from aet.protocol import layout
from aet.protocol.jsonfile import read_json
from aet.tasks.approval import Approval, read_approval
from aet.text import Text

_TASK_ID = re.compile(r"""^["']?task_id["']?[ \t]*:[ \t]*(?:"(.*?)"|'(.*?)'|([^#\r\n]*))""", re.I | re.M)


class Objection(NamedTuple):
    reason: Text
    kind: str = DENY


class Situation(NamedTuple):
    root: Folder | None
    approval: Approval | None = None
    """Only while its task is open."""
    has_draft: bool = False
    damage: Text | None = None
    """Why the approval cannot be read."""


def root_above(place: str) -> Folder | None:
    """The nearest install, looking past the top of a submodule too."""
    while (root := layout.find_root(place)) is None:
        top = Folder(place)
        while not top.exists(".git") and top.path != os.path.dirname(top.path):
            top = Folder(os.path.dirname(top.path))
        if not top.is_file(".git") or b"/modules/" not in (top.read(".git") or b""):
            return None
        place = os.path.dirname(top.path)
    return root


def situation_at(root: Folder | None) -> Situation:
    if root is None or not layout.is_installed(root):
        return Situation(None)
    try:
        approval = read_approval(root)
    except Refusal as refusal:
        return Situation(root, damage=refusal.findings[0].message)
    if approval and approval.closed is None:
        return Situation(root, approval)
    with suppress(Refusal):
        return Situation(root, has_draft=_has_draft(root, approval))
    return Situation(root)


def _has_draft(root: Folder, closed: Approval | None) -> bool:
    text = (root.read(layout.TASK) or b"").decode(errors="replace")
    task_id = "".join(filter(None, found.groups())).strip() if (found := _TASK_ID.search(text)) else ""
    if task_id in ("", "~", "null", closed and closed.task_id):
        return False
    result = None if re.search(r"^verification *:", text, re.M | re.I) else read_json(root, layout.RESULT)
    return not (
        result and result.data.get("task_id") == task_id and result.data.get("status") in ("success", "partial")
    )
