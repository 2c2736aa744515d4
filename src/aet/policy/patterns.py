"""The path patterns of a contract."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

Matcher = Callable[[str], object]

_WILDCARD = re.compile(r"[*?\[{]")
_ROUTE_BRACKETS = re.compile(r"(?:^|(?<=/))\[[^/]*\]")


def normalise(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path.replace("\\", "/")))


def _entry(entry: str) -> str:
    return normalise(entry).lstrip("/") or "."


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def _glob(pattern: str) -> Matcher:
    """Importing wcmatch costs a third of a guard's decision, and most patterns have nothing but stars."""
    if re.search(r"[^\w*./ -]|\.\.", pattern):
        return _rich_glob(pattern)
    parts = (
        "(?:[^/]+/)*" if part == "**" else "(?=[^/])" + "[^/]*".join(map(re.escape, re.split(r"\*+", part))) + "/"
        for part in re.sub(r"(?<![^/])\*\*$", "**/*", pattern).split("/")
    )
    matches = re.compile(r"(?!\.\./)" + "".join(parts)).fullmatch
    return lambda path: matches(f"{path}/")


def _rich_glob(pattern: str) -> Matcher:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    return re.compile("|".join(glob.translate(pattern, flags=flags, limit=0)[0]) or "(?!)").match


@cache
def _matchers(pattern: str, brackets_both_ways: bool) -> list[Matcher]:
    stem = pattern.removesuffix("/**")
    if pattern in (".", "**"):
        return [lambda path: not is_within(path, "..")]
    matchers: list[Matcher] = [lambda path: is_within(path, stem)]
    # In `app/[id]/page.tsx` the brackets are part of a name. Read as a set of letters they would widen an allowlist.
    escaped = _ROUTE_BRACKETS.sub(lambda match: re.sub(r"[\[\]]", r"\\\g<0>", match[0]), pattern)
    if _WILDCARD.search(_ROUTE_BRACKETS.sub("", stem)):
        matchers.append(_glob(escaped))
        if not _WILDCARD.search(posixpath.basename(pattern)):  # `src/*/migrations` names folders
            matchers.append(_glob(f"{escaped}/**"))
    if brackets_both_ways and escaped != pattern:
        matchers.append(_glob(pattern))
    return matchers


@cache
def _allowing(entry: str) -> list[Matcher]:
    return _matchers(_entry(entry), False)


@cache
def _denying(entry: str) -> tuple[list[Matcher], bool]:
    return _matchers(_entry(entry).casefold(), True), "/" not in entry and "\\" not in entry and entry != "."


def allowing(entries: Iterable[str], path: str) -> str | None:
    """The first entry that covers `path`."""
    path = unicodedata.normalize("NFC", path)
    return next((entry for entry in entries if any(matches(path) for matches in _allowing(entry))), None)


def denying(entries: Iterable[str], path: str) -> str | None:
    """Like `allowing`, but letter case is ignored, and an entry with no slash holds at any depth."""
    path = unicodedata.normalize("NFC", path).casefold()
    for entry in entries:
        matchers, at_any_depth = _denying(entry)
        if any(matches(part) for part in (path.split("/") if at_any_depth else [path]) for matches in matchers):
            return entry
    return None


def naming(entries: Iterable[str], path: str) -> str | None:
    """The entry that spells out this very path."""
    return next((entry for entry in entries if _entry(entry) == path), None)


def singles_out(entries: list[str], path: str) -> bool:
    """Whether a denied entry is about this very path, as `.env` and `config/*.key` are, and not a folder around it."""
    folded = path.casefold()
    for entry in entries:
        stem = re.sub(r"(/\*+)+$", "", _entry(entry))
        name = posixpath.basename(stem)
        is_by_name = name.strip("*.") and denying([name], posixpath.basename(path))
        if is_by_name and (stem.casefold() == folded or denying([stem if "/" in _entry(entry) else entry], path)):
            return True
    return False


def fixed_start(entry: str) -> tuple[str, str]:
    """The leading names that hold no wildcard, and the rest."""
    parts = _entry(entry).split("/")
    count = next((index for index, part in enumerate(parts) if _WILDCARD.search(part)), len(parts))
    return "/".join(parts[:count]), "/".join(parts[count:])
