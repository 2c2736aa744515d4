"""Files named on the command line."""

import sys

from aet.cli.session import Session
from aet.errors import Refusal
from aet.fs import MAX_FILE_BYTES, Folder
from aet.messages.files import NO_SUCH_FILE, NOTHING_PIPED, TOO_LARGE


def read_input(session: Session, name: str) -> bytes:
    """`-` is standard input."""
    content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if name == "-" else Folder(session.directory).read(name)
    if content is None:
        raise Refusal(NO_SUCH_FILE.error(name))
    if name == "-" and not content.strip():
        raise Refusal(NOTHING_PIPED.error())
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(TOO_LARGE.error(name, limit=f"{MAX_FILE_BYTES >> 20} MiB"))
    return content
