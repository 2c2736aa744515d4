"""One run of a command: where it works, which language it speaks, and how it reports."""

import json
import os
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import click

from aet.errors import Refusal
from aet.findings import ERROR, NOTICE, WARNING, Finding, passes
from aet.fs import Folder
from aet.install.manifest import installed_language
from aet.messages import cli as msg
from aet.protocol import layout
from aet.text import Text, printable

if TYPE_CHECKING:
    from aet.reports.review import Review

REPORTS = ("github", "markdown", "sarif")
JSON_SCHEMA = 1
COLOURS = {ERROR: "red", WARNING: "yellow", NOTICE: "cyan"}


class Session:
    def __init__(self) -> None:
        self.command = ""
        self.directory = "."
        self.chosen_lang: str | None = None
        self.verbose = False
        self.as_json = False
        self.chosen_format = "text"
        self.review: Review | None = None
        self.ok = True

    @property
    def format(self) -> str:
        return "json" if self.as_json else self.chosen_format

    @property
    def is_quiet(self) -> bool:
        """Whether stdout is one document, which no other line may disturb."""
        return self.format not in ("text", "github")

    @cached_property
    def root(self) -> Folder:
        return layout.find_root(self.directory) or Folder(self.directory)

    @cached_property
    def lang(self) -> str:
        return self.language()

    def language(self) -> str:
        try:
            root = self.__dict__.get("root") or layout.find_root(self.directory)
            return self.chosen_lang or (root and installed_language(root)) or "en"
        except (Refusal, OSError):
            return self.chosen_lang or "en"

    @property
    def is_interactive(self) -> bool:
        return not self.is_quiet and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()

    def place(self, name: str) -> str:
        """The absolute path of a file named on the command line."""
        return os.path.abspath(os.path.join(self.directory, name))

    def words(self, text: Text | str) -> str:
        said = text.say(self.lang) if isinstance(text, Text) else printable(text)
        if self.format == "github":
            from aet.reports.github import inert

            return inert(said)
        return said

    def say(self, text: Text | str = "", colour: str | None = None, indent: int = 0, bold: bool = False) -> None:
        if not self.is_quiet:
            click.echo(" " * indent + styled(self.words(text), colour, bold))

    def confirm(self, question: Text, yes: bool) -> None:
        if yes:
            return
        from aet.messages.tasks import DECLINED, NEEDS_A_PERSON

        if not self.is_interactive:
            raise Refusal(NEEDS_A_PERSON.error())
        if not click.confirm(self.words(question)):
            raise Refusal(DECLINED.error())

    def show_findings(self, findings: Sequence[Finding], to_stderr: bool = False) -> None:
        if self.format in ("json", *REPORTS):
            return
        to_stderr = to_stderr or self.is_quiet
        for finding in sorted(findings, key=lambda finding: list(COLOURS).index(finding.severity)):
            label = styled(self.words(msg.SEVERITIES[finding.severity]), COLOURS[finding.severity], bold=True)
            place = f"{printable(finding.path)}{f':{finding.line}' if finding.line else ''}: " if finding.path else ""
            code = f" [{finding.code}]" if self.verbose else ""
            click.echo(f"{label} {place}{self.words(finding.message)}{code}", err=to_stderr)
            click.echo(f"  {self.words(msg.FIX(fix=finding.fix))}", err=to_stderr)

    def conclude(self, findings: Sequence[Finding] = (), ok: bool | None = None, /, **keys: object) -> None:
        """Sets the exit code, and under `--json` prints the one object."""
        self.ok = passes(findings) if ok is None else ok
        if self.format in REPORTS:
            from aet.cli.formats import print_report

            print_report(self, list(findings))
        elif self.format == "json":
            envelope = {"schema": JSON_SCHEMA, "command": self.command, "ok": self.ok}
            print_json(envelope | keys | {"findings": [finding.as_json(self.lang) for finding in findings]})


def print_json(data: object) -> None:
    is_utf8 = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    click.echo(json.dumps(data, indent=2, ensure_ascii=not is_utf8))


def uses_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def styled(text: str, colour: str | None = None, bold: bool = False) -> str:
    return click.style(text, fg=colour, bold=bold) if (colour or bold) and uses_colour() else text
