"""Blocking work inside the engine's event loop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import TypeVar

Result = TypeVar("Result")


async def in_thread(function: Callable[[], Result], stop: Event) -> Result:
    """On cancellation it sets `stop`, and waits: a revoked writer's command must end before the next writer starts."""
    work = asyncio.get_running_loop().run_in_executor(None, function)
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        stop.set()
        while not work.done():
            with suppress(Exception, asyncio.CancelledError):
                await asyncio.shield(work)
        raise
