from aet.cli.chat import say_chat_command
from aet.cli.framework import command
from aet.cli.session import Session
from aet.messages import next_step as msg
from aet.messages.cli_status import HELP_NEXT
from aet.status.next_step import advise


@command("next", HELP_NEXT)
def next_step(session: Session) -> None:
    step, runtime_update, findings = advise(session.root)
    session.show_findings(findings)
    session.say(step.reason)
    if step.shell:
        session.say(msg.IN_SHELL(command=step.shell), indent=2)
    if step.chat:
        say_chat_command(session, step.chat)
    if runtime_update:
        session.say(msg.RUNTIME_UPDATE, "yellow")
        for change in runtime_update:
            session.say(f"- {change}", indent=2)
    if session.verbose:
        session.say(msg.WHY(action=step.action, paths=", ".join(step.paths) or session.root.path))
    session.conclude(
        findings,
        ok=True,
        action=step.action,
        reason=session.words(step.reason),
        chat=step.chat and f"aet {step.chat}",
        shell=step.shell,
        paths=step.paths,
        runtime_update=runtime_update,
    )
