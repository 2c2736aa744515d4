"""The checks, on terms, a baseline and a folder. They write nothing, and need no install."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aet import git
from aet.evidence import weakened_tests
from aet.evidence.caches import GENERATED
from aet.evidence.changes import Change, Repository, fingerprint_of
from aet.evidence.leftovers import Leftovers, is_source, left_by_commands, without_leftovers, write_times
from aet.evidence.runner import CommandRun, Runner, run_command
from aet.evidence.weakened_tests import Inventory
from aet.findings import Finding
from aet.fs import Folder
from aet.hosts.registry import HOOK_SETTINGS
from aet.messages import audit as msg
from aet.policy import paths, patterns
from aet.policy.paths import Ruling
from aet.policy.terms import Terms
from aet.protocol import layout
from aet.protocol.baseline import Baseline
from aet.text import some_of

Overrule = Callable[[Change], Ruling | None]
"""Rules on a change ahead of the terms, or gives None. An install uses it for the files that it manages."""


class Audit(NamedTuple):
    changes: dict[Change, Ruling]
    runs: list[CommandRun]
    leftovers: Leftovers
    fingerprint: str
    fingerprint_before_runs: str
    findings: list[Finding]


def repository(root: Folder, terms: Terms) -> Repository:
    denied = paths.through_links(terms, root.resolve).denied_paths

    def matters_though_ignored(path: str) -> bool:
        return (
            path in HOOK_SETTINGS
            or (paths.is_governed(path) and not layout.is_clutter(path.rpartition("/")[2]) and _is_content(path))
            or (patterns.singles_out(denied, path) and not GENERATED.search(path))
        )

    return Repository(root, matters_though_ignored, [patterns.fixed_start(entry)[0] for entry in denied])


def _is_content(path: str) -> bool:
    return path != layout.APPROVAL and not patterns.is_within(path, layout.LOCAL)


def audit(
    root: Folder,
    terms: Terms,
    baseline: Baseline,
    runner: Runner | None = run_command,
    proposals: Sequence[str] = (),
    leftovers: Leftovers | None = None,
    overrule: Overrule = lambda change: None,
    notes: Sequence[str] = (),
) -> Audit:
    """With `runner` None no command is run. `leftovers` are those of earlier audits.

    `notes` were written only to be handed to `finish`; untracked and out of scope, they count as leftovers.
    """
    repo = repository(root, terms)
    changes = repo.changes_since(baseline)
    terms = paths.through_links(terms, root.resolve, {change.path for change in changes})

    def is_outside(path: str) -> bool:
        return paths.judge(terms, path).kind == paths.OUTSIDE

    def may_be_left(path: str) -> bool:
        return not paths.is_governed(path) and not patterns.denying(terms.denied_paths, path)

    def judged(changes: list[Change], just_ran: bool) -> dict[Change, Ruling]:
        return {
            change: overrule(change) or paths.judge(terms, change.path, proposals)
            for change in without_leftovers(changes, left, just_ran)
            if _is_content(change.path)
        }

    left = {path: state for path, state in (leftovers or {}).items() if may_be_left(path)}
    left |= {
        change.path: change.state
        for change in changes
        if change.path in notes and change.is_untracked and is_outside(change.path)
        if change.path.endswith(".md") or not is_source(change.path)
    }
    rulings = before_runs = judged(changes, False)
    runs = []
    if runner and terms.verification_commands:
        times = write_times(root, changes)
        runs = [runner(command, root.path, terms.timeout_seconds) for command in terms.verification_commands]
        changes = repo.changes_since(baseline)
        found = left_by_commands(root, times, changes, left, is_outside)
        left |= {path: state for path, state in found.items() if may_be_left(path)}
        rulings = judged(changes, True)
        for change in rulings:
            left.pop(change.path, None)

    findings = _breaches(repo, baseline, rulings) + failures(runs, terms.timeout_seconds)
    permitted = [change.path for change, ruling in rulings.items() if ruling.kind == paths.ALLOWED]
    findings += weakened_since(repo, baseline.commit, permitted, baseline.tests)
    return Audit(rulings, runs, left, _fingerprint(rulings), _fingerprint(before_runs), findings)


def work_in(rulings: dict[Change, Ruling]) -> list[Change]:
    """The changes without the protocol's own outputs."""
    return [change for change, ruling in rulings.items() if ruling.kind != paths.OUTPUT]


def _fingerprint(rulings: dict[Change, Ruling]) -> str:
    return fingerprint_of(work_in(rulings))


def breach(change: Change, ruling: Ruling) -> Finding:
    how = msg.KINDS[change.kind]
    if change.is_discarded:
        how = msg.DISCARDED
    elif change.is_hidden:
        how = msg.HIDDEN(kind=how)
    elif not change.is_in_worktree:
        how = msg.ONLY_IN_GIT(kind=how)
    return msg.BREACHES[ruling.kind].error(change.path, how=how, term=ruling.term)


def _breaches(repo: Repository, baseline: Baseline, rulings: dict[Change, Ruling]) -> list[Finding]:
    refused = [change for change, ruling in rulings.items() if not ruling.permits]
    committed = [change.path for change in refused if change.is_committed]
    if committed and repo.history_was_replaced(baseline):
        own = [breach(change, rulings[change]) for change in refused if not change.is_committed]
        return [msg.BASELINE_MOVED.error(files=some_of(committed)), *own]
    return [breach(change, rulings[change]) for change in refused]


def failures(runs: list[CommandRun], timeout: int) -> list[Finding]:
    return [
        msg.COMMAND_TIMED_OUT.error(command=run.command, seconds=timeout)
        if run.exit_code is None
        else msg.COMMAND_FAILED.error(command=run.command, code=run.exit_code)
        for run in runs
        if not run.passed
    ]


def weakened_since(
    repo: Repository, commit: str, changed: list[str], uncommitted: dict[str, Inventory]
) -> list[Finding]:
    now = weakened_tests.inventories(repo.root, changed)
    committed = git.read_blobs(repo.root.path, commit, now)
    before = {path: weakened_tests.inventory(path, content) for path, content in committed.items()}
    before |= {path: uncommitted[top] for path in now if (top := repo.to_top(path)) in uncommitted}
    return weakened_tests.weakened(before, now)
