"""File access below one folder. The only module that writes.

Paths are relative strings with forward slashes, as git and contracts spell them.
"""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aet.errors import Refusal
from aet.messages import files as msg

MAX_FILE_BYTES = 16 * 1024 * 1024
TEMPORARY_SUFFIX = ".aet-tmp"
LOCK_WAIT_SECONDS = 30


@contextmanager
def _explained(path: str, writing: bool = False) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = msg.WRITE_FAILED if writing else msg.UNREADABLE
        raise Refusal(problem.error(path, cause=error.strerror or error)) from error


def decode(path: str, data: bytes) -> str:
    """UTF-8 text, with its byte order mark and line endings as they are."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise Refusal(msg.NOT_UTF8.error(path, data.count(b"\n", 0, error.start) + 1)) from None
    if "\0" in text:
        raise Refusal(msg.NOT_UTF8.error(path, 1))
    return text


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.realpath(path)

    def at(self, path: str) -> str:
        return os.path.join(self.path, path)

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.at(path))

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.at(path))

    def is_dir(self, path: str) -> bool:
        return os.path.isdir(self.at(path))

    def is_link(self, path: str) -> bool:
        return os.path.islink(self.at(path))

    def relative(self, absolute: str) -> str:
        """Starts with `../` for a place outside; stays absolute for one on another Windows drive."""
        with suppress(ValueError):
            absolute = os.path.relpath(absolute, self.path)
        return absolute.replace(os.sep, "/")

    def resolve(self, path: str) -> str:
        """Where `path` really is, once links and `..` are followed."""
        return self.relative(os.path.realpath(self.at(path)))

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if it is not there."""
        with _explained(path):
            try:
                info = os.stat(self.at(path))
            except (FileNotFoundError, NotADirectoryError):
                return None
            if not stat.S_ISREG(info.st_mode):
                raise Refusal(msg.NOT_A_FILE.error(path))
            if info.st_size > MAX_FILE_BYTES:
                raise Refusal(msg.TOO_LARGE.error(path, limit=f"{MAX_FILE_BYTES >> 20} MiB"))
            with open(self.at(path), "rb") as file:
                return file.read()

    def start_of(self, path: str, size: int) -> bytes:
        with _explained(path), open(self.at(path), "rb") as file:
            return file.read(size)

    def text(self, path: str) -> str | None:
        data = self.read(path)
        return None if data is None else decode(path, data)

    def names(self, path: str) -> list[str]:
        with _explained(path):
            return sorted(os.listdir(self.at(path))) if self.is_dir(path) else []

    def files(self, path: str, skipping: tuple[str, ...] = ()) -> list[str]:
        """Everything below `path` that is not a folder. Links are listed, never followed."""
        found: list[str] = []
        waiting = [path]
        while waiting:
            folder = waiting.pop()
            for name in self.names(folder):
                child = f"{folder}/{name}"
                if child in skipping:
                    continue
                (waiting if self.is_dir(child) and not self.is_link(child) else found).append(child)
        return sorted(found)

    def write(self, path: str, data: bytes) -> None:
        try:
            self.stage(path, data)
            self.publish(path)
        finally:
            self.unstage(path)

    def append(self, path: str, data: bytes) -> None:
        with _explained(path, writing=True):
            os.makedirs(os.path.dirname(self.at(path)), exist_ok=True)
            with open(self.at(path), "ab") as file:
                file.write(data)

    def stage(self, path: str, data: bytes, like: str | None = None) -> None:
        """Writes the new content beside the file, with its mode and owner. A copy is made `like` its source."""
        temporary = self._temporary(path)
        with _explained(path, writing=True):
            os.makedirs(os.path.dirname(temporary), exist_ok=True)
            with suppress(FileNotFoundError):
                os.unlink(temporary)
            with open(temporary, "xb") as file:
                with suppress(FileNotFoundError, PermissionError):
                    model = os.stat(self.at(like or path))
                    os.chmod(temporary, stat.S_IMODE(model.st_mode))
                    if sys.platform != "win32":
                        os.chown(temporary, model.st_uid, model.st_gid)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())

    def publish(self, path: str) -> None:
        with _explained(path, writing=True):
            os.replace(self._temporary(path), self.at(path))

    def unstage(self, path: str) -> None:
        with suppress(OSError):
            os.unlink(self._temporary(path))
            self.prune(os.path.dirname(path))

    def _temporary(self, path: str) -> str:
        # A fixed name, so that the next run clears what a killed one left.
        folder, name = os.path.split(self.at(path))
        return os.path.join(folder, f".{name}{TEMPORARY_SUFFIX}")

    def remove(self, path: str) -> None:
        """Removes the file, and the folders that this leaves empty."""
        with _explained(path, writing=True), suppress(FileNotFoundError):
            os.unlink(self.at(path))
        self.prune(os.path.dirname(path))

    def prune(self, folder: str) -> None:
        with suppress(OSError):
            while folder:
                os.rmdir(self.at(folder))
                folder = os.path.dirname(folder)

    def copy_tree(self, source: str, target: str, renamed: dict[str, str]) -> None:
        """Copies links as links. `renamed` gives other names to entries directly below `source`."""
        import shutil

        with _explained(target, writing=True):
            for name in self.names(source):
                old, new = f"{source}/{name}", self.at(f"{target}/{renamed.get(name, name)}")
                if self.is_dir(old) and not self.is_link(old):
                    shutil.copytree(self.at(old), new, symlinks=True)
                else:
                    shutil.copy2(self.at(old), new, follow_symlinks=False)

    @contextmanager
    def locked(self, path: str, wait: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
        import filelock

        lock = filelock.FileLock(self.at(path))
        with _explained(path, writing=True):
            try:
                lock.acquire(timeout=wait, poll_interval=0.005)
            except filelock.Timeout:
                raise Refusal(msg.BUSY.error(path)) from None
        try:
            yield
        finally:
            lock.release()


def is_outside(path: str) -> bool:
    """For a path that `Folder.resolve` gave."""
    return path == ".." or path.startswith("../") or os.path.isabs(path)
