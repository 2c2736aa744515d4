"""The bookkeeping around one attempt at a step, which profiles and teams share."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aet.errors import Refusal
from aet.text import Text
from agt.engine import graph
from agt.engine.scheduler import Interrupted
from agt.messages import stages as words
from agt.messages.state import INTERRUPTED
from agt.store.agent_runs import AgentRun
from agt.store.records import COMPLETED, FAILED, Step
from agt.store.session import Session
from agt.work.briefs import ModelFailed, OutOfTurns

SDK, FALLBACK, ENGINE = "openai_agents", "local_fallback", "engine"


@contextmanager
def recorded_run(session: Session, step: Step, role: str, runner: str, prompt: str) -> Iterator[AgentRun]:
    """However it ends, its record is closed and its tokens are counted."""
    run = AgentRun(session, role, runner, prompt)
    with session.editing() as workflow:
        if (stored := graph.find(workflow["steps"], step["id"])) and graph.is_current(stored, step["attempt_id"]):
            stored["agent_run_id"], stored["prompt_trace_id"] = run.id, run.prompt_id
    try:
        yield run
    except BaseException as error:
        run.end(FAILED, error=why(error).say("en"))
        raise
    finally:
        run.end(COMPLETED)
        if run.metadata["input_tokens"] or run.metadata["output_tokens"]:
            with session.editing() as workflow:
                workflow["usage"] = {
                    name: count + run.metadata.get(name, 0) for name, count in workflow["usage"].items()
                }


def why(error: BaseException | None) -> Text:
    match error:
        case ModelFailed():
            return words.MODEL_FAILED(cause=error)
        case OutOfTurns():
            return words.OUT_OF_TURNS(turns=error)
        case Refusal():
            first = error.findings[0]
            return words.REFUSED(path=f"{first.path}: " if first.path else "", cause=first.message, fix=first.fix)
        case Interrupted() | asyncio.CancelledError() | KeyboardInterrupt():
            return INTERRUPTED
        case None:
            return words.NO_RESULT
        case _:
            return words.CRASHED(cause=repr(error))
