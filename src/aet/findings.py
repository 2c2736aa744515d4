"""What a check found: a stable code, a place, the cause and the fix."""

from collections.abc import Iterable
from typing import NamedTuple

from aet.text import Text

ERROR, WARNING, NOTICE = "error", "warning", "notice"


class Finding(NamedTuple):
    code: str
    severity: str
    path: str | None
    line: int | None
    message: Text
    fix: Text

    def as_json(self, lang: str) -> dict[str, object]:
        return self._asdict() | {"message": self.message.say(lang), "fix": self.fix.say(lang)}


class Problem:
    """A kind of finding. Each language gives (message, fix)."""

    def __init__(self, code: str, en: tuple[str, str], zh: tuple[str, str]) -> None:
        self.code = code
        self.message = Text(en[0], zh[0])
        self.fix = Text(en[1], zh[1])

    def found(self, severity: str, path: str | None = None, line: int | None = None, /, **values: object) -> Finding:
        values = {"path": path, **values}
        return Finding(self.code, severity, path, line, self.message(**values), self.fix(**values))

    def error(self, path: str | None = None, line: int | None = None, /, **values: object) -> Finding:
        return self.found(ERROR, path, line, **values)

    def warning(self, path: str | None = None, line: int | None = None, /, **values: object) -> Finding:
        return self.found(WARNING, path, line, **values)

    def notice(self, path: str | None = None, line: int | None = None, /, **values: object) -> Finding:
        return self.found(NOTICE, path, line, **values)


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == ERROR]


def passes(findings: Iterable[Finding], strict: bool = False) -> bool:
    failing = (ERROR, WARNING) if strict else (ERROR,)
    return not any(finding.severity in failing for finding in findings)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Two checks that read the same broken file report it once."""
    return list({(f.code, f.path, f.line, f.message.say("en")): f for f in findings}.values())
