"""Workflow commands, which GitHub Actions turns into annotations."""

from aet.findings import Finding
from aet.text import printable


def annotation(finding: Finding, lang: str) -> str:
    properties = {"file": finding.path, "line": finding.line, "title": f"aet: {finding.code}"}
    given = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    place = f"{printable(finding.path)}: " if finding.path else ""  # the job's log shows only the message
    return f"::{finding.severity} {given}::{_data(place + finding.message.say(lang))}%0A{_data(finding.fix.say(lang))}"


def inert(text: str) -> str:
    """The runner obeys its older form of command anywhere in a line."""
    return text.replace("##[", "## [")


def _data(text: str) -> str:
    return inert(printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
