"""How often each session was sent back since a person last spoke. Some hosts would go round for ever."""

from contextlib import suppress

from aet.errors import Refusal
from aet.fs import Folder
from aet.protocol import layout
from aet.protocol.jsonfile import dump_json, read_json, texts_in

FORMAT = 1
MOST_IN_A_ROW = 2
PATH = f"{layout.STATE}/send-backs.json"


def _sessions(root: Folder) -> list[str]:
    with suppress(Refusal):
        return texts_in(file.data, "sessions") if (file := read_json(root, PATH)) else []
    return []


def take_one(root: Folder, session: str) -> bool:
    """False once they are used up, and where the count cannot be kept."""
    from aet.plan import exclusively

    with suppress(Refusal), exclusively(root):
        if (sessions := _sessions(root)).count(session) < MOST_IN_A_ROW:
            root.write(PATH, dump_json({"format": FORMAT, "sessions": [*sessions[-100:], session]}))
            return True
    return False


def forget(root: Folder, session: str) -> None:
    if session in (sessions := _sessions(root)):
        with suppress(Refusal):
            root.write(PATH, dump_json({"format": FORMAT, "sessions": [each for each in sessions if each != session]}))
