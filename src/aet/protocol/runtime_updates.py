"""Changes to `runtime.md` that tasks proposed. Archiving a task turns its request into a note, which outlives it."""

import re

from aet.fs import Folder
from aet.protocol import layout
from aet.protocol.jsonfile import JsonFile

_ITEM_BREAK = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+|^[ \t\r]*$|^#.*$", re.M)


def requested_in(root: Folder, result: JsonFile | None) -> list[str]:
    update = result.data.get("runtime_update") if result else None
    if not isinstance(update, dict) or update.get("required") is not True:
        return []
    changes = update.get("changes")
    listed = changes if isinstance(changes, list) and changes else [update.get("reason") or layout.RUNTIME]
    return _unapplied(root, [" ".join(str(change).split()) for change in listed])


def noted(root: Folder) -> dict[str, list[str]]:
    """Each note's list items that `runtime.md` does not hold yet. Deleting a note dismisses it."""
    notes = (path for path in root.files(layout.RUNTIME_UPDATES) if not layout.is_clutter(path))
    items = {path: re.findall(r"^[-*] +(.+(?:\n +\S.*)*)", _text(root, path), re.M) for path in notes}
    return {path: pending for path, found in items.items() if (pending := _unapplied(root, found))}


def _unapplied(root: Folder, changes: list[str]) -> list[str]:
    """Whole items are compared: "use pnpm" is not applied by "never use pnpm"."""
    runtime = _text(root, layout.RUNTIME) if changes else ""
    present = {_essence(item) for part in _ITEM_BREAK.split(runtime) for item in (part, *part.split("\n"))}
    return [" ".join(change.split()) for change in changes if _essence(change) not in present]


def _essence(item: str) -> str:
    return "".join(item.split()).rstrip(".。").lower()


def _text(root: Folder, path: str) -> str:
    return (root.read(path) or b"").decode("utf-8-sig", "replace").replace("\r", "")
