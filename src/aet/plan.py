"""Every change is planned, then checked as a whole, then written. A dry run is a plan that is not applied."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from aet.errors import Refusal, refuse_on_errors
from aet.findings import Finding, distinct
from aet.fs import Folder, is_outside
from aet.messages import files as msg
from aet.protocol import layout

IGNORE_EVERYTHING = b"*\n"


class Step(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None
    source: str | None = None

    @property
    def action(self) -> str:
        return "created" if self.before is None else "deleted" if self.after is None else "modified"


class Plan:
    def __init__(self, root: Folder) -> None:
        self.root = root
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        self.backups: dict[str, str] = {}
        self._planned: dict[str, bytes | None] = {}
        self._backup_folder = ""

    def content(self, path: str) -> bytes | None:
        """What the file will hold after the steps so far."""
        return self._planned[path] if path in self._planned else self.root.read(path)

    def unused_name(self, stem: str, extension: str = "") -> str:
        name, number = stem + extension, 1
        while self.root.exists(name) or any(f"{path}/".startswith(f"{name}/") for path in self._planned):
            number += 1
            name = f"{stem}-{number}{extension}"
        return name

    def put(self, path: str, content: bytes | None, source: str | None = None) -> None:
        """Plans for the file to hold `content`, or to be gone. A copy names its `source`."""
        before = self.content(path)
        if before != content:
            self.steps.append(Step(path, before, content, source))
            self._planned[path] = content

    def back_up(self, path: str) -> None:
        self._backup_folder = self._backup_folder or self.unused_name(f"{layout.BACKUPS}/{timestamp()}")
        self.backups[path] = f"{self._backup_folder}/{path}"
        self.put(self.backups[path], self.root.read(path), source=path)

    def changes(self) -> list[Step]:
        """The net effect on each file, without our own scratch folder."""
        net: dict[str, Step] = {}
        for step in self.steps:
            net[step.path] = Step(step.path, net.get(step.path, step).before, step.after)
        return [
            step for step in net.values() if step.before != step.after and not step.path.startswith(f"{layout.LOCAL}/")
        ]

    def check(self) -> None:
        obstacles = (obstacle(self.root, step.path) for step in self.steps)
        refuse_on_errors(distinct([*self.findings, *filter(None, obstacles)]))

    def apply(self) -> None:
        """All new content is staged first, so that a full disk shows before anything has changed.

        Steps are ordered so that any prefix of them loses nothing. If one fails, that prefix is undone.
        """
        first_writes = {step.path: step for step in reversed(self.steps) if step.after is not None}
        done: list[Step] = []
        try:
            for step in reversed(first_writes.values()):
                self.root.stage(step.path, step.after or b"", like=step.source)
            for step in self.steps:
                if self.root.read(step.path) != step.before:
                    raise Refusal(msg.CHANGED_MEANWHILE.error(step.path))
                done.append(step)
                if first_writes.get(step.path) is step:
                    self.root.publish(step.path)
                else:
                    self._set(step.path, step.after)
        except BaseException:
            for path in first_writes:
                self.root.unstage(path)
            with suppress(Refusal):
                for step in reversed(done):
                    if self.root.read(step.path) != step.before:
                        self._set(step.path, step.before)
            raise

    def _set(self, path: str, content: bytes | None) -> None:
        if content is None:
            self.root.remove(path)
        else:
            self.root.write(path, content)


AnyPlan = TypeVar("AnyPlan", bound=Plan)


def carry_out(build: Callable[[], AnyPlan], dry_run: bool = False) -> AnyPlan:
    """Plans once before taking the lock, so that a refusal leaves no trace, and again under it."""
    plan = build()
    plan.check()
    if dry_run or not plan.steps:
        return plan
    with exclusively(plan.root):
        plan = build()
        plan.check()
        plan.apply()
    return plan


@contextmanager
def exclusively(root: Folder) -> Iterator[None]:
    lock, ignore = f"{layout.STATE}/lock", f"{layout.LOCAL}/.gitignore"
    if finding := obstacle(root, lock):
        raise Refusal(finding)
    with root.locked(lock):
        if not root.exists(ignore):
            root.write(ignore, IGNORE_EVERYTHING)
        yield


def obstacle(root: Folder, path: str) -> Finding | None:
    """Why `path` cannot be written safely, if it cannot."""
    if is_outside(path):
        return msg.OUTSIDE.error(path)
    parts = path.split("/")
    nearest_folder = "."
    for depth in range(1, len(parts) + 1):
        place = "/".join(parts[:depth])
        if not root.exists(place):
            break
        if root.resolve(place).casefold() != place.casefold():
            return msg.LINKED.error(place)
        if depth < len(parts):
            if not root.is_dir(place):
                return msg.NOT_A_FOLDER.error(place)
            nearest_folder = place
        elif _is_read_only(root.at(place)):
            return msg.READ_ONLY.error(place)
    if os.path.isdir(root.path) and _is_read_only(root.at(nearest_folder)) and os.name != "nt":
        return msg.READ_ONLY.error(nearest_folder)
    return None


def _is_read_only(absolute: str) -> bool:
    # A rename would replace a read-only file without complaint, and root passes every access check.
    return not (os.stat(absolute).st_mode & stat.S_IWUSR and os.access(absolute, os.W_OK))


def timestamp() -> str:
    return time.strftime("%Y%m%d-%H%M%S")
