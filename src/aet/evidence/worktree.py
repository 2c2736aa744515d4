"""How a working tree differs from a commit, including what the index was told to overlook.

Paths here are relative to the top of the repository. A file's state is "MODE HASH", and "" when it is absent.
"""

import hashlib
import os
import re
import stat
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from aet import git
from aet.evidence.caches import without_caches

ABSENT = ""
LINK, SUBMODULE = "120000", "160000"

Watch = Callable[[str], bool]
"""Picks the git-ignored files and folders that matter all the same, such as a denied `.env`."""

# Settings that make `git status` trust the index more than the files.
_VIGILANT = ("core.fsmonitor=false", "core.untrackedCache=false", "core.checkStat=default", "core.trustctime=true")


class Entry(NamedTuple):
    base: str
    now: str
    recorded: tuple[str, ...] = ()
    """Its states in HEAD and in the index."""
    is_untracked: bool = False
    is_committed: bool = False
    """Whether the working tree has it just as HEAD does."""


def state(mode: str, digest: str) -> str:
    return ABSENT if mode == "000000" else f"{mode} {digest}"


class Worktree:
    def __init__(
        self, top: str, base: str | None, file_mode: bool, sparse: bool, is_watched: Watch = lambda path: False
    ) -> None:
        """With `base` None the comparison is with HEAD, and with "" it is with an empty repository."""
        self.top = top
        self.file_mode = file_mode
        self.sparse = sparse
        self.is_watched = is_watched
        self.head = ""
        self.entries: dict[str, Entry] = {}
        self.ignored: list[str] = []
        self._unhashed: dict[str, str | None] = {}
        self._read_status()
        self.base = self.head if base is None else base
        self._add_overlooked()
        self._hash_waiting()
        if self.base != self.head:
            self._add_commits()
        self._enter_submodules()

    def add_untracked(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path not in self.entries:
                self.entries[path] = Entry(ABSENT, ABSENT, is_untracked=True)
                self._unhashed[path] = None
        self._hash_waiting()

    def _read_status(self) -> None:
        settings = (*_VIGILANT, f"core.fileMode={self.file_mode}")
        output = git.run(
            self.top,
            *(word for setting in settings for word in ("-c", setting)),
            *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
            *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"),
        )
        untracked: list[str] = []
        for line in git.fields(output):
            if line.startswith("# branch.oid "):
                self.head = line.split()[2].replace("(initial)", "")
            elif line[0] == "1":
                _, flags, _, head_mode, index_mode, mode, in_head, in_index, path = line.split(" ", 8)
                head, index = state(head_mode, in_head), state(index_mode, in_index)
                is_staged = flags[1] == "." and mode != SUBMODULE
                recorded = (head,) if flags[1] == "A" else (head, index)  # `git add -N` records no content
                self.entries[path] = Entry(head, index if is_staged else ABSENT, recorded)
                if not is_staged or not index:
                    self._unhashed[path] = mode if mode != "000000" else None
            elif line[0] == "u":
                _, _, _, _, head_mode, _, _, _, in_head, _, path = line.split(" ", 10)
                self.entries[path] = Entry(state(head_mode, in_head), ABSENT)
                self._unhashed[path] = None
            elif line[0] in "?!":
                (untracked if line[0] == "?" else self.ignored).append(line[2:])
        self.ignored = without_caches(self.top, self.ignored, self.is_watched)
        self.add_untracked(path.rstrip("/") for path in without_caches(self.top, untracked, self.is_watched))

    def _add_overlooked(self) -> None:
        """Files marked assume-unchanged or skip-worktree."""
        listing = b"\0" + git.run(self.top, "ls-files", "-v", "-z")
        marked = {os.fsdecode(path) for path in re.findall(rb"\0[a-zS] ([^\0]*)", listing)}
        if self.sparse:
            marked = {path for path in marked if os.path.lexists(os.path.join(self.top, path))}
        for line in git.fields(git.run(self.top, "ls-files", "-s", "-z")) if marked else []:
            details, path = line.split("\t", 1)
            if path in marked:
                mode, digest, _ = details.split()
                self.entries.setdefault(path, Entry(state(mode, digest), ABSENT))
                self._unhashed[path] = None if self.file_mode else mode

    def _add_commits(self) -> None:
        empty = "" if self.base and self.head else self._digest(b"tree", b"")
        output = git.run(self.top, "diff-tree", "-r", "-z", "--no-renames", self.base or empty, self.head or empty)
        for path, before, after in parse_raw_diff(output):
            entry = self.entries.get(path, Entry(before, after, is_committed=True))
            self.entries[path] = entry._replace(base=before, recorded=(*entry.recorded, after))

    def _enter_submodules(self) -> None:
        """A submodule's files count one by one, so that a contract can allow part of it."""
        for path, entry in list(self.entries.items()):
            folder = os.path.join(self.top, path)
            if entry.base.startswith(SUBMODULE) and os.path.lexists(os.path.join(folder, ".git")):
                base = entry.base.split()[1]
                if git.has_commit(folder, base):
                    inner = Worktree(folder, base, self.file_mode, self.sparse)
                    self.entries |= {f"{path}/{name}": found for name, found in inner.entries.items()}
                    if inner.entries and set(entry.recorded) <= {entry.base, entry.now}:
                        del self.entries[path]

    def _hash_waiting(self) -> None:
        waiting, self._unhashed = self._unhashed, {}
        regular: dict[str, str] = {}
        states: dict[str, str] = {}
        for path, known_mode in waiting.items():
            place = f"{self.top}/{path}"
            try:
                bits = os.lstat(place).st_mode
            except (FileNotFoundError, NotADirectoryError):
                continue
            if stat.S_ISREG(bits):
                regular[path] = known_mode or ("100755" if self.file_mode and bits & stat.S_IXUSR else "100644")
            elif stat.S_ISLNK(bits):
                states[path] = state(LINK, self._digest(b"blob", os.fsencode(os.readlink(place))))
            elif os.path.lexists(f"{place}/.git"):
                states[path] = state(SUBMODULE, git.resolve(place, "HEAD") or "unborn")
        states |= {path: state(regular[path], digest) for path, digest in git.hash_files(self.top, regular).items()}
        for path, now in states.items():
            self.entries[path] = self.entries[path]._replace(now=now)

    @cached_property
    def _algorithm(self) -> str:
        return git.text(self.top, "rev-parse", "--show-object-format")

    def _digest(self, kind: bytes, content: bytes) -> str:
        return hashlib.new(self._algorithm, b"%s %d\0%s" % (kind, len(content), content)).hexdigest()


def parse_raw_diff(output: bytes) -> list[tuple[str, str, str]]:
    """(path, state before, state after) for each entry of `git diff --raw -z --no-renames`."""
    parts = git.fields(output)
    rows = ((path, details[1:].split()) for details, path in zip(parts[::2], parts[1::2], strict=True))
    return [(path, state(row[0], row[2]), state(row[1], row[3])) for path, row in rows]
