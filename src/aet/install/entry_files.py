"""AGENTS.md, CLAUDE.md and GEMINI.md: the user's files, in which we keep one block."""

import posixpath
import re
from collections.abc import Container, Sequence

from aet.errors import collecting
from aet.findings import Finding
from aet.fs import Folder, is_outside
from aet.hosts.registry import GEMINI_FILE
from aet.install import block
from aet.install.manifest import Manifest
from aet.messages import install as msg
from aet.plan import Plan
from aet.protocol import layout
from aet.protocol.fingerprints import fingerprint, is_npm_block
from aet.protocol.markdown import prose_lines

IMPORT_LINE = "@AGENTS.md"

_IMPORT = re.compile(r"(?:^\ufeff?|\s)@(?:\./)?AGENTS\.md(?![\w/-]|\.\w)")
_CODE_OR_COMMENT = re.compile(r"`[^`\n]*`|<!--.*?(?:-->|\Z)", re.S)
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


def names_for(manifest: Manifest) -> tuple[str, ...]:
    return (*layout.ENTRY_FILES, GEMINI_FILE) if "gemini" in manifest.hosts else layout.ENTRY_FILES


def block_holders(root: Folder, findings: list[Finding], names: Sequence[str]) -> dict[str, str | None]:
    """The real files that should hold the block, each once, with their text."""
    holders: dict[str, str | None] = {}
    for name in names:
        with collecting(findings):
            path = real_path(root, name)
            if is_outside(path) or path.startswith((f"{layout.PROJECT}/", f"{layout.TEMPLATE}/")):
                findings.append(msg.ENTRY_OUTSIDE.error(name))
                continue
            text = root.text(path)
            has_block = block.find(path, text or "")
            if has_block or name == layout.AGENTS_FILE or not _imports_agents_file(text or ""):
                holders.setdefault(path, text)
    return holders


def _imports_agents_file(text: str) -> bool:
    prose = "".join(line for *_, line in prose_lines(text)) if "AGENTS.md" in text else ""
    return _IMPORT.search(_CODE_OR_COMMENT.sub("", prose)) is not None


def is_as_installed(found: block.Block, manifest: Manifest) -> bool:
    return found.fingerprint == manifest.block or is_npm_block(found.fingerprint)


def plan_blocks(plan: Plan, manifest: Manifest, body: str, names: Sequence[str]) -> list[str]:
    """Returns the files that exist only for the block's sake."""
    holders = block_holders(plan.root, plan.findings, names)
    if manifest.files and set(names_for(manifest)) - set(names):
        plan_block_removal(plan, manifest, body, keeping=holders)
    created = [path for path, text in holders.items() if _is_ours(manifest, path, text)]
    for path, text in holders.items():
        _keep_notes(plan, manifest, path, text or "", body)
        if path == layout.CLAUDE_FILE and _hides_rules(manifest, holders):
            text = f"{IMPORT_LINE}\n"
        plan.put(path, block.with_block(path, text or "", body).encode())
    return created


def plan_block_removal(plan: Plan, manifest: Manifest, body: str, keeping: Container[str] = ()) -> None:
    for path, text in block_holders(plan.root, plan.findings, names_for(manifest)).items():
        if text and path not in keeping and block.find(path, text):
            _keep_notes(plan, manifest, path, text, body)
            plan.put(path, None if _is_ours(manifest, path, text) else block.without_block(path, text).encode())


def users_part(path: str, text: str) -> str:
    rest = block.without_block(path, text).strip("\ufeff \r\n")
    return "" if rest == IMPORT_LINE else rest


def _is_ours(manifest: Manifest, path: str, text: str | None) -> bool:
    """Absent, or made by an install and still empty of the user's words. With no manifest, the block is the sign."""
    if text is None:
        return True
    return not users_part(path, text) and (path in manifest.created if manifest.block else bool(block.find(path, text)))


def _hides_rules(manifest: Manifest, holders: dict[str, str | None]) -> bool:
    """Claude Code stops reading AGENTS.md once CLAUDE.md exists, so a CLAUDE.md of ours has to import it."""
    claude = holders.get(layout.CLAUDE_FILE)
    if layout.CLAUDE_FILE not in holders or _imports_agents_file(claude or ""):
        return False
    has_rules = any(users_part(path, text or "") for path, text in holders.items() if path != GEMINI_FILE)
    return has_rules and _is_ours(manifest, layout.CLAUDE_FILE, claude)


def _keep_notes(plan: Plan, manifest: Manifest, path: str, text: str, body: str) -> None:
    found = block.find(path, text)
    if found and not is_as_installed(found, manifest) and found.fingerprint != fingerprint(body.encode()):
        plan.back_up(path)


def check_blocks(root: Folder, manifest: Manifest) -> list[Finding]:
    findings: list[Finding] = []
    holders = block_holders(root, findings, names_for(manifest))
    if holders.get(layout.CLAUDE_FILE) and _hides_rules(manifest, holders):
        findings.append(msg.RULES_HIDDEN.notice(layout.CLAUDE_FILE))
    for path, text in holders.items():
        found = block.find(path, text or "")
        if text is None or found is None:
            findings.append(msg.BLOCK_MISSING.warning(path))
        elif not block.is_visible(text, found):
            findings.append(msg.BLOCK_TOO_LOW.warning(path, found.line))
        elif manifest.block and found.fingerprint != manifest.block:
            findings.append(msg.BLOCK_EDITED.warning(path, found.line))
    return findings
