"""What changed since a baseline."""

import hashlib
import os
import posixpath
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aet import git
from aet.errors import Refusal
from aet.evidence.caches import GENERATED, without_caches
from aet.evidence.ignore_rules import OldRules, uncommitted_rules
from aet.evidence.weakened_tests import inventories
from aet.evidence.worktree import ABSENT, Watch, Worktree
from aet.fs import Folder
from aet.hosts.registry import HOOK_SETTINGS, OWNED_FILES
from aet.messages import audit as msg
from aet.protocol.baseline import Baseline

CREATED, MODIFIED, DELETED = "created", "modified", "deleted"

_OUR_PLACES = ("ai", *OWNED_FILES, *HOOK_SETTINGS)


class Change(NamedTuple):
    path: str
    """Relative to the task's folder; it starts with `../` for the rest of a monorepo."""
    kind: str
    state: str
    is_untracked: bool = False
    is_committed: bool = False
    is_hidden: bool = False
    is_in_worktree: bool = True
    """False when only the index or a commit holds the change."""
    is_discarded: bool = False
    """Whether edits from before the baseline were stashed or thrown away."""


class Repository:
    """A task's folder, within its git repository."""

    def __init__(self, root: Folder, watch: Watch = lambda path: False, places: Sequence[str] = ()) -> None:
        """`places` are where to look for watched files inside an ignored folder."""
        self.root = root
        self.watch: Watch = lambda path: watch(self.from_top(path))
        self.places = places
        self.top = Folder(git.require_top_level(root.path))
        self.prefix = self.top.relative(root.path)

    def from_top(self, path: str) -> str:
        return path if self.prefix == "." else posixpath.relpath(f"/{path}", f"/{self.prefix}")

    def to_top(self, path: str) -> str:
        return posixpath.normpath(f"{self.prefix}/{path}")

    def take_baseline(self) -> Baseline:
        top = self.top.path
        file_mode, sparse = self._settings()
        tree = Worktree(top, None, file_mode, sparse, self.watch)
        return Baseline(
            commit=tree.head,
            dirty={
                path: [entry.now, *(staged for staged in entry.recorded if staged not in (entry.base, entry.now))]
                for path, entry in sorted(tree.entries.items())
                if {entry.now, *entry.recorded} != {entry.base}
            },
            taken_ns=time.time_ns(),
            ignore_rules=uncommitted_rules(tree),
            watched=self._watched(tree),
            file_mode=file_mode,
            sparse=sparse,
            shared={},
            tests=inventories(self.top, tree.entries),
            checkout=self._checkout(),
        )

    def _settings(self) -> tuple[bool, bool]:
        file_mode, sparse = (
            git.setting(self.top.path, f"core.{name}", "bool") for name in ("fileMode", "sparseCheckout")
        )
        return file_mode != "false", sparse == "true"

    def _checkout(self) -> int:
        return os.stat(self.top.at(".git")).st_ino % 2**48

    def changes_since(self, baseline: Baseline) -> list[Change]:
        is_clone = baseline.checkout not in (0, self._checkout())
        settings = self._settings() if is_clone else (baseline.file_mode, baseline.sparse)
        try:
            tree = Worktree(self.top.path, baseline.commit, *settings, self.watch)
        except Refusal:
            git.run(self.top.path, "rev-parse", "--git-dir")  # if git does not work at all, that is the cause
            if baseline.commit and not git.has_commit(self.top.path, baseline.commit):
                raise Refusal(msg.BASELINE_GONE.error(commit=baseline.commit[:12])) from None
            raise
        hidden = self._see_through_new_rules(tree, baseline)
        untracked = {path for path, entry in tree.entries.items() if entry.is_untracked}
        unlisted = set() if is_clone else baseline.dirty.keys() - tree.entries.keys()
        tree.add_untracked(unlisted)

        changes = {}
        for path, entry in tree.entries.items():
            at_baseline = baseline.dirty.get(path) or [entry.base]
            before, known = at_baseline[0], {entry.base, *at_baseline}
            after = entry.now if entry.now != before else next((s for s in entry.recorded if s not in known), None)
            if after is not None:
                changes[path] = Change(
                    self.from_top(path),
                    kind_of(before, after),
                    after,
                    is_untracked=path in untracked,
                    is_committed=entry.is_committed,
                    is_hidden=path in hidden,
                    is_in_worktree=after == entry.now,
                    is_discarded=path in unlisted and after != ABSENT,
                )
        return sorted((({} if is_clone else self._watched_changes(tree, baseline)) | changes).values())

    def _see_through_new_rules(self, tree: Worktree, baseline: Baseline) -> set[str]:
        """Adds to `tree` what only a new ignore rule hides, and drops old files that only a lost rule reveals."""
        if uncommitted_rules(tree) == baseline.ignore_rules:
            return set()
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as scratch:
            rules = OldRules(tree, baseline.ignore_rules, scratch)
            for path in rules.ignored([path for path, entry in tree.entries.items() if entry.is_untracked]):
                if self._written_ns(path) < baseline.taken_ns:
                    del tree.entries[path]
            hidden = rules.newly_hidden()
        tree.add_untracked(hidden)
        return set(hidden)

    def _watched(self, tree: Worktree) -> list[str]:
        ours = tuple(f"{self.to_top(folder)}/" for folder in _OUR_PLACES)
        places = [*ours, *(f"{self.to_top(place)}/" for place in self.places if place)]
        files, in_watched_folders = [path for path in tree.ignored if not path.endswith("/")], []
        for folder in (path for path in tree.ignored if path.endswith("/")):
            if folder.startswith(ours):
                files += self.top.files(folder[:-1])
            elif self.watch(folder[:-1]):
                in_watched_folders += without_caches(self.top.path, self.top.files(folder[:-1]), self.watch)
            for place in (place[:-1] for place in places if place.startswith(folder)):
                if self.top.is_file(place):
                    files.append(place)
                elif f"{place}/" != folder or not GENERATED.search(place):
                    files += self.top.files(place)
        return sorted({*in_watched_folders, *filter(self.watch, files)})

    def _watched_changes(self, tree: Worktree, baseline: Baseline) -> dict[str, Change]:
        """Judged by time: a hash of a secret does not belong in a file that gets committed."""
        changes = {
            path: Change(self.from_top(path), DELETED, ABSENT) for path in baseline.watched if not self.top.exists(path)
        }
        for path in self._watched(tree):
            if (written := self._written_ns(path)) > baseline.taken_ns:
                kind = MODIFIED if path in baseline.watched else CREATED
                changes[path] = Change(self.from_top(path), kind, f"ignored {written}", is_untracked=kind == CREATED)
        return changes

    def _written_ns(self, path: str) -> int:
        info = os.lstat(self.top.at(path))
        return max(info.st_mtime_ns, info.st_ctime_ns)

    def history_was_replaced(self, baseline: Baseline) -> bool:
        """Whether commits since the baseline may be other people's: after a pull, a merge or a rebase."""
        top, commit = self.top.path, baseline.commit
        if commit and git.attempt(top, "merge-base", "--is-ancestor", commit, "HEAD").returncode:
            return True
        if git.text(top, "rev-list", "--merges", "-n", "1", f"{commit}..HEAD" if commit else "HEAD"):
            return True
        reflog = git.text(top, "reflog", "--date=unix", "--format=%H %gd %gs", "-n", "1000", "HEAD", fine=(0, 128))
        for line in reflog.splitlines():
            target, selector, *action = line.split()
            if target == commit or int(selector[selector.index("{") + 1 : -1]) < baseline.taken_ns // 10**9:
                break
            if action and action[0].rstrip(":") in ("pull", "merge", "rebase", "cherry-pick"):
                return True
        return False


def kind_of(before: str, after: str) -> str:
    return CREATED if before == ABSENT else DELETED if after == ABSENT else MODIFIED


def fingerprint_of(changes: Iterable[Change]) -> str:
    """The same whether the changes are unstaged, staged or committed."""
    listing = "".join(f"{change.path}\0{change.state}\0" for change in sorted(changes))
    return hashlib.sha256(os.fsencode(listing)).hexdigest()
