"""Hooks fail open, so nothing else would tell of one that cannot run."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

from aet.errors import collecting
from aet.findings import NOTICE, WARNING, Finding
from aet.fs import Folder, is_outside
from aet.hosts.hook_tables import switches
from aet.hosts.registry import CLAUDE_LOCAL_SETTINGS, HOSTS, SETTINGS
from aet.install import hook_settings
from aet.install.manifest import Manifest
from aet.messages import hosts as msg


def check_hooks(root: Folder, manifest: Manifest) -> list[Finding]:
    findings: list[Finding] = []
    for name in (name for name in SETTINGS if name in manifest.hosts):
        with collecting(findings):
            path = SETTINGS[name]
            content = root.read(path)
            settings = hook_settings.parsed(path, content)
            is_linked = is_outside(root.resolve(path))
            if settings is None or is_linked:
                findings += [] if hook_settings.is_mentioned(content) else [hook_settings.by_hand(name, is_linked)]
            elif not hook_settings.is_registered(name, settings):
                findings.append(msg.HOOKS_MISSING.warning(path))
            for each in (path, CLAUDE_LOCAL_SETTINGS) if name == "claude" else (path,):
                turned_off = switches(hook_settings.parsed(each, root.read(each)) or {})
                findings += [msg.HOOKS_OFF.warning(each, key=key) for key in turned_off]
    return findings + what_people_must_do(manifest)


def what_people_must_do(manifest: Manifest) -> list[Finding]:
    if not any(HOSTS[name].hooks_file for name in manifest.hosts if name in HOSTS):
        return [msg.NO_HOST_HAS_HOOKS.notice()]
    findings = [msg.CODEX_TRUST.notice(SETTINGS["codex"])] if "codex" in manifest.hosts else []
    if not _can_run():
        findings.append(msg.NOT_ON_PATH.found(NOTICE if os.environ.get("CI") else WARNING))  # no agent works in CI
    return findings


def _can_run() -> bool:
    """The `aet` on PATH may be a broken install, or another project's."""
    if (found := shutil.which("aet")) is None:
        return False
    if os.path.realpath(found) == os.path.realpath(sys.argv[0]):
        return True
    with suppress(OSError, subprocess.TimeoutExpired):
        return b"--host" in subprocess.run([found, "hook", "--help"], capture_output=True, timeout=20).stdout
    return False
