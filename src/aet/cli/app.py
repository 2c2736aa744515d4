"""The `aet` command. Each subcommand's module is imported only when it is needed."""

import sys
from importlib import import_module
from typing import NoReturn

import click

from aet import __version__
from aet.cli.framework import Command, Option, session_of
from aet.cli.session import Session
from aet.messages import cli as msg
from aet.text import LANGUAGES, Text

COMMANDS = {
    "init": "install:init",
    "update": "install:update",
    "uninstall": "install:uninstall",
    "doctor": "doctor:doctor",
    "next": "next_step:next_step",
    "new": "new:new",
    "approve": "approve:approve",
    "verify": "verify:verify",
    "finish": "finish:finish",
    "accept": "finish:accept",
    "archive": "archive:archive",
    "history": "history:history",
    "trace": "trace:trace",
    "hosts": "hosts:hosts",
    "hook": "hosts:hook",
    "refresh": "refresh:refresh",
    "improve-context": "refresh:improve_context",
    "reconcile": "guides:reconcile",
    "strategy": "guides:strategy",
    "completion": "guides:completion",
    "help": "guides:show_help",
}


class App(Command, click.Group):
    def __init__(self, name: str, text: Text, places: dict[str, str], package: str) -> None:
        """`places` gives each command's `module:name` within `package`."""
        version = Option(
            ["--version"], text=msg.OPTION_VERSION, is_flag=True, expose_value=False, callback=_show_version
        )
        super().__init__(name, text=text, callback=_help_if_idle, invoke_without_command=True, params=[version])
        self.places = places
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Command | None:
        if cmd_name not in self.places:
            return None
        module, name = self.places[cmd_name].split(":")
        found: Command = getattr(import_module(f"{self.package}.{module}"), name)
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.places and not ctx.resilient_parsing:
            ctx.fail(unknown(msg.NO_SUCH_COMMAND, args[0], list(self.places)).say(session_of(ctx).language()))
        return super().resolve_command(ctx, args)

    def help_sections(self, context: click.Context, lang: str) -> list[tuple[Text, list[tuple[str, str]]]]:
        commands = {name: self.get_command(context, name) for name in self.places}
        rows = [(name, found.text.say(lang).split("\n")[0]) for name, found in commands.items() if found]
        return [(msg.COMMANDS, rows), *super().help_sections(context, lang)]


def unknown(text: Text, name: str, known: list[str]) -> Text:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return text(name=name, hint=msg.DID_YOU_MEAN(name=close[0]) if close else "")


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        click.echo(f"{context.command.name} {__version__}")
        context.exit()


def _help_if_idle() -> None:
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


app = App("aet", msg.ABOUT, COMMANDS, "aet.cli.commands")


def run(arguments: list[str], app: App = app) -> NoReturn:
    session = Session()
    try:
        # Click would expand `*` and `~` itself on Windows, and turn a path pattern into today's file names.
        code = app.main(arguments, app.name, obj=session, standalone_mode=False, windows_expand_args=False)
    except click.UsageError as error:
        _report_usage_error(error, _language_in(arguments) or session.language(), app)
        code = 2
    except click.Abort:
        click.echo(msg.INTERRUPTED.say(session.language()), err=True)
        code = 130
    sys.exit(code)


def _language_in(arguments: list[str]) -> str | None:
    """Parsing may have failed before it reached `--lang`."""
    line = f" {' '.join(arguments).replace('=', ' ')} "
    return next((lang for lang in LANGUAGES if f" --lang {lang} " in line or f" -l {lang} " in line), None)


def _report_usage_error(error: click.UsageError, lang: str, app: App) -> None:
    message: Text | None = None
    if isinstance(error, click.NoSuchOption):
        message = unknown(msg.NO_SUCH_OPTION, error.option_name, list(error.possibilities or ()))
    elif isinstance(error, click.MissingParameter) and error.param:
        is_option = isinstance(error.param, click.Option)
        message = msg.MISSING_ARGUMENT(
            name=max(error.param.opts, key=len) if is_option else error.param.human_readable_name
        )
    elif isinstance(error, click.BadParameter) and error.param and isinstance(error.param.type, click.Choice):
        message = msg.BAD_CHOICE(name=error.param.opts[-1], choices=", ".join(error.param.type.choices))
    elif isinstance(error, click.BadParameter) and error.param and isinstance(error.param.type, click.Path):
        message = msg.BAD_PATH(name=error.param.opts[-1], cause=error.message)
    elif isinstance(error, click.BadOptionUsage) and "requires" in error.message:
        message = msg.MISSING_VALUE(name=error.option_name)
    elif error.message.startswith("Got unexpected extra"):
        message = msg.EXTRA_ARGUMENTS(words=error.message.partition("(")[2][:-1])
    path = error.ctx.command_path if error.ctx else app.name
    click.echo(msg.USAGE_ERROR(cause=message or error.format_message(), command=path).say(lang), err=True)
