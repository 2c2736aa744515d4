"""Writes the reference pages that come from the code. With --check, fails if one is out of date."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import click

from aet import messages
from aet.cli.app import COMMANDS, app
from aet.cli.framework import shared_options
from aet.findings import Problem

DOCS = Path(__file__).parents[1] / "docs"
COMMANDS_HEAD = """# Commands

`make docs` writes this page from `aet --help`. Exit codes and JSON are in [output.md](output.md).

Every command takes these options:
"""
FINDINGS_HEAD = """# Finding codes

`make docs` writes this page from the message catalogs. Each code is shown with one of its messages.

| Code | For example |
| --- | --- |
"""


def table(options: list[click.Parameter], context: click.Context) -> list[str]:
    rows = [option.get_help_record(context) for option in options if isinstance(option, click.Option)]
    lines = ["| `{}` | {} |".format(names.replace("|", "\\|"), words) for names, words in filter(None, rows)]
    return ["| Option | Meaning |", "| --- | --- |", *lines, ""] if lines else []


def commands() -> str:
    root = click.Context(app, info_name="aet")
    shared = {option.name for option in shared_options()}
    lines = [COMMANDS_HEAD, *table(shared_options(), root)]
    for name in COMMANDS:
        command = app.get_command(root, name)
        context = click.Context(command, parent=root, info_name=name)
        usage = " ".join(["aet", name, *command.collect_usage_pieces(context)[1:]])
        lines += [f"## `{usage}`", "", command.help.replace("\n", " "), ""]
        lines += table([option for option in command.params if option.name not in shared], context)
    return "\n".join(lines)


def findings() -> str:
    examples: dict[str, str] = {}
    for module in pkgutil.iter_modules(messages.__path__):
        for name, value in vars(import_module(f"aet.messages.{module.name}")).items():
            for item in value.values() if isinstance(value, dict) and name.isupper() else [value]:
                if isinstance(item, Problem):
                    examples.setdefault(item.code, item.message.en)
    return FINDINGS_HEAD + "".join(f"| `{code}` | {examples[code]} |\n" for code in sorted(examples))


for page, text in ((DOCS / "commands.md", commands()), (DOCS / "findings.md", findings())):
    if "--check" not in sys.argv:
        page.write_text(text, encoding="utf-8", newline="\n")
    elif page.read_text(encoding="utf-8") != text:
        sys.exit(f"docs/{page.name} is out of date: run `make docs`")
