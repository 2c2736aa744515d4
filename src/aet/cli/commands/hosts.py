from aet.cli.framework import command, option
from aet.cli.session import Session
from aet.cli.tables import show_table
from aet.hosts.registry import AIDER_CONFIG, HOSTS
from aet.install.host_files import is_guarded
from aet.install.manifest import manifest_or_blank
from aet.messages import hosts as msg
from aet.protocol import layout


@command("hosts", msg.HELP_HOSTS)
def hosts(session: Session) -> None:
    root, manifest = session.root, manifest_or_blank(session.root)
    installed = manifest.hosts if manifest.files and layout.is_installed(root) else []
    listed, rows = [], []
    for name, host in HOSTS.items():
        file = host.command_file or AIDER_CONFIG
        has_file, has_hooks = name in installed and root.exists(file), name in installed and is_guarded(root, host)
        chat = f"{host.prefix}aet continue"
        files = [file] * has_file + [host.hooks_file] * has_hooks
        facts = {"installed": name in installed, "supports_hooks": bool(host.hooks_file), "hooks": has_hooks}
        listed.append({"name": name, "title": host.title, **facts, "files": files, "chat": chat})
        hooks = host.hooks_file if has_hooks else "-" if host.hooks_file else session.words(msg.NOT_AVAILABLE)
        rows.append([name, file if has_file else "-", hooks, chat])
    show_table(session, msg.COLUMNS, rows)
    session.say(msg.HOW_TO_ADD)
    session.conclude(hosts=listed)


@command("hook", msg.HELP_HOOK, json=False)
@option("--host", text=msg.OPTION_HOOK_HOST, metavar="NAME", default="")
def hook(session: Session, host: str) -> None:
    """Here for its help, and for options before the command's name: `aet.__main__` goes to the guard directly."""
    from aet.guard.hook import run

    run(["--host", host])
