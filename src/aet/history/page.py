"""The history as one self-contained page."""

import base64
import hashlib
import os
from contextlib import suppress
from typing import Any

import jinja2

from aet import __version__
from aet.errors import Refusal
from aet.findings import Finding
from aet.fs import Folder
from aet.history import figures, summary
from aet.history.entries import Entry
from aet.messages import history as words
from aet.messages.audit import KINDS
from aet.protocol.jsonfile import read_json
from aet.text import Text, printable

MOST_CONTRACT_CHARACTERS = 50_000


def render(root: Folder, entries: list[Entry], findings: list[Finding], lang: str) -> bytes:
    def shown(value: Any) -> Any:
        text = value.say(lang) if isinstance(value, Text) else value
        return "\n".join(map(printable, text.splitlines())) if type(text) is str else text

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("aet.history"),
        autoescape=True,
        finalize=shown,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    script = pages.get_template("search.js").render()
    return (
        pages.get_template("history.html")
        .render(
            project=os.path.basename(root.path),
            version=__version__,
            lang=lang,
            words=words,
            kinds=KINDS,
            figures=figures,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            findings=findings,
            totals=summary.totals(entries),
            statuses=summary.by_status(entries),
            periods=summary.over_time(entries),
            tiers=summary.by_tier(entries),
            paths=summary.most_changed(entries),
            tasks=((entry, _contract_text(root, entry), _outputs(root, entry)) for entry in entries),
        )
        .encode()
    )


def is_replaceable(start_of_file: bytes) -> bool:
    return not start_of_file or b'<meta name="generator" content="aet ' in start_of_file


def _contract_text(root: Folder, entry: Entry) -> str:
    with suppress(Refusal):
        return (root.read(f"{entry.folder}/task.md") or b"").decode("utf-8-sig", "replace")[:MOST_CONTRACT_CHARACTERS]
    return ""


def _outputs(root: Folder, entry: Entry) -> dict[str, str]:
    """The end of what each command printed."""
    with suppress(Refusal, KeyError, TypeError):
        if entry.measured and (result := read_json(root, f"{entry.folder}/result.json")):
            return {run["command"]: str(run["output_tail"]) for run in result.data["receipt"]["commands"]}
    return {}
