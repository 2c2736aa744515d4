"""What waits in the inbox. `reconcile.md` and `strategy.md` give agents the same definitions."""

from aet.fs import Folder
from aet.protocol import layout
from aet.protocol.proposals import APPLIED, REJECTED, Proposal


def pending_material(root: Folder) -> list[str]:
    files = root.files(layout.INBOX, skipping=(layout.IDEAS, layout.PROCESSED))
    return [path for path in files if not layout.is_clutter(path)]


def pending_ideas(root: Folder, proposals: list[Proposal]) -> list[str]:
    return [
        idea
        for idea in root.files(layout.IDEAS)
        if not layout.is_clutter(idea) and not any(_covers(root, proposal, idea) for proposal in proposals)
    ]


def _covers(root: Folder, proposal: Proposal, idea: str) -> bool:
    if not any(f"/{idea}".lower().endswith(f"/{source}".lower()) for source in proposal.source_ideas):
        return False
    # Once an idea is retired, a different file under its old name is a new idea.
    retired = f"{layout.PROCESSED}/ideas{idea.removeprefix(layout.IDEAS)}"
    if proposal.status in (APPLIED, REJECTED) and root.is_file(retired):
        return root.read(retired) == root.read(idea)
    return True
