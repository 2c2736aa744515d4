"""Untracked files that the verification commands leave behind, such as a coverage report."""

import os
from collections.abc import Callable

from aet.evidence.changes import Change
from aet.fs import Folder

Leftovers = dict[str, str]
"""Each path, with the state in which the commands last left it."""


def without_leftovers(changes: list[Change], leftovers: Leftovers) -> list[Change]:
    """One that was committed just as the commands left it is still theirs."""
    return [
        change
        for change in changes
        if change.path not in leftovers or not (change.is_untracked or (change.state or None) == leftovers[change.path])
    ]


def write_times(root: Folder, changes: list[Change]) -> dict[str, int]:
    untracked = (change.path for change in changes if change.is_untracked and root.exists(change.path))
    return {path: os.lstat(root.at(path)).st_mtime_ns for path in untracked}


def left_by_commands(
    root: Folder, times_before: dict[str, int], after: list[Change], is_nobodys: Callable[[str], bool]
) -> Leftovers:
    """Files that a run created, and `is_nobodys` files that it wrote again: the agent may have run it first.

    A folder that ignores itself, and that the run wrote in, is the commands' as a whole.
    """
    times = write_times(root, after)
    written = {path for path in times if path not in times_before}
    written |= {path for path in times if times[path] != times_before.get(path) and is_nobodys(path)}
    folders = tuple(
        folder
        for change in after
        if change.is_hidden and (folder := change.path.removesuffix(".gitignore")) != change.path and folder
        if any(path.startswith(folder) for path in written)
    )
    return {
        change.path: change.state
        for change in after
        if change.path in written or (change.is_hidden and change.path.startswith(folders) and is_nobodys(change.path))
    }
