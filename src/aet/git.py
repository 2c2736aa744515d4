"""The only module that runs git. It never writes to the repository, whose `.git` may be read-only."""

import io
import os
import re
import subprocess
from collections.abc import Iterable

from aet.errors import Refusal
from aet.messages import files as msg

# Inherited inside a git hook, these would point git at another repository or index, or change how it reads a path.
_MISLEADING = re.compile(r"GIT_(\w*DIR|WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|\w*OBJECT_DIRECTOR\w+|\w+_PATHSPECS)")


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _MISLEADING.fullmatch(name)}


def attempt(folder: str, *arguments: str, feed: bytes = b"", index: str = "") -> subprocess.CompletedProcess[bytes]:
    settings = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1", "LC_ALL": "C"}
    settings |= {"GIT_INDEX_FILE": index} if index else {}
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, input=feed, capture_output=True, env=environment() | settings
        )
    except OSError as error:
        raise Refusal(msg.GIT_MISSING.error(cause=error.strerror)) from error


def run(folder: str, *arguments: str, feed: bytes = b"", fine: tuple[int, ...] = (0,), index: str = "") -> bytes:
    done = attempt(folder, *arguments, feed=feed, index=index)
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


def require_top_level(folder: str) -> str:
    if (top := top_level(folder)) is None:
        raise Refusal(msg.NOT_A_REPOSITORY.error())
    return top


def text(folder: str, *arguments: str, fine: tuple[int, ...] = (0,)) -> str:
    return os.fsdecode(run(folder, *arguments, fine=fine)).rstrip("\r\n")


def setting(folder: str, name: str, kind: str = "") -> str:
    return text(folder, "config", *([f"--type={kind}"] if kind else []), "--get", name, fine=(0, 1))


def local_setting(folder: str, name: str) -> str:
    """A path that the repository's own configuration sets, not the user's."""
    scope, _, value = text(folder, "config", "--show-scope", "--type=path", "--get", name, fine=(0, 1)).partition("\t")
    return value if scope in ("local", "worktree") else ""


def person(folder: str) -> str:
    return setting(folder, "user.name") or os.environ.get("USER") or os.environ.get("USERNAME") or "unknown"


def resolve(folder: str, revision: str) -> str | None:
    done = attempt(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return done.stdout.decode().strip() if done.returncode == 0 else None


def has_commit(folder: str, commit: str) -> bool:
    return resolve(folder, commit) is not None


def hash_files(folder: str, paths: Iterable[str]) -> dict[str, str]:
    """The hash that each file would have if it were added."""
    listed = list(paths)
    escaped = (path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for path in listed)
    feed = os.fsencode("".join(f'"{path}"\n' for path in escaped))
    output = run(folder, "hash-object", "--stdin-paths", feed=feed) if listed else b""
    return dict(zip(listed, output.decode().split(), strict=True))


def read_blobs(folder: str, commit: str, paths: Iterable[str]) -> dict[str, bytes]:
    """The content of those paths that are files in `commit`. Paths are relative to `folder`."""
    listed = [path for path in paths if "\n" not in path] if commit else []
    feed = os.fsencode("".join(f"{commit}:./{path}\n" for path in listed))
    output = io.BytesIO(run(folder, "cat-file", "--batch", feed=feed) if listed else b"")
    found = {}
    for path in listed:
        *_, kind, size = output.readline().split()
        if size.isdigit():
            content = output.read(int(size) + 1)[:-1]
            if kind == b"blob":
                found[path] = content
    return found


def first_changed_line(folder: str, commit: str, path: str) -> int:
    options = ("--unified=0", "--no-color", "--no-ext-diff", "--no-textconv")
    diff = attempt(folder, "--literal-pathspecs", "diff", *options, commit or "HEAD", "--", path).stdout
    return max(1, int(hunk[1])) if (hunk := re.search(rb"^@@ -\S+ \+(\d+)", diff, re.M)) else 1
