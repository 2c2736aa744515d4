"""Starts the steps that can start, and makes sure that every worker's exit changes the state."""

import asyncio
import copy
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import Protocol

from aet.errors import Refusal
from aet.findings import Finding
from agt.engine import graph
from agt.messages import state as msg
from agt.store.agent_runs import close_abandoned
from agt.store.records import Step, Workflow
from agt.store.session import Session

POLL_SECONDS = 0.1
WRITER_LOCK = "local/writer.lock"


class Flow(Protocol):
    """What differs between a profile and a team. All but `perform` run inside a transaction."""

    def writes(self, workflow: Workflow) -> bool: ...

    def start(self, workflow: Workflow, step: Step) -> bool:
        """Begins the step, if somebody is free to do it."""

    async def perform(self, step: Step) -> None: ...

    def on_exit(self, workflow: Workflow, step: Step, error: BaseException | None) -> None:
        """For a worker that is gone while its attempt still stands. It must end or release the step."""

    def settle(self, workflow: Workflow) -> None:
        """Brings the session's status up to date."""


class Interrupted(Exception):
    """The engine was killed, or told to stop."""


Workers = dict[asyncio.Task[None], Step]


def drive(session: Session, flow: Flow) -> None:
    """Until nothing runs and nothing can start. One engine has a session, and one that writes has a working tree."""
    with ExitStack() as locks:
        _take(locks, session, session.run_lock, msg.ALREADY_RUNNING.error(name=session.id))
        take_the_tree = cache(lambda: _take(locks, session, WRITER_LOCK, msg.ANOTHER_WRITER.error()))
        if flow.writes(session.workflow()):
            take_the_tree()
        close_abandoned(session)
        with session.editing() as workflow:
            _recover(flow, workflow)
            workflow["has_engine"] = True
        try:
            with asyncio.Runner() as runner:
                runner.run(_schedule(session, flow, locks, take_the_tree))
        except BaseException:
            with session.editing() as workflow:
                _recover(flow, workflow)  # `has_engine` stays set, so it shows as interrupted
            raise


def has_another_writer(session: Session) -> bool:
    return session.state.is_locked(WRITER_LOCK) and not session.state.is_locked(session.run_lock)


def _take(locks: ExitStack, session: Session, path: str, if_taken: Finding) -> None:
    try:
        locks.enter_context(session.state.locked(path, wait=0.5))  # `status` holds it for a moment, to look
    except Refusal as refusal:
        raise (Refusal(if_taken) if refusal.findings[0].code == "busy" else refusal) from None


def _recover(flow: Flow, workflow: Workflow) -> None:
    for step in workflow["steps"]:
        if step["status"] in graph.ACTIVE:
            flow.on_exit(workflow, step, Interrupted())


async def _schedule(session: Session, flow: Flow, locks: ExitStack, take_the_tree: Callable[[], None]) -> None:
    workers: Workers = {}
    try:
        while True:
            with session.editing() as workflow:
                is_draining = _reap(flow, workflow, workers)
                flow.settle(workflow)
                if flow.writes(workflow):  # a person may have widened a contract that only read
                    take_the_tree()
                while not is_draining and (step := _start_one(flow, workflow)):
                    mine = copy.deepcopy(step)
                    workers[asyncio.create_task(flow.perform(mine))] = mine
                flow.settle(workflow)
                workflow["has_engine"] = bool(workers)
                if not workers:
                    locks.close()  # within the transaction, so that whoever adds work next finds no engine
                    return
            await _wait_for_news(session, workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)


def _start_one(flow: Flow, workflow: Workflow) -> Step | None:
    return next((step for step in graph.startable(workflow["steps"]) if flow.start(workflow, step)), None)


def _reap(flow: Flow, workflow: Workflow, workers: Workers) -> bool:
    """Returns whether a worker whose attempt was revoked is still winding down."""
    is_draining = False
    for worker, mine in list(workers.items()):
        step = graph.find(workflow["steps"], mine["id"])
        if worker.done():
            del workers[worker]
            error = Interrupted() if worker.cancelled() else worker.exception()
            if step and graph.is_current(step, mine["attempt_id"]):
                flow.on_exit(workflow, step, error)
        elif step is None or step["attempt_id"] != mine["attempt_id"]:
            is_draining = True
            if not worker.cancelling():
                worker.cancel()
    return is_draining


async def _wait_for_news(session: Session, workers: Workers) -> None:
    seen = session.stamp()
    for _round in range(10):
        done, _ = await asyncio.wait(workers, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if done or session.stamp() != seen:
            return
