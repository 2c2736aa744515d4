"""Writes docs/commands.md from the command line itself. With --check, fails if the page is out of date."""

import sys
from pathlib import Path

import click

from aet.cli.app import COMMANDS, app
from aet.cli.framework import shared_options

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
HEAD = """# Commands

`make docs` writes this page from `aet --help`. Exit codes and JSON are in [output.md](output.md).

Every command takes these options:
"""


def table(options: list[click.Parameter], context: click.Context) -> list[str]:
    rows = [option.get_help_record(context) for option in options if isinstance(option, click.Option)]
    lines = ["| `{}` | {} |".format(names.replace("|", "\\|"), words) for names, words in filter(None, rows)]
    return ["| Option | Meaning |", "| --- | --- |", *lines, ""] if lines else []


def reference() -> str:
    root = click.Context(app, info_name="aet")
    shared = {option.name for option in shared_options()}
    lines = [HEAD, *table(shared_options(), root)]
    for name in COMMANDS:
        command = app.get_command(root, name)
        context = click.Context(command, parent=root, info_name=name)
        usage = " ".join(["aet", name, *command.collect_usage_pieces(context)[1:]])
        lines += [f"## `{usage}`", "", command.help.replace("\n", " "), ""]
        lines += table([option for option in command.params if option.name not in shared], context)
    return "\n".join(lines)


if "--check" not in sys.argv:
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
elif PAGE.read_text(encoding="utf-8") != reference():
    sys.exit("docs/commands.md is out of date: run `make docs`")
