"""The gate on a branch, and its two early warnings."""

from typing import NamedTuple

from aet import __version__, git
from aet.errors import Refusal
from aet.evidence import audit
from aet.evidence.changes import DELETED, MODIFIED, Change, Repository
from aet.evidence.runner import CommandRun, Runner
from aet.findings import ERROR, NOTICE, Finding, distinct
from aet.fs import Folder
from aet.gate import diffs
from aet.gate.coverage import Cover, covers
from aet.gate.records import Record, new_archive_folders, records_in
from aet.install.manifest import installed_version
from aet.messages import gate as msg
from aet.messages.audit import KINDS
from aet.messages.install import NOT_INSTALLED
from aet.messages.tasks import NOT_RUN
from aet.policy.paths import ALLOWED, OUTSIDE, PROTECTED
from aet.protocol import layout
from aet.tasks.approval import Approval, read_approval
from aet.tasks.current import Task
from aet.text import some_of

_TASK_FILES = (layout.TASK, layout.APPROVAL, *layout.RESULT_FILES)


class Gate(NamedTuple):
    base: str
    records: list[Record]
    covers: dict[Change, Cover]
    runs: list[CommandRun]
    findings: list[Finding]


def check_branch(root: Folder, ref: str, runner: Runner | None, strict: bool = False) -> Gate:
    """With `strict`, changes that no task covers are an error even on a branch with no task."""
    repo = Repository(root)
    base = diffs.merge_base(repo, ref)
    if not layout.is_installed(root) and not git.read_blobs(root.path, base, [layout.VERSION]):
        raise Refusal(NOT_INSTALLED.error())
    changes = diffs.committed_since(repo, base)
    folders = new_archive_folders(root, base, changes)
    current = [layout.PROJECT] if any(change.path in _TASK_FILES for change in changes) else []
    records = records_in(root, base, folders + current)
    found = covers(repo, base, changes, records, folders)

    findings = [finding for record in records for finding in record.findings] + _breaches(
        root, base, found, bool(records)
    )
    if not records and (uncovered := [change.path for change, each in found.items() if each.ruling.kind == OUTSIDE]):
        findings.append(msg.NO_TASK.found(ERROR if strict else NOTICE, files=some_of(uncovered)))
    if dirty := diffs.uncommitted(repo):
        findings.append(msg.NOT_CLEAN.warning(files=some_of(dirty)))
    permitted = [change.path for change, each in found.items() if each.ruling.kind == ALLOWED]
    findings += audit.weakened_since(repo, base, permitted, {})

    timeouts: dict[str, int] = {}
    for terms in (record.terms for record in records if record.terms and record.task.approval):
        timeouts |= {
            command: max(terms.timeout_seconds, timeouts.get(command, 0)) for command in terms.verification_commands
        }
    runs = [runner(command, root.path, timeout) for command, timeout in timeouts.items()] if runner else []
    findings += [failure for run in runs for failure in audit.failures([run], timeouts[run.command])]
    if timeouts and not runner:
        findings.append(NOT_RUN.notice())
    return Gate(base, records, found, runs, distinct(findings))


def _breaches(root: Folder, base: str, found: dict[Change, Cover], has_tasks: bool) -> list[Finding]:
    findings = []
    version = installed_version(root)
    for change, (ruling, _) in found.items():
        if ruling.kind == OUTSIDE:
            findings += [msg.UNCOVERED.error(change.path, how=KINDS[change.kind])] if has_tasks else []
        elif ruling.kind == PROTECTED and change.path.startswith(f"{layout.ARCHIVE}/"):
            findings.append(msg.ARCHIVE_CHANGED.error("/".join(change.path.split("/")[:4]), base=base[:12]))
        elif ruling.kind == PROTECTED and version not in ("", __version__):
            findings.append(msg.OTHER_VERSION.error(layout.VERSION, installed=version, tool=__version__))
        elif not ruling.permits:
            findings.append(audit.breach(change, ruling))
    return findings


def check_staged(root: Folder) -> Gate:
    """Scope alone. It goes by the approval, because pre-commit puts unstaged changes to task.md aside."""
    repo = Repository(root)
    base, changes = git.resolve(root.path, "HEAD") or "", diffs.staged(repo)
    folders = new_archive_folders(root, base, changes)
    records = records_in(root, base, folders)
    if approval := read_approval(root):
        committed = git.read_blobs(root.path, base, [layout.APPROVAL]).get(layout.APPROVAL, b"")
        if approval.closed is None or committed.split() != (root.read(layout.APPROVAL) or b"").split():
            records.append(_current(approval))
    found = covers(repo, base, changes, records, folders)
    return Gate(base, records, found, [], distinct(_breaches(root, base, found, bool(records))))


def _current(approval: Approval) -> Record:
    task = Task(None, approval, None)
    return Record(layout.PROJECT, task, task.standing, approval.terms, approval.proposals, [])


def older_changes_rejected(root: Folder, approval: Approval, own: set[str]) -> list[Finding]:
    """`verify` excuses what was uncommitted before the approval. The gate cannot know of that."""
    repo, base = Repository(root), approval.baseline.commit
    older = [Change(repo.from_top(path), MODIFIED, "") for path in approval.baseline.dirty]
    changes = [change for change in older if change.path not in own]
    if not changes:
        return []
    changes = [change if root.exists(change.path) else change._replace(kind=DELETED) for change in changes]
    folders = new_archive_folders(root, base, changes)
    found = covers(repo, base, changes, [*records_in(root, base, folders), _current(approval)], folders)
    rejected = [change.path for change, each in found.items() if not each.ruling.permits]
    return [msg.DIRTY_BEFORE.warning(files=some_of(rejected))] if rejected else []
