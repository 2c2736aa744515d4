import os
from difflib import get_close_matches
from typing import Any

import click

from aet import __version__, git
from aet.cli.changes import report_plan, show_diff, unified_diff
from aet.cli.chat import say_chat_command
from aet.cli.framework import Decorator, command, dry_run_option, flag, option, session_of
from aet.cli.session import Session
from aet.errors import Refusal
from aet.findings import distinct
from aet.fs import Folder
from aet.hosts.registry import HOSTS
from aet.install import installer
from aet.install.host_files import Choices, is_guarded
from aet.install.manifest import DEFAULT_LANGUAGE, installed_language, manifest_or_blank
from aet.messages import cli_install as msg
from aet.messages import hosts as hosts_msg
from aet.messages.cli import DID_YOU_MEAN
from aet.messages.install import INSTALL_ABOVE, NOT_AT_TOP
from aet.plan import Plan, carry_out
from aet.protocol import layout
from aet.text import LANGUAGES, Text


def _host_names(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    names = [name for value in given for name in value.lower().replace("，", ",").replace(",", " ").split() or [value]]
    for name in set(names) - {*HOSTS, "all"} if names != ["none"] else ():
        close = get_close_matches(name, HOSTS, n=1)
        hint = DID_YOU_MEAN(name=close[0]) if close else ""
        said = hosts_msg.UNKNOWN_HOST(name=name, hint=hint, choices=", ".join(HOSTS))
        context.fail(said.say(session_of(context).language()))
    return [name for name in HOSTS if name in names or "all" in names] if given else None


def _host_option(text: Text) -> Decorator:
    return option("--host", "hosts", text=text, multiple=True, metavar="NAMES", callback=_host_names)


force_option = flag("--force", text=msg.OPTION_FORCE)
hooks_option = option("--hooks/--no-hooks", text=hosts_msg.OPTION_HOOKS, default=None)


@command("init", msg.HELP_INIT)
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@_host_option(hosts_msg.OPTION_HOST)
@hooks_option
@dry_run_option
@force_option
def init(session: Session, directory: str | None, dry_run: bool, force: bool, **given: Any) -> None:
    if directory:
        session.root = Folder(os.path.join(session.directory, directory))
        above = layout.find_root(session.root.path)
        if above and above.path != session.root.path and not force:
            raise Refusal(INSTALL_ABOVE.error(above=above.path))
    root = session.root
    is_first = not layout.is_installed(root)
    lang = session.chosen_lang or installed_language(root) or _ask_language(session)
    plan = carry_out(lambda: installer.plan_init(root, lang, force, Choices(**given)), dry_run)
    session.lang = lang

    top = git.top_level(root.path)
    if is_first and not directory and top not in (None, root.path):
        plan.findings.append(NOT_AT_TOP.notice(top=top))
    keys = _report(session, plan, dry_run, listing=not is_first)
    if not dry_run:
        session.say((msg.INSTALLED if plan.steps else msg.UP_TO_DATE)(version=__version__, root=root.path), "green")
        if is_first or Choices(**given) != Choices():
            _say_hosts(session)
        if is_first:
            session.say(msg.FIRST_STEP)
            say_chat_command(session, "init")
    session.conclude(plan.findings, root=root.path, lang=lang, version=__version__, **keys)


def _report(session: Session, plan: Plan, dry_run: bool, listing: bool = True) -> dict[str, Any]:
    manifest = manifest_or_blank(session.root)
    if manifest.hooks and plan.steps and not dry_run:
        from aet.install.hook_health import what_people_must_do

        plan.findings = distinct(plan.findings + what_people_must_do(manifest))
    return report_plan(session, plan, dry_run, listing)


def _say_hosts(session: Session) -> None:
    manifest = manifest_or_blank(session.root)
    guarded = [name for name, host in HOSTS.items() if name in manifest.hosts and is_guarded(session.root, host)]
    said = hosts_msg.HOSTS_GUARDED if manifest.hooks else hosts_msg.HOSTS_NOW
    session.say(said(hosts=", ".join(manifest.hosts) or "-", guarded=", ".join(guarded) or "-"))


def _ask_language(session: Session) -> str:
    if not session.is_interactive:
        return DEFAULT_LANGUAGE
    choices = click.Choice(LANGUAGES, case_sensitive=False)
    return str(click.prompt("协议语言 / Protocol language", type=choices, default=DEFAULT_LANGUAGE))


@command("update", msg.HELP_UPDATE)
@_host_option(hosts_msg.OPTION_HOST)
@hooks_option
@dry_run_option
@flag("--diff", text=msg.OPTION_DIFF)
@flag("--check", text=msg.OPTION_CHECK)
@force_option
def update(session: Session, dry_run: bool, diff: bool, check: bool, force: bool, **given: Any) -> None:
    dry_run = dry_run or diff or check
    plan = carry_out(lambda: installer.plan_update(session.root, session.chosen_lang, force, Choices(**given)), dry_run)
    if check and plan.steps:
        plan.findings.append(msg.OUT_OF_DATE.error())
    keys: dict[str, Any] = {}
    if diff:
        lines = unified_diff(plan.changes())
        show_diff(session, lines)
        keys["diff"] = "\n".join(lines)
    keys |= _report(session, plan, dry_run)
    if not (dry_run and plan.steps):
        outcome = msg.UPDATED if plan.steps else msg.UP_TO_DATE
        session.say(outcome(version=__version__, root=session.root.path), "green")
    if Choices(**given) != Choices() and not dry_run:
        _say_hosts(session)
    session.conclude(plan.findings, version=__version__, **keys)


@command("uninstall", msg.HELP_UNINSTALL)
@_host_option(hosts_msg.OPTION_DROP_HOST)
@dry_run_option
@force_option
def uninstall(session: Session, hosts: list[str] | None, dry_run: bool, force: bool) -> None:
    if hosts is not None:
        plan = carry_out(lambda: installer.plan_host_removal(session.root, hosts, force), dry_run)
        session.conclude(plan.findings, **report_plan(session, plan, dry_run))
        if not dry_run:
            _say_hosts(session)
        return
    session.lang = session.language()  # while there is still an install to ask
    plan = carry_out(lambda: installer.plan_uninstall(session.root, force), dry_run)
    keys = report_plan(session, plan, dry_run, listing=False)
    if not dry_run:
        installer.clear_scratch(session.root)
        session.say(msg.UNINSTALLED, "green")
    session.conclude(plan.findings, **keys)
