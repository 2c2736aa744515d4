"""`approval.json`: the terms that a person approved, and the repository as it stood then."""

import hashlib
import json
import re
from typing import NamedTuple

from aet.errors import Refusal
from aet.fs import Folder
from aet.messages import approval as msg
from aet.policy.terms import Terms
from aet.protocol import layout, records
from aet.protocol.baseline import Baseline
from aet.protocol.fingerprints import fingerprint
from aet.protocol.jsonfile import dump_json, parse_json

FORMAT = 1


class Signature(NamedTuple):
    by: str
    at: str
    via: str
    """`terminal`, `--yes`, `new --approve`, or `chat`."""


class Acceptance(NamedTuple):
    by: str
    at: str
    via: str
    fingerprint: str
    """It holds for these changes only."""


class Closure(NamedTuple):
    status: str
    at: str
    fingerprint: str


class Approval(NamedTuple):
    task_id: str
    contract_hash: str
    approved: Signature
    terms: Terms
    baseline: Baseline
    proposals: list[str]
    """The proposals that stood accepted, for an `apply_strategy_update` task."""
    earlier: list[Signature]
    """Approvals of the same task before this one, oldest first."""
    closed: Closure | None = None
    accepted: Acceptance | None = None
    forgiven: list[str] = []  # noqa: RUF012
    """Committed changes that a new baseline took out of the audit."""

    def encode(self) -> bytes:
        return dump_json({"format": FORMAT, **records.dump(self)})


def hash_of(terms: Terms) -> str:
    """Stored in approvals and receipts, so how it is computed must never change within a format version."""
    canonical = terms._replace(text=fingerprint(terms.text.encode(errors="replace")))._asdict()
    return hashlib.sha256(json.dumps(canonical, sort_keys=True).encode()).hexdigest()


def read_approval(root: Folder, path: str = layout.APPROVAL) -> Approval | None:
    source = root.read(path)
    return None if source is None else parse_approval(path, source)


def parse_approval(path: str, source: bytes) -> Approval:
    try:
        data = parse_json(path, source).data
    except Refusal as refusal:
        raise Refusal(msg.DAMAGED.error(path, refusal.findings[0].line, cause=refusal.findings[0].message)) from None
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise Refusal(msg.NEWER_FORMAT.error(path))
    try:
        approval = records.load(Approval, data)
        if not re.fullmatch(r"|[0-9a-f]{40,64}", approval.baseline.commit):  # it becomes an argument of git
            raise records.Misshapen("commit")
    except records.Misshapen as error:
        raise Refusal(msg.DAMAGED.error(path, cause=msg.BAD_KEY(key=error))) from None
    if hash_of(approval.terms) != approval.contract_hash or approval.task_id != approval.terms.task_id:
        raise Refusal(msg.DAMAGED.error(path, cause=msg.EDITED))
    return approval
