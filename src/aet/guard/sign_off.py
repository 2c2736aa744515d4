"""Records what a person decided in the chat, just as the terminal commands do. A repeat changes nothing."""

from aet.errors import Refusal
from aet.findings import NOTICE
from aet.fs import Folder
from aet.guard.situation import Objection
from aet.hosts.events import TELL
from aet.messages import guard as msg
from aet.plan import carry_out
from aet.tasks import approve, archive, finish
from aet.tasks.current import read_task
from aet.tasks.repository import sign
from aet.tasks.terms import matches
from aet.text import Text, some_of

VIA = "chat"


def record(root: Folder, verb: str, proposal: str | None) -> Objection:
    try:
        if proposal:
            path = approve.find_proposal(root, proposal).path
            carry_out(lambda: approve.plan_proposal_approval(root, proposal))
            said = msg.PROPOSAL_ACCEPTED(path=path)
        else:
            said = {"approve": _approve, "accept": _accept, "abandon": _abandon}[verb](root)
    except Refusal as refusal:
        cause = refusal.findings[0]
        said = msg.NOT_RECORDED(
            verb=verb, path=f"{cause.path}: " if cause.path else "", cause=cause.message, fix=cause.fix
        )
    return Objection(said, TELL)


def _approve(root: Folder) -> Text:
    task, warning = read_task(root, []), None
    approval = task.approval
    is_admitted = task.result is not None and task.status == "failed"  # approving again clears an admitted command
    if approval is None or not matches(approval, task.contract) or is_admitted:
        plan = approve.approve(root, sign(root, VIA))
        approval, warning = plan.approval, next((each for each in plan.findings if each.severity != NOTICE), None)
    terms = approval.terms
    return msg.APPROVED(
        task=terms.task_id,
        paths=some_of(terms.allowed_paths, 20) or "-",
        commands=some_of([*terms.verification_commands, *terms.allowed_commands], 20) or "-",
        warning=msg.WITH_WARNING(warning=warning.message) if warning else "",
    )


def _accept(root: Folder) -> Text:
    outcome = finish.judge_acceptance(root, sign(root, VIA))
    carry_out(lambda: finish.plan_record(root, outcome))
    return msg.ACCEPTED(task=outcome.approval.task_id, status=outcome.status)


def _abandon(root: Folder) -> Text:
    return msg.ABANDONED(folder=carry_out(lambda: archive.plan_archive(root, abandon=True)).folder)
