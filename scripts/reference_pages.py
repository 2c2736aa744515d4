"""Writes the reference pages that come from the code. With --check, fails if one is out of date."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import click

from aet import messages
from aet.cli.app import App, app
from aet.cli.framework import shared_options
from aet.findings import Problem
from agt import messages as runtime_messages
from agt.cli.app import app as runtime

DOCS = Path(__file__).parents[1] / "docs"
COMMANDS_HEAD = """# Commands

`make docs` writes this page from the commands' own help. Exit codes and JSON are in [output.md](output.md).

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
    runtime_head = (
        "# agt\n\nEvery command of [the runtime](runtime.md) also takes `--repo-root DIR` and `--state-root DIR`.\n"
    )
    return "\n".join([COMMANDS_HEAD, *table(shared_options(), root), *sections(app), runtime_head, *sections(runtime)])


def sections(app: App) -> list[str]:
    root, lines = click.Context(app, info_name=app.name), []
    shared = {"repo_root", "state_root", *(option.name for option in shared_options())}
    for name in app.places:
        command = app.get_command(root, name)
        context = click.Context(command, parent=root, info_name=name)
        usage = " ".join([app.name, name, *command.collect_usage_pieces(context)[1:]])
        lines += [f"## `{usage}`", "", command.help.replace("\n", " "), ""]
        lines += table([option for option in command.params if option.name not in shared], context)
    return lines


def findings() -> str:
    examples: dict[str, str] = {}
    catalogs = (
        each.name
        for package in (messages, runtime_messages)
        for each in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    )
    for catalog in catalogs:
        for name, value in vars(import_module(catalog)).items():
            for item in value.values() if isinstance(value, dict) and name.isupper() else [value]:
                if isinstance(item, Problem):
                    examples.setdefault(item.code, item.message.en)
    return FINDINGS_HEAD + "".join(f"| `{code}` | {examples[code]} |\n" for code in sorted(examples))


for page, text in ((DOCS / "commands.md", commands()), (DOCS / "findings.md", findings())):
    if "--check" not in sys.argv:
        page.write_text(text, encoding="utf-8", newline="\n")
    elif page.read_text(encoding="utf-8") != text:
        sys.exit(f"docs/{page.name} is out of date: run `make docs`")
