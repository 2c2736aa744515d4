"""Runs one agent through the OpenAI Agents SDK. The SDK takes seconds to import, so nothing else imports this."""

import asyncio
import json
import logging
import os
import ssl
import time
from functools import cache, partial
from typing import Any

import agents
import httpx2
import openai

from agt.store.config import Config
from agt.store.records import Json
from agt.store.secrets import masked
from agt.work.briefs import Brief, ModelFailed, OutOfTurns
from agt.work.threads import in_thread
from agt.work.tools import Refused, Tool

agents.set_tracing_disabled(True)  # otherwise every prompt and file is uploaded to OpenAI
logging.getLogger("openai.agents").setLevel(logging.CRITICAL)


class _Counter(agents.RunHooks[None]):
    """Counts as it goes, since a run that fails has cost tokens too."""

    def __init__(self, metadata: Json) -> None:
        self.metadata = metadata
        self.responses: list[Json] = []

    async def on_llm_end(self, context: Any, agent: Any, response: agents.ModelResponse) -> None:
        self.metadata["input_tokens"] += response.usage.input_tokens
        self.metadata["output_tokens"] += response.usage.output_tokens
        self.responses.append({"id": response.response_id, "items": [item.type for item in response.output]})


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them for each stage would cost more than all the rest of the engine."""
    return httpx2.create_ssl_context()


async def ask(brief: Brief, config: Config) -> str:
    """The agent's last message."""
    base_url, counter, one_at_a_time = os.environ.get("OPENAI_BASE_URL"), _Counter(brief.run.metadata), asyncio.Lock()
    client = openai.AsyncOpenAI(
        api_key=os.environ.get("OPENAI_API_KEY") or "none",
        base_url=base_url or "https://api.openai.com/v1",
        max_retries=config["model_retries"],
        timeout=config["model_timeout_seconds"],
        http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
    )
    # Many compatible servers have only Chat Completions.
    model = (agents.OpenAIChatCompletionsModel if base_url else agents.OpenAIResponsesModel)(brief.model, client)
    agent = agents.Agent[None](
        name=brief.run.role,
        instructions=masked(brief.instructions),
        model=model,
        tools=[_offered(tool, brief, one_at_a_time) for tool in brief.tools],
        tool_use_behavior=lambda *_: agents.ToolsToFinalOutputResult(brief.is_over(), ""),
    )
    settings = agents.RunConfig(tracing_disabled=True, tool_not_found_behavior="return_error_to_model")
    converse = partial(agents.Runner.run, agent, hooks=counter, run_config=settings)
    try:
        async with client:
            done = await converse(masked(brief.prompt), max_turns=brief.max_turns)
            if (reminder := brief.reminder()) and (left := brief.max_turns - len(counter.responses)) > 0:
                done = await converse([*done.to_input_list(), {"role": "user", "content": reminder}], max_turns=left)
    except agents.MaxTurnsExceeded:
        raise OutOfTurns(brief.max_turns) from None
    except (openai.OpenAIError, agents.AgentsException, ValueError, AttributeError, TypeError) as error:
        # The last three are how the SDK meets an answer that is not in the API's format.
        raise ModelFailed(masked(f"{type(error).__name__}: {error}")[:500]) from None
    finally:
        responses = counter.responses
        trace: Json = {
            "schema_version": 1,
            "raw_responses": len(responses),
            "new_items": sum(len(each["items"]) for each in responses),
        }
        trace |= {"last_response_id": responses[-1]["id"] if responses else None, "responses": responses}
        brief.run.session.add_artifact(brief.run.role, f"{brief.run.id}-sdk-trace.json", json.dumps(trace, indent=2))
    return masked(str(done.final_output or ""))


def _offered(tool: Tool, brief: Brief, one_at_a_time: asyncio.Lock) -> agents.FunctionTool:
    def call(source: str) -> str:
        started, kind, arguments = time.monotonic(), "command" if tool.name == "run" else "tool", source
        try:
            arguments = json.loads(source or "{}")
            brief.check_still_wanted()
            output = masked(tool.call(arguments))
        except (Refused, ValueError, RecursionError, OSError) as refusal:
            kind, output = "refused", masked(f"Refused: {refusal}")
        code = output.split()[2] if kind == "command" and output.startswith("exit code") else None
        brief.run.log_tool(kind, tool.name, arguments, output, time.monotonic() - started, int(code) if code else None)
        brief.report(kind, tool.name, arguments)
        return output

    async def invoke(_: Any, source: str) -> str:
        async with one_at_a_time:
            return await in_thread(lambda: call(source), brief.stop)

    return agents.FunctionTool(tool.name, tool.description, tool.schema, invoke, strict_json_schema=False)
