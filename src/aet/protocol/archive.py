"""Finds things in the archive."""

import re
from contextlib import suppress

from aet.errors import Refusal
from aet.fs import Folder
from aet.protocol import layout
from aet.protocol.jsonfile import read_json
from aet.protocol.results import has_run

ABANDONED = "abandoned"


def newest_result(root: Folder) -> str | None:
    """Names start with the date, so only the last day's entries are opened."""
    newest: tuple[str, str] | None = None
    newest_day = ""
    for name in sorted(filter(re.compile(r"\d{8}-").match, root.names(layout.ARCHIVE)), reverse=True):
        if name[:8] < newest_day:
            break
        folder = f"{layout.ARCHIVE}/{name}"
        with suppress(Refusal):
            if has_run(read_json(root, f"{folder}/result.json")):
                stamp = read_json(root, f"{folder}/{layout.ARCHIVE_STAMP}")
                found = (str(stamp.data.get("archived_at")) if stamp else "", f"{folder}/result.json")
                newest, newest_day = max(found, newest or found), name[:8]
    return newest[1] if newest else None
