"""Untracked files that the verification commands leave behind, such as a coverage report."""

import os
import re
from collections.abc import Callable

from aet.evidence.changes import Change
from aet.fs import Folder

Leftovers = dict[str, str]
"""Each path, with the state in which the commands last left it."""

_SOURCE = re.compile(
    r"\.(?:py[iw]?|[cm]?[jt]sx?|vue|svelte|s?css|less|go|rs|java|kts?|scala|swift|dart|rb|php|[ch](?:pp|xx)?|cc|cs"
    r"|exs?|lua|pl|(?:ba|z)?sh|sql|tf|proto|ya?ml|toml|ini|cfg|mdx?|rst)$",
    re.I,
)


def is_source(path: str) -> bool:
    """A formatter rewrites such a file, which says nothing about who made it."""
    return _SOURCE.search(path) is not None


def without_leftovers(changes: list[Change], leftovers: Leftovers, just_ran: bool) -> list[Change]:
    """Between our runs the agent may run the commands too. Right after one, a leftover is as some run left it."""
    return [
        change
        for change in changes
        if change.path not in leftovers
        or not (change.state == leftovers[change.path] != "" or (change.is_untracked and not just_ran))
    ]


def write_times(root: Folder, changes: list[Change]) -> dict[str, int]:
    untracked = (change.path for change in changes if change.is_untracked and root.exists(change.path))
    return {path: os.lstat(root.at(path)).st_mtime_ns for path in untracked}


def left_by_commands(
    root: Folder, times_before: dict[str, int], after: list[Change], known: Leftovers, is_outside: Callable[[str], bool]
) -> Leftovers:
    """Files that a run created, and files outside the scope that it wrote again: the agent may have run it first.

    A folder that ignores itself, and that the run wrote in, is the commands' as a whole.
    """
    times = write_times(root, after)
    written = {
        path
        for path, time in times.items()
        if path not in times_before
        or (time != times_before[path] and (path in known or (is_outside(path) and not is_source(path))))
    }
    folders = tuple(
        folder
        for change in after
        if change.is_hidden and (folder := change.path.removesuffix(".gitignore")) != change.path and folder
        if any(path.startswith(folder) for path in written)
    )
    return {
        change.path: change.state
        for change in after
        if change.path in written or (change.is_hidden and change.path.startswith(folders) and is_outside(change.path))
    }
