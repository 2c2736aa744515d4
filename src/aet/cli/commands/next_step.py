from aet.cli.chat import say_chat_command
from aet.cli.framework import command
from aet.cli.session import Session
from aet.messages import next_step as msg
from aet.messages.cli_status import HELP_NEXT
from aet.status.next_step import advise


@command("next", HELP_NEXT)
def next_step(session: Session) -> None:
    step, findings, runtime_updates, previous_result = advise(session.root)
    session.show_findings(findings)
    session.say(step.reason)
    if step.shell:
        session.say(msg.IN_SHELL(command=step.shell), indent=2)
    if step.shell and step.shell.startswith(("aet approve", "aet accept")):
        say_chat_command(session, step.shell.removeprefix("aet "), needs_hooks=True)
    if step.chat:
        say_chat_command(session, step.chat)
    if previous_result:
        session.say(msg.PREVIOUS_RESULT(path=previous_result))
    for source, changes in runtime_updates.items():
        session.say(msg.RUNTIME_UPDATE(source=source), "yellow")
        for change in changes:
            session.say(f"- {change}", indent=2)
    if runtime_updates:
        session.say(msg.HOW_TO_SETTLE)
    if session.verbose:
        session.say(msg.WHY(action=step.action, paths=", ".join(step.paths) or session.root.path))
    session.conclude(
        findings,
        True,
        action=step.action,
        reason=session.words(step.reason),
        chat=step.chat and f"aet {step.chat}",
        shell=step.shell,
        paths=step.paths,
        runtime_update=[change for changes in runtime_updates.values() for change in changes],
        previous_result=previous_result,
    )
