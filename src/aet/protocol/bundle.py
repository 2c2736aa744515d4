"""The templates that ship inside the package."""

from functools import cache
from pathlib import Path

from importlib_resources import files
from importlib_resources.abc import Traversable

from aet.protocol import layout
from aet.protocol.fingerprints import fingerprint, shipped_by_npm
from aet.text import LANGUAGES


@cache
def _templates() -> Traversable:
    packaged: Traversable = files("aet") / "templates"
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "templates"  # an editable install


def read(path: str) -> bytes:
    """Always with LF, even when the package was built from a CRLF checkout."""
    content: bytes = _templates().joinpath(path).read_bytes()
    return content.replace(b"\r\n", b"\n")


def _tree(source: str, target: str) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for name in sorted(entry.name for entry in _templates().joinpath(source).iterdir()):
        if _templates().joinpath(f"{source}/{name}").is_dir():
            found |= _tree(f"{source}/{name}", f"{target}/{name}")
        elif not layout.is_clutter(name):
            found[f"{target}/{name}"] = read(f"{source}/{name}")
    return found


@cache
def protocol_files(lang: str) -> dict[str, bytes]:
    return _tree(f"{lang}/template", layout.TEMPLATE) | _tree("schemas", f"{layout.TEMPLATE}/schemas")


@cache
def starters(lang: str) -> dict[str, bytes]:
    keepers = {f"{folder}/.gitkeep": b"" for folder in layout.EMPTY_FOLDERS}
    return _tree("project", layout.PROJECT) | _tree(f"{lang}/project", layout.PROJECT) | keepers


def is_starter(path: str, content: bytes | None) -> bool:
    """Absent, empty, or as we or the npm tool shipped it."""
    ours = (b"", *(starters(lang).get(path, b"") for lang in LANGUAGES))
    return fingerprint(content or b"") in map(fingerprint, ours) or shipped_by_npm(path, content or b"")
