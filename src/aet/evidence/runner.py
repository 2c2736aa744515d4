"""Runs a verification command, keeping only the end of what it prints."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from aet import git

TAIL_CHARACTERS = 2000
MASK = "***"

_KEPT_BYTES = 256 * 1024
_SECRET_NAME = re.compile(
    r"KEY|TOKEN|SECRET|PASSW|PASSPHRASE|(?:^|_)(?:PASS|PAT|DSN|AUTH)$|_PWD$|CREDENTIAL|COOKIE", re.I
)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")

Progress = Callable[[str, float, str], None]
"""Called when a command starts and then several times a second: the command, seconds so far, its last line."""


class CommandRun(NamedTuple):
    command: str
    exit_code: int | None
    """None if it ran out of time."""
    duration_seconds: float
    output_tail: str

    @property
    def passed(self) -> bool:
        return self.exit_code == 0


Runner = Callable[[str, str, int], CommandRun]
"""Given the command, the folder and the timeout in seconds."""


class Launch(NamedTuple):
    wrapper: Sequence[str] = ()
    """A sandbox's command line, which the shell's is appended to."""
    environment: dict[str, str] | None = None
    tail_characters: int = TAIL_CHARACTERS


def run_command(
    command: str, folder: str, timeout: int, progress: Progress | None = None, launch: Launch | None = None
) -> CommandRun:
    started, launch = time.monotonic(), launch or Launch()
    process = subprocess.Popen(
        [*launch.wrapper, "/bin/sh", "-c", command] if launch.wrapper else command,
        shell=not launch.wrapper,
        cwd=folder,
        env=git.environment() if launch.environment is None else launch.environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    output = _Tail(process, launch.tail_characters)
    exit_code = None
    try:
        while exit_code is None and (elapsed := time.monotonic() - started) < timeout:
            if progress:
                progress(command, elapsed, output.text(folder).rpartition("\n")[2])
            with suppress(subprocess.TimeoutExpired):
                exit_code = process.wait(0.25)
    finally:
        _end_process_group(process)
    output.join(2)  # a daemon that left the group may hold the pipe for ever
    return CommandRun(command, exit_code, round(time.monotonic() - started, 2), output.text(folder))


def _end_process_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class _Tail(threading.Thread):
    def __init__(self, process: subprocess.Popen[bytes], size: int) -> None:
        super().__init__(daemon=True)
        self.process = process
        self.size = size
        self.kept = bytearray()
        self.start()

    def run(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self.kept += chunk
                del self.kept[:-_KEPT_BYTES]

    def text(self, folder: str) -> str:
        """Masked before it is cut, so that no half of a secret is left at the edge."""
        text = _TERMINAL_CODES.sub("", bytes(self.kept).decode(errors="replace")).replace("\r\n", "\n")
        return mask_secrets(text).replace(folder, ".").replace("\r", "\n").rstrip()[-self.size :]


def secrets_in(name: str, value: str) -> list[str]:
    """The parts of an environment variable that look secret."""
    is_secret = _SECRET_NAME.search(name) and value.lower() not in ("true", "false")
    return _URL_PASSWORD.findall(value) + [line.strip() for line in value.splitlines() if is_secret]


def mask_secrets(text: str) -> str:
    secrets = {secret for name, value in os.environ.items() for secret in secrets_in(name, value)}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= 4:
            text = text.replace(secret, MASK)
    return text
