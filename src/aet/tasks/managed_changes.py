"""Rulings on the files that an install manages, which come before a contract's terms."""

from functools import cached_property
from typing import TYPE_CHECKING

from aet.evidence.changes import DELETED, Change
from aet.fs import Folder
from aet.policy.paths import OUTPUT, PROTECTED, Ruling
from aet.protocol import layout

if TYPE_CHECKING:
    from aet.install.managed import Managed

UPDATE = Ruling(OUTPUT, "aet update")

_PLACES = (f"{layout.TEMPLATE}/", layout.README, ".")


class ManagedChanges:
    def __init__(self, root: Folder, shared_before: dict[str, list[str]]) -> None:
        self.root = root
        self.shared_before = shared_before

    def __call__(self, change: Change) -> Ruling | None:
        """None leaves the change to the terms."""
        path = change.path
        if not change.is_in_worktree or not (path in self.shared_before or path.startswith(_PLACES)):
            return None
        if path in self.shared_before:
            return self._shared(change)
        was_pruned = change.kind == DELETED and path.startswith(f"{layout.TEMPLATE}/")
        if path not in self._managed.owned and not was_pruned:
            return None
        if self._managed.is_as_shipped(path):
            return UPDATE
        return None if path == layout.README else Ruling(PROTECTED)

    def _shared(self, change: Change) -> Ruling | None:
        from aet.install.managed import split

        path = change.path
        now = split(path, self.root.read(path) if self.root.is_file(path) else None)
        before = self.shared_before[path]
        if now[:1] != before[:1] and not self._managed.is_as_shipped(path):
            return Ruling(PROTECTED)
        return UPDATE if now[1:] == before[1:] else None

    @cached_property
    def _managed(self) -> "Managed":
        from aet.install.managed import Managed  # loads the templates, which most audits never need

        return Managed(self.root)
