import os
from typing import Any

import click

from aet import __version__, git
from aet.cli.changes import report_plan, show_diff, unified_diff
from aet.cli.chat import say_chat_command
from aet.cli.framework import command, dry_run_option, flag
from aet.cli.session import Session
from aet.errors import Refusal
from aet.fs import Folder
from aet.install import installer
from aet.install.manifest import DEFAULT_LANGUAGE, installed_language
from aet.messages import cli_install as msg
from aet.messages.install import INSTALL_ABOVE, NOT_AT_TOP
from aet.plan import carry_out
from aet.protocol import layout
from aet.text import LANGUAGES

force_option = flag("--force", text=msg.OPTION_FORCE)


@command("init", msg.HELP_INIT)
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@dry_run_option
@force_option
def init(session: Session, directory: str | None, dry_run: bool, force: bool) -> None:
    if directory:
        session.root = Folder(os.path.join(session.directory, directory))
        above = layout.find_root(session.root.path)
        if above and above.path != session.root.path and not force:
            raise Refusal(INSTALL_ABOVE.error(above=above.path))
    root = session.root
    is_first = not layout.is_installed(root)
    lang = session.chosen_lang or installed_language(root) or _ask_language(session)
    plan = carry_out(lambda: installer.plan_init(root, lang, force), dry_run)
    session.lang = lang

    top = git.top_level(root.path)
    if is_first and not directory and top not in (None, root.path):
        plan.findings.append(NOT_AT_TOP.notice(top=top))
    keys = report_plan(session, plan, dry_run, listing=not is_first)
    if not dry_run:
        session.say((msg.INSTALLED if plan.steps else msg.UP_TO_DATE)(version=__version__, root=root.path), "green")
        if is_first:
            session.say(msg.FIRST_STEP)
            say_chat_command(session, "init")
    session.conclude(plan.findings, root=root.path, lang=lang, version=__version__, **keys)


def _ask_language(session: Session) -> str:
    if not session.is_interactive:
        return DEFAULT_LANGUAGE
    choices = click.Choice(LANGUAGES, case_sensitive=False)
    return str(click.prompt("协议语言 / Protocol language", type=choices, default=DEFAULT_LANGUAGE))


@command("update", msg.HELP_UPDATE)
@dry_run_option
@flag("--diff", text=msg.OPTION_DIFF)
@flag("--check", text=msg.OPTION_CHECK)
@force_option
def update(session: Session, dry_run: bool, diff: bool, check: bool, force: bool) -> None:
    dry_run = dry_run or diff or check
    plan = carry_out(lambda: installer.plan_update(session.root, session.chosen_lang, force), dry_run)
    if check and plan.steps:
        plan.findings.append(msg.OUT_OF_DATE.error())
    keys: dict[str, Any] = {}
    if diff:
        lines = unified_diff(plan.changes())
        show_diff(session, lines)
        keys["diff"] = "\n".join(lines)
    keys |= report_plan(session, plan, dry_run)
    if not (dry_run and plan.steps):
        outcome = msg.UPDATED if plan.steps else msg.UP_TO_DATE
        session.say(outcome(version=__version__, root=session.root.path), "green")
    session.conclude(plan.findings, version=__version__, **keys)


@command("uninstall", msg.HELP_UNINSTALL)
@dry_run_option
@force_option
def uninstall(session: Session, dry_run: bool, force: bool) -> None:
    session.lang = session.language()  # while there is still an install to ask
    plan = carry_out(lambda: installer.plan_uninstall(session.root, force), dry_run)
    keys = report_plan(session, plan, dry_run, listing=False)
    if not dry_run:
        installer.clear_scratch(session.root)
        session.say(msg.UNINSTALLED, "green")
    session.conclude(plan.findings, **keys)
