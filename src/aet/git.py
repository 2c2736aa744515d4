"""The only module that runs git. It never writes to the repository, whose `.git` may be read-only."""

import os
import subprocess
from collections.abc import Iterable

from aet.errors import Refusal
from aet.messages import files as msg

# Anything else, such as GIT_DIR or GIT_INDEX_FILE inside a git hook, would point git at another place.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_CEILING_DIRECTORIES", "GIT_AUTHOR_")


def environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }


def attempt(folder: str, *arguments: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    settings = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1", "LC_ALL": "C"}
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, input=feed, capture_output=True, env=environment() | settings
        )
    except OSError as error:
        raise Refusal(msg.GIT_MISSING.error(cause=error.strerror)) from error


def run(folder: str, *arguments: str, feed: bytes = b"", fine: tuple[int, ...] = (0,)) -> bytes:
    done = attempt(folder, *arguments, feed=feed)
    if done.returncode not in fine:
        raise Refusal(msg.GIT_FAILED.error(cause=done.stderr.decode(errors="replace").strip()))
    return done.stdout


def fields(output: bytes) -> list[str]:
    """The entries of NUL-separated output."""
    return os.fsdecode(output).split("\0")[:-1]


def joined(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def top_level(folder: str) -> str | None:
    """The working tree that holds `folder`, found without starting git."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, child = os.path.split(folder)
        if not child:
            return None
    return folder


def ignored(folder: str, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that git would not offer to commit."""
    feed = joined(f"./{path}" for path in paths)  # a bare name that starts with a colon would be pathspec magic
    if not feed or top_level(folder) is None:
        return set()
    output = run(folder, "check-ignore", "-z", "--stdin", feed=feed, fine=(0, 1))
    return {path.removeprefix("./") for path in fields(output)}
