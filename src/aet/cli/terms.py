"""Shows a person what they are about to approve."""

from collections.abc import Sequence
from functools import partial

from aet.cli.session import Session
from aet.messages import cli_tasks as msg
from aet.policy.terms import Terms
from aet.protocol.contract import Node
from aet.text import Text


def show_row(
    session: Session, label: Text, items: list[str], colour: str | None = None, most: int | None = None
) -> None:
    if items:
        session.say(label, colour, bold=True)
        for item in items[:most]:
            session.say(item, indent=2)
        if most and len(items) > most:
            session.say(msg.AND_MORE(count=len(items) - most), indent=2)


def show_terms(session: Session, terms: Terms, red_nodes: Sequence[Node] = ()) -> None:
    row = partial(show_row, session)
    session.say(msg.TASK(task=terms.task_id, type=terms.type or "-", risk=terms.risk_level or "-"), bold=True)
    session.say(terms.goal, indent=2)
    row(msg.MAY_CHANGE, terms.allowed_paths)
    row(msg.MAY_NOT_CHANGE, terms.denied_paths)
    row(msg.WILL_RUN, terms.verification_commands)
    row(msg.MANUAL_CHECKS, terms.manual_checks)
    row(msg.MAY_RUN, terms.allowed_commands)
    row(msg.MAY_NOT_RUN, terms.denied_commands)
    row(msg.ALSO_PERMITS, [name for name in ("network", "destructive_actions") if getattr(terms, name)], "yellow")
    row(msg.RED_NODES, [f"{node.id} {node.title}" for node in red_nodes], "red")
