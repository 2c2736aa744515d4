"""AGENTS.md and CLAUDE.md: the user's files, in which we keep one block."""

import posixpath
import re

from aet.errors import collecting
from aet.findings import Finding
from aet.fs import Folder, is_outside
from aet.install import block
from aet.install.manifest import Manifest
from aet.messages import install as msg
from aet.plan import Plan
from aet.protocol import layout
from aet.protocol.fingerprints import fingerprint, is_npm_block

IMPORT_LINE = "@AGENTS.md"

_IMPORT = re.compile(r"(?:^\ufeff?|\s)@(?:\./)?AGENTS\.md(?![\w/-]|\.\w)")
_CODE_SPAN = re.compile(r"`[^`]*`")
_LINK_AS_TEXT = re.compile(r"[\w./-]{1,200}\.md", re.I)


def real_path(root: Folder, name: str) -> str:
    """Follows a link, also one that git checked out as a file holding its target's name."""
    path = root.resolve(name)
    if is_outside(path):
        return path
    content = (root.text(path) or "").strip("\ufeff \r\n")
    if _LINK_AS_TEXT.fullmatch(content):
        target = root.resolve(posixpath.join(posixpath.dirname(path), content))
        if target in layout.ENTRY_FILES or root.is_file(target):
            return target
    return path


def block_holders(root: Folder, findings: list[Finding]) -> dict[str, str | None]:
    """The real files that should hold the block, each once, with their text."""
    holders: dict[str, str | None] = {}
    for name in layout.ENTRY_FILES:
        with collecting(findings):
            path = real_path(root, name)
            if is_outside(path):
                findings.append(msg.ENTRY_OUTSIDE.error(name))
                continue
            text = root.text(path)
            has_block = block.find(path, text or "")
            if has_block or name == layout.AGENTS_FILE or not _imports_agents_file(text or ""):
                holders.setdefault(path, text)
    return holders


def _imports_agents_file(text: str) -> bool:
    return "AGENTS.md" in text and any(_IMPORT.search(_CODE_SPAN.sub("", line)) for *_, line in block.prose_lines(text))


def is_as_installed(found: block.Block, manifest: Manifest) -> bool:
    return found.fingerprint == manifest.block or is_npm_block(found.fingerprint)


def plan_blocks(plan: Plan, manifest: Manifest, body: str) -> list[str]:
    """Returns the files that this creates."""
    holders = block_holders(plan.root, plan.findings)
    has_rules = any(block.without_block(path, text or "").strip() for path, text in holders.items())
    for path, text in holders.items():
        if text is None:
            # Claude Code stops reading AGENTS.md once CLAUDE.md exists.
            text = f"{IMPORT_LINE}\n" if path == layout.CLAUDE_FILE and has_rules else ""
        _keep_notes(plan, manifest, path, text, body)
        plan.put(path, block.with_block(path, text, body).encode())
    return [path for path, text in holders.items() if text is None]


def plan_block_removal(plan: Plan, manifest: Manifest, body: str) -> None:
    for path, text in block_holders(plan.root, plan.findings).items():
        if text is None or not (found := block.find(path, text)):
            continue
        _keep_notes(plan, manifest, path, text, body)
        rest = block.without_block(path, text)
        is_ours = path in manifest.created or (not rest and is_npm_block(found.fingerprint))
        plan.put(path, None if is_ours and rest.strip() in ("", IMPORT_LINE) else rest.encode())


def made_by_npm(root: Folder) -> list[str]:
    """Entry files that hold the npm tool's block and nothing else."""
    return [
        path
        for path, text in block_holders(root, []).items()
        if text and (found := block.find(path, text)) and is_npm_block(found.fingerprint)
        if not block.without_block(path, text)
    ]


def _keep_notes(plan: Plan, manifest: Manifest, path: str, text: str, body: str) -> None:
    found = block.find(path, text)
    if found and not is_as_installed(found, manifest) and found.fingerprint != fingerprint(body.encode()):
        plan.back_up(path)


def check_blocks(root: Folder, manifest: Manifest) -> list[Finding]:
    findings: list[Finding] = []
    for path, text in block_holders(root, findings).items():
        found = block.find(path, text or "")
        if text is None or found is None:
            findings.append(msg.BLOCK_MISSING.warning(path))
        elif not block.is_visible(text, found):
            findings.append(msg.BLOCK_TOO_LOW.warning(path, found.line))
        elif manifest.block and found.fingerprint != manifest.block:
            findings.append(msg.BLOCK_EDITED.warning(path, found.line))
    return findings
