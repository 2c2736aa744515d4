"""What earlier runs of the verification commands did to this working tree. Local, and safe to lose."""

from contextlib import suppress
from typing import NamedTuple

from aet.errors import Refusal
from aet.fs import Folder
from aet.plan import exclusively
from aet.protocol import layout, records
from aet.protocol.jsonfile import dump_json, read_json
from aet.tasks.approval import Approval

FORMAT = 1
PATH = f"{layout.STATE}/runs.json"


class Memory(NamedTuple):
    baseline_ns: int
    leftovers: dict[str, str]
    same_changes: list[str]


def recall(root: Folder, approval: Approval) -> Memory:
    with suppress(Refusal, records.Misshapen):
        file = read_json(root, PATH)
        if file and (memory := records.load(Memory, file.data)).baseline_ns == approval.baseline.taken_ns:
            return memory
        if file:  # the last task's commands may have left a report that this task's will write again
            return Memory(approval.baseline.taken_ns, _still_there(memory.leftovers, approval), [])
    return Memory(approval.baseline.taken_ns, {}, [])


def _still_there(leftovers: dict[str, str], approval: Approval) -> dict[str, str]:
    states = {states[0] for states in approval.baseline.dirty.values()}
    return {path: state for path, state in leftovers.items() if state in states}


def remember(root: Folder, memory: Memory) -> None:
    with suppress(Refusal), exclusively(root):  # an audit of a read-only checkout is still an audit
        root.write(PATH, dump_json({"format": FORMAT, **records.dump(memory)}))
