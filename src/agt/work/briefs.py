"""What an agent is given, and the two ways in which its run can fail."""

from collections.abc import Callable
from threading import Event
from typing import NamedTuple

from agt.store.agent_runs import AgentRun
from agt.store.config import Config
from agt.work.tools import Tool


class ModelFailed(Exception):
    """The endpoint gave no usable answer, after the client's own retries."""


class OutOfTurns(Exception):
    pass


class Brief(NamedTuple):
    run: AgentRun
    model: str
    instructions: str
    prompt: str
    tools: list[Tool]
    max_turns: int
    stop: Event
    report: Callable[[str, str, object], None] = lambda kind, name, arguments: None
    check_still_wanted: Callable[[], object] = lambda: None
    """Raises `Refused` once the attempt is revoked."""
    is_over: Callable[[], bool] = lambda: False
    """Asked after each round of tools, to spare a last call of the model."""
    reminder: Callable[[], str] = lambda: ""
    """Said once to an agent that stops short of the call that ends its work, so that what it read is not lost."""

    async def carry_out(self, config: Config) -> str:
        from agt.work.models import ask

        self.run.metadata["model"] = self.model
        return await ask(self, config)
