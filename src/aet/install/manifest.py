"""What an install says about itself: its version, its language, and hashes of the files that we put there."""

import re
from contextlib import suppress
from typing import NamedTuple

from aet import __version__
from aet.errors import Refusal
from aet.fs import Folder
from aet.hosts.registry import DEFAULT_HOSTS
from aet.messages import install as msg
from aet.protocol import layout
from aet.protocol.jsonfile import dump_json, read_json
from aet.text import LANGUAGES

FORMAT = 1
DEFAULT_LANGUAGE = "zh"
TOOL = "agent-execution-template"


class Manifest(NamedTuple):
    version: str
    lang: str
    files: dict[str, str]
    block: str
    created: list[str]
    """Shared files, such as AGENTS.md, that did not exist before we needed them."""
    hosts: list[str] = list(DEFAULT_HOSTS)  # noqa: RUF012
    hooks: bool = False
    pending: bool = False
    """Set first and cleared last, so that an interrupted command cannot pass for a finished one."""

    def encode(self) -> bytes:
        return dump_json({"format": FORMAT, "tool": TOOL, **self._asdict()})


NO_MANIFEST = Manifest(version="", lang="", files={}, block="", created=[])


def read_manifest(root: Folder) -> Manifest | None:
    """None for an install that the npm tool made."""
    try:
        file = read_json(root, layout.MANIFEST)
    except Refusal:
        raise Refusal(msg.MANIFEST_DAMAGED.error(layout.MANIFEST)) from None
    if file is None:
        return None
    values = Manifest._field_defaults | file.data
    if any(type(values.get(name)) is not type(empty) for name, empty in NO_MANIFEST._asdict().items()):
        raise Refusal(msg.MANIFEST_DAMAGED.error(layout.MANIFEST))
    values["hosts"] = list(map(str, values["hosts"]))
    return Manifest(**{name: values[name] for name in Manifest._fields})


def manifest_or_blank(root: Folder) -> Manifest:
    with suppress(Refusal):
        return read_manifest(root) or NO_MANIFEST
    return NO_MANIFEST


def stated(root: Folder, path: str) -> str:
    """The text of a small file, such as LANG or VERSION."""
    content = root.read(path) if root.is_file(path) else None
    return (content or b"").decode("utf-8-sig", "replace").strip().lower()


def installed_language(root: Folder) -> str | None:
    manifest = manifest_or_blank(root)
    candidates = (manifest.lang if manifest.pending else "", stated(root, layout.LANG), manifest.lang)
    return next((lang for lang in candidates if lang in LANGUAGES), None) or _language_of_starters(root)


def project_language(root: Folder) -> str:
    """The language for files that we write."""
    return installed_language(root) or DEFAULT_LANGUAGE


def _language_of_starters(root: Folder) -> str | None:
    """What is left to go by after an uninstall."""
    if template := stated(root, layout.PROPOSAL_TEMPLATE):
        return "zh" if re.search("[\u4e00-\u9fff]", template) else "en"
    return None


def installed_version(root: Folder) -> str:
    manifest, version = manifest_or_blank(root), stated(root, layout.VERSION)
    if manifest.pending:
        return max(version, manifest.version, key=release)
    return version if release(version) else manifest.version


def release(version: str) -> tuple[int, ...]:
    """Comparable numbers; empty if this is not a version."""
    match = re.match(r"v?(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?", version)
    return tuple(int(part or 0) for part in match.groups()) if match else ()


def is_newer_than_tool(root: Folder) -> bool:
    return release(installed_version(root)) > release(__version__)
