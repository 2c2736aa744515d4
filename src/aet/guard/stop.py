"""Sends an agent back to `aet finish` when it stops with its work unrecorded. It runs no task command."""

import re

from aet.fs import Folder
from aet.guard import send_backs
from aet.guard.situation import Objection, situation_at
from aet.hosts.events import Event
from aet.messages import guard as msg
from aet.protocol import results
from aet.text import Text

_QUESTION = re.compile(
    r"[?？](?!\w*=)|\baet (?:approve|abandon|archive --abandon)\b|\b(?:tell me|let me know|please confirm)\b"
    r"|请(?:告诉|确认|选择)",
    re.I,
)
_CLAIM = re.compile(
    r"\b(?:all done|(?:tests?|checks?) (?:all |now )?pass|all \w+ (?:pass|green)|(?:task|work) is (?:done|complete))"
    r"|(?:任务|全部)已?经?完成|全部通过|测试(?:均|都|已)?通过",
    re.I,
)
_HEDGE = re.compile(r"\b(?:not|cannot|fail\w*|blocked|until|once|if|should|make)\b|n't|[?？]|未|没有|失败|受阻", re.I)


def on_stop(root: Folder, event: Event) -> Objection | None:
    reason = _unrecorded(root, event.text) if situation_at(root).approval else None
    if reason is None:
        send_backs.forget(root, event.session)
    return Objection(reason) if reason and send_backs.take_one(root, event.session) else None


def _unrecorded(root: Folder, last_message: str) -> Text | None:
    from aet.evidence.audit import work_in
    from aet.tasks.current import approved_since
    from aet.tasks.terms import matches
    from aet.tasks.verify import check_work

    task, audit, _, same_changes = check_work(root, None, remembering=False)
    if task.approval is None or audit is None:
        return None
    status = results.status_of(task.result, task.approval.task_id)
    if status == results.SUCCESS and task.result and not approved_since(task.result.data, task.approval):
        return msg.STOP_UNVERIFIED
    if _claims_success(last_message):
        return msg.STOP_UNVERIFIED
    if _QUESTION.search(last_message[-600:]) or (task.contract and not matches(task.approval, task.contract)):
        return None
    receipt = task.result.data.get("receipt") if task.result and status else None
    if isinstance(receipt, dict) and receipt.get("fingerprint") in same_changes:
        return None
    return msg.STOP_UNRECORDED(count=len(changes)) if (changes := work_in(audit.changes)) else None


def _claims_success(message: str) -> bool:
    sentences = re.split(r"(?<=[.!?])\s|(?<=[。！？\n])", message[-5000:])
    return any(_CLAIM.search(sentence) and not _HEDGE.search(sentence) for sentence in sentences)
