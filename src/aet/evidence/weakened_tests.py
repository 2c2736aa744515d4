"""Tests that were deleted or newly skipped. It reads names and markers, so it cannot see a weakened assertion."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from aet.findings import Finding
from aet.messages import audit as msg
from aet.text import some_of


class Dialect(NamedTuple):
    file: str
    test: str
    skip: str


_JS_CALL = r"""^[ \t]*[xf]?(?:it|test)(?:\.\w+)*\s*\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|`([^`\n]*)`)"""
_DIALECTS = (
    Dialect(
        r"(?:^|/)(?:test[^/]*|[^/]*_tests?|conftest|tests?/.*)\.py$",
        r"^[ \t]*(?:async +)?def +(test\w*)",
        r"^[^#\n]*?(?:\bmark\.(?:skip|xfail)|\bpytest\.(?:skip|xfail|importorskip)\(|\bskipTest\(|\bSkipTest\b"
        r"|@(?:unittest\.)?(?:skip|expectedFailure))",
    ),
    Dialect(
        r"(?:[._](?:test|spec)|(?:^|/)(?:__tests__|tests?)/.*)\.[cm]?[jt]sx?$",
        _JS_CALL,
        r"^[ \t]*(?:(?:it|test|describe)(?:\.\w+)*\.(?:skip|todo|only|failing)\b"
        r"|(?:x(?:it|test|describe)|fit|fdescribe)\b)",
    ),
    Dialect(r"_test\.go$", r"^func +((?:Test|Fuzz)\w*)", r"^[^/\n]*\b\w+\.Skip(?:Now|f)?\(|^//go:build ignore"),
    Dialect(
        r"\.rs$",
        r"^[ \t]*#\[(?:\w+::)?test\b[^\]\n]*\](?:\s*#\[[^\]\n]*\])*\s*(?:pub +)?(?:async +)?fn +(\w+)",
        r"^[^/\n]*#\[ignore\b",
    ),
    Dialect(
        r"(?:(?:Tests?|IT)|(?:^|/)(?:Test[^/]*|test/.*))\.(?:java|kt)$",
        r"^[ \t]*@(?:\w+\.)*(?:Parameterized|Repeated)?Test\b[^;]{0,500}?\b(?:void|fun) +(\w+|`[^`\n]+`)",
        r"^[^/\n]*@(?:\w+\.)*(?:Disabled|Ignore)",
    ),
)
_ANY_FILE = re.compile("|".join(dialect.file for dialect in _DIALECTS))


def may_hold_tests(path: str) -> bool:
    return _ANY_FILE.search(path) is not None


def weakened(before: dict[str, bytes], read_now: Callable[[str], bytes | None], paths: list[str]) -> list[Finding]:
    """A test that moved to another of `paths` is not deleted, and neither is a skip that moved with it new."""
    findings = []
    lost: dict[str, Counter[str]] = {}
    gained: Counter[str] = Counter()
    skips: dict[str, int] = {}
    for path in paths:
        dialect = next(each for each in _DIALECTS if re.search(each.file, path))
        old_tests, old_skips = _inventory(dialect, before.get(path))
        new_tests, new_skips = _inventory(dialect, read_now(path))
        lost[path] = old_tests - new_tests
        gained += new_tests - old_tests
        skips[path] = new_skips - old_skips
    moved_skips = -sum(count for count in skips.values() if count < 0) if gained else 0
    for path in paths:
        if names := list(lost[path] - gained):
            findings.append(msg.TESTS_DELETED.warning(path, tests=some_of(names)))
        if skips[path] > (0 if path in before else moved_skips):
            findings.append(msg.TESTS_SKIPPED.warning(path, count=skips[path]))
    return findings


def _inventory(dialect: Dialect, content: bytes | None) -> tuple[Counter[str], int]:
    text = (content or b"").decode(errors="replace")
    names = Counter("".join(filter(None, match.groups())) for match in re.finditer(dialect.test, text, re.M))
    return names, len(re.findall(dialect.skip, text, re.M))
