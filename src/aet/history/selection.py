"""Which tasks to show."""

from collections.abc import Sequence
from typing import NamedTuple

from aet.errors import Refusal
from aet.history.entries import Entry
from aet.messages import history as msg
from aet.policy import patterns
from aet.protocol import layout
from aet.text import some_of


class Filters(NamedTuple):
    statuses: Sequence[str] = ()
    types: Sequence[str] = ()
    since: str | None = None
    until: str | None = None
    paths: Sequence[str] = ()

    def keep(self, entry: Entry) -> bool:
        if (self.since or self.until) and not (entry.date and (self.since or "") <= entry.date <= (self.until or "9")):
            return False
        return (
            (not self.statuses or entry.status in self.statuses)
            and (not self.types or (entry.type or "").lower() in map(str.lower, self.types))
            and (
                not self.paths
                or any(patterns.allowing(self.paths, patterns.normalise(row["file"])) for row in entry.files)
            )
        )


def named(entries: list[Entry], name: str) -> Entry:
    """By its folder, its id, or a part of its id that fits no other."""
    folder = name.replace("\\", "/").rstrip("/").rpartition("/")[2]
    found = (
        [entry for entry in entries if entry.folder == f"{layout.ARCHIVE}/{folder}"]
        or [entry for entry in entries if entry.task_id == name]
        or [
            entry
            for entry in entries
            if name.lower() in f"{entry.task_id} {entry.folder[len(layout.ARCHIVE) :]}".lower()
        ]
    )
    if not found:
        raise Refusal(msg.NO_SUCH_TASK.error(name=name))
    if found[1:]:
        names = (
            entry.task_id if entry.folder == layout.PROJECT else entry.folder.rpartition("/")[2] for entry in found
        )
        raise Refusal(msg.AMBIGUOUS.error(name=name, names=some_of(names)))
    return found[0]
