"""Whether the installed files are all there, and as the install's own manifest describes them."""

from aet import __version__
from aet.errors import collecting
from aet.findings import Finding
from aet.fs import Folder
from aet.install.manifest import installed_version, manifest_or_blank, read_manifest, release, stated
from aet.messages import install as msg
from aet.protocol import layout
from aet.text import LANGUAGES


def damage(root: Folder) -> list[Finding]:
    """What stops the protocol from working. Reads no file's content but the manifest's, so that `next` stays quick."""
    findings: list[Finding] = []
    with collecting(findings):
        if (manifest := read_manifest(root)) and manifest.pending:
            return [msg.INTERRUPTED.error(layout.MANIFEST)]
    if root.exists(layout.REFRESH_UNDER_WAY):
        findings.append(msg.REFRESH_INTERRUPTED.error(layout.PROJECT))
    listed = [path for path in manifest_or_blank(root).files if path.startswith(f"{layout.TEMPLATE}/")]
    findings += [msg.MISSING.error(path) for path in listed or layout.CORE_TEMPLATE_FILES if not root.is_file(path)]
    findings += [msg.STARTER_MISSING.error(path) for path in layout.REQUIRED_PROJECT_FILES if not root.is_file(path)]
    if stated(root, layout.LANG) not in LANGUAGES:
        findings.append(msg.WORD_INVALID.error(layout.LANG))
    if not release(stated(root, layout.VERSION)):
        findings.append(msg.WORD_INVALID.error(layout.VERSION))
    return findings


def drift(root: Folder) -> list[Finding]:
    """What differs from the install as it was made."""
    from aet.install import entry_files, owned_files

    manifest = manifest_or_blank(root)
    if manifest.pending:
        return []
    findings = _version_gap(root) + entry_files.check_blocks(root, manifest)
    if not manifest.files and release(installed_version(root)) >= (0, 9) and not root.exists(layout.MANIFEST):
        findings.append(msg.MISSING.warning(layout.MANIFEST))
    # Without a manifest, only the last npm release has hashes to compare with.
    if manifest.files or installed_version(root) == "0.8.25":
        for path in owned_files.once_shipped(manifest):
            with collecting(findings):
                content = root.read(owned_files.real_place(root, path))
                if content is None and not path.startswith("ai/"):
                    findings.append(msg.MISSING.warning(path))
                elif content is not None and not owned_files.is_unedited(manifest, path, content):
                    findings.append(msg.EDITED.warning(path))
    if manifest.hooks:
        from aet.install.hook_health import check_hooks

        findings += check_hooks(root, manifest)
    return findings


def _version_gap(root: Folder) -> list[Finding]:
    installed = installed_version(root)
    if not release(installed) or release(installed) == release(__version__):
        return []
    problem = msg.TOOL_NEWER if release(installed) < release(__version__) else msg.TOOL_OLDER
    return [problem.notice(layout.VERSION, installed=installed, tool=__version__)]
