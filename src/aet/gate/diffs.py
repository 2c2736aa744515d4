"""What a branch or a commit changes."""

import os

from aet import git
from aet.errors import Refusal
from aet.evidence.changes import Change, Repository, kind_of
from aet.evidence.worktree import parse_raw_diff
from aet.messages import gate as msg

_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty")


def merge_base(repo: Repository, ref: str) -> str:
    top = repo.top.path
    commit = git.resolve(top, ref)
    if commit and (base := git.text(top, "merge-base", commit, "HEAD", fine=(0, 1, 128))):
        return base
    if git.text(top, "rev-parse", "--is-shallow-repository") == "true":
        raise Refusal(msg.SHALLOW.error(ref=ref))
    if commit:
        raise Refusal(msg.UNRELATED.error(ref=ref))
    if git.resolve(top, f"origin/{ref}"):
        raise Refusal(msg.ONLY_REMOTE.error(ref=ref))
    raise Refusal(msg.UNKNOWN_REF.error(ref=ref, branch=ref.removeprefix("origin/")))


def committed_since(repo: Repository, base: str) -> list[Change]:
    return _changes(repo, git.run(repo.top.path, "diff-tree", "-r", *_RAW, base, "HEAD"))


def staged(repo: Repository) -> list[Change]:
    """In a merge, only what differs from both sides."""
    # `git commit -a` hands its hooks an index of its own.
    index = os.path.abspath(given) if (given := os.environ.get("GIT_INDEX_FILE")) else ""

    def against(*commit: str) -> list[Change]:
        return _changes(repo, git.run(repo.top.path, "diff", "--cached", *_RAW, *commit, index=index))

    if git.resolve(repo.top.path, "MERGE_HEAD") is None:
        return against()
    theirs = {change.path for change in against("MERGE_HEAD")}
    return [change for change in against() if change.path in theirs]


def uncommitted(repo: Repository) -> list[str]:
    """Tracked files only: a CI job leaves others lying about."""
    output = git.run(repo.top.path, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
    return [repo.from_top(line[3:]) for line in git.fields(output)]


def _changes(repo: Repository, raw_diff: bytes) -> list[Change]:
    return [Change(repo.from_top(path), kind_of(old, new), new) for path, old, new in parse_raw_diff(raw_diff)]
