from typing import Any

import click

from aet.cli.framework import dry_run_option, flag, option
from aet.findings import Finding
from aet.fs import Folder
from agt.cli.framework import Terminal, command
from agt.messages import cli as msg
from agt.store.config import CONFIG, POLICY, PROFILES, read_config, read_policy, unknown_settings
from agt.store.project import Project


@command("init", msg.HELP_INIT)
@option("--default-profile", text=msg.OPTION_PROFILE, type=click.Choice(PROFILES, False))
@option("--default-model", text=msg.OPTION_MODEL, metavar="NAME")
@option("--task-worktree/--no-task-worktree", text=msg.OPTION_WORKTREE, default=None)
@option("--human-gates/--no-human-gates", text=msg.OPTION_GATES, default=None)
def init(terminal: Terminal, project: Project, **given: Any) -> None:
    state = project.state
    with state.exclusively():
        config = {**read_config(state), **{key: value for key, value in given.items() if value not in (None, "")}}
        policy = read_policy(state)
        policy["enabled"] = policy["enabled"] if given["task_worktree"] is None else given["task_worktree"]
        state.save(CONFIG, config)
        state.save(POLICY, policy)
    terminal.say(msg.CONFIGURED(path=state.at(CONFIG)), "green")
    terminal.show_findings(findings := unknown_settings(state))
    terminal.conclude(findings, state_root=state.path, config=config)


@command("migrate", msg.HELP_MIGRATE)
@option(
    "--from",
    "source",
    text=msg.OPTION_FROM,
    metavar="DIR",
    required=True,
    type=click.Path(exists=True, file_okay=False),
)
@dry_run_option
@flag("--apply", text=msg.OPTION_APPLY)
def migrate(terminal: Terminal, project: Project, source: str, dry_run: bool, apply: bool) -> None:
    from agt import migration

    if dry_run and apply:
        raise click.UsageError(terminal.words(msg.ONE_MODE))
    findings: list[Finding] = []
    report = migration.migrate(Folder(source), project, apply, findings)
    for item in report["items"]:
        note = terminal.words(msg.ALREADY_MIGRATED) if item.get("already_migrated") else ""
        terminal.say(f"{item['status']:9}{item['session_id'] or item['source_session_id']}{note}", indent=2)
    terminal.show_findings(findings)
    terminal.say(msg.MIGRATED(**report))
    if not apply:
        terminal.say(msg.HOW_TO_APPLY)
    terminal.conclude(findings, **report)
