"""What every `agt` command shares: the project, and the two options that choose it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from aet.cli import framework
from aet.cli.framework import Command, option
from aet.cli.session import Session as Terminal
from aet.text import Text
from agt.messages import cli as msg
from agt.store.project import Project

__all__ = ["Terminal", "command"]


def command(name: str, text: Text, json: bool = True) -> Callable[[Callable[..., None]], Command]:
    """The function gets the terminal and the project first."""

    def decorate(function: Callable[..., None]) -> Command:
        @option("--repo-root", text=msg.OPTION_REPO_ROOT, metavar="DIR", type=click.Path(exists=True, file_okay=False))
        @option("--state-root", text=msg.OPTION_STATE_ROOT, metavar="DIR", type=click.Path(file_okay=False))
        @wraps(function)
        def in_project(terminal: Terminal, repo_root: str | None, state_root: str | None, **options: Any) -> None:
            state_root = state_root and terminal.place(state_root)
            terminal.directory = terminal.place(repo_root or ".")
            function(terminal, Project(terminal.directory, state_root), **options)

        return framework.command(name, text, json)(in_project)

    return decorate
