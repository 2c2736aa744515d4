"""Runs commands in bubblewrap, or where that cannot run, with only the keys taken away."""

import os
import shutil
import subprocess
import sys
from functools import cache
from threading import Event
from typing import NamedTuple

from aet import git
from aet.evidence.runner import TAIL_CHARACTERS, CommandRun, Launch, run_command
from aet.fs import Folder, is_outside
from aet.protocol import layout
from agt.store.secrets import environment_for_commands
from agt.store.session import Session

BUBBLEWRAP, NONE = "bubblewrap", "none"

_BASE = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--unshare-all"]
_BASE += ["--die-with-parent", "--new-session", "--cap-drop", "ALL"]
_CREDENTIALS = """.ssh .aws .azure .gnupg .kube .docker .netrc .npmrc .pypirc .git-credentials .codex .claude
.claude.json .gemini .config/gh .config/gcloud"""


class Stopped(Exception):
    """The step was cancelled while its command ran."""


@cache
def level() -> str:
    """Ubuntu 24.04 and many containers have bubblewrap, and forbid what it needs."""
    works = (
        shutil.which("bwrap")
        and not subprocess.run(["bwrap", *_BASE, "/bin/sh", "-c", ":"], capture_output=True).returncode
    )
    return BUBBLEWRAP if works else NONE


class Sandbox(NamedTuple):
    session: Session
    stop: Event
    writable: bool = False
    network: bool = False

    def run(self, command: str, folder: str, timeout: int, tail: int = TAIL_CHARACTERS) -> CommandRun:
        def check_stop(*progress: object) -> None:
            if self.stop.is_set():
                raise Stopped

        environment = environment_for_commands() | {"PYTHONDONTWRITEBYTECODE": "1", "GIT_OPTIONAL_LOCKS": "0"}
        if level() == NONE:
            return run_command(command, folder, timeout, check_stop, Launch((), environment, tail))
        environment |= {"TMPDIR": "/tmp", "XDG_CACHE_HOME": "/tmp/cache", "npm_config_cache": "/tmp/cache/npm"}
        wrapper = [shutil.which("bwrap") or "bwrap", *_BASE, *self._mounts(Folder(folder)), "--chdir", folder]
        return run_command(command, folder, timeout, check_stop, Launch(wrapper, environment, tail))

    def _mounts(self, root: Folder) -> list[str]:
        top = git.top_level(root.path)
        git_folders = [f"{top}/.git", root.at(git.text(root.path, "rev-parse", "--git-common-dir"))] if top else []
        programs = (os.path.dirname(folder) for folder in (*os.environ.get("PATH", "").split(":"), f"{sys.prefix}/bin"))
        # A socket under /run, such as Docker's, would be a way out.
        options = ["--tmpfs", "/run"] + (["--share-net", *_read_only("/run/systemd/resolve")] if self.network else [])
        options += _read_only(*(folder for folder in programs if folder.startswith("/tmp/")), top or root.path)
        if self.writable:
            options += ["--bind", root.path, root.path]
        guarded = (layout.TEMPLATE, layout.PROJECT, layout.STATE, ".worktrees")
        states = [
            state.path for state in (self.session.state, self.session.main) if not is_outside(root.relative(state.path))
        ]
        options += _read_only(*git_folders, *states, *map(root.at, guarded))
        for place in (os.path.realpath(os.path.expanduser(f"~/{name}")) for name in _CREDENTIALS.split()):
            if os.path.exists(place) and is_outside(Folder(place).relative(root.path)):
                options += ["--tmpfs", place] if os.path.isdir(place) else ["--ro-bind", "/dev/null", place]
        return options


def _read_only(*places: str) -> list[str]:
    real = dict.fromkeys(os.path.realpath(place) for place in places if os.path.exists(place))
    return [word for place in real for word in ("--ro-bind", place, place)]
