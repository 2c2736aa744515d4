"""Proposals to change the project's direction."""

from typing import NamedTuple

from aet.errors import Refusal, collecting
from aet.findings import Finding, passes
from aet.fs import Folder
from aet.messages import documents as msg
from aet.protocol import frontmatter, layout
from aet.protocol.fields import Fields

PROPOSED, ACCEPTED, REJECTED, APPLIED = STATUSES = ("proposed", "accepted", "rejected", "applied")


class Proposal(NamedTuple):
    document: frontmatter.Document
    proposal_id: str
    status: str
    source_ideas: list[str]
    target_files: list[str]

    @property
    def path(self) -> str:
        return self.document.path


def read_proposals(root: Folder, findings: list[Finding]) -> list[Proposal]:
    """The readable proposals. What is wrong with the others is added to `findings`."""
    proposals = []
    for name in root.names(layout.PROPOSALS):
        lowered = name.lower()
        if lowered.endswith(".md") and not lowered.startswith(("_", "readme")) and not layout.is_clutter(name):
            with collecting(findings):
                path = f"{layout.PROPOSALS}/{name}"
                proposals.append(parse_proposal(path, root.text(path) or ""))
    return proposals


def parse_proposal(path: str, text: str) -> Proposal:
    findings: list[Finding] = []
    fields = Fields(frontmatter.parse(path, text), findings)
    if not fields.data.get("status"):
        findings.append(msg.NO_PROPOSAL_STATUS.error(path, fields.line("status")))
    proposal = Proposal(
        fields.document,
        fields.text("proposal_id"),
        fields.choice("status", STATUSES),
        [idea.replace("\\", "/").removeprefix("./") for idea in fields.texts("source_ideas")],
        fields.texts("target_files"),
    )
    if not passes(findings):
        raise Refusal(*findings)
    return proposal
