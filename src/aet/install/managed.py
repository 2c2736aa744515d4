"""Tells a clean install or update of our files from an edit to them."""

from contextlib import suppress
from functools import cached_property

from aet.errors import Refusal
from aet.fs import Folder
from aet.hosts.registry import SHARED_FILES
from aet.install import owned_files
from aet.install.installer import plan_update
from aet.install.manifest import manifest_or_blank
from aet.install.shared_files import parts_now
from aet.protocol import layout


class Managed:
    def __init__(self, root: Folder) -> None:
        self.root = root

    @cached_property
    def _unsettled(self) -> set[str] | None:
        """The files that `aet update` would write now; None if it would refuse."""
        with suppress(Refusal):
            plan = plan_update(self.root)
            return {step.path for step in plan.changes()} | {str(finding.path) for finding in plan.findings}
        return None

    @cached_property
    def owned(self) -> set[str]:
        listed = owned_files.once_shipped(manifest_or_blank(self.root))
        return {layout.MANIFEST, layout.LANG, layout.VERSION, *(owned_files.real_place(self.root, p) for p in listed)}

    def is_as_shipped(self, path: str) -> bool:
        """Compared with this tool's own copy: the manifest is no proof, since it can be edited along with a file."""
        if not layout.is_installed(self.root):  # a clean uninstall leaves nothing of ours
            return not self.root.exists(path) or (path in SHARED_FILES and not parts_now(self.root, path).ours)
        return self._unsettled is not None and path not in self._unsettled
