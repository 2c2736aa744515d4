"""`agt mcp`. Whoever speaks on its stdio is the captain; approval comes only from a person's answer to elicitation."""

import json
import time
from typing import Annotated, Any

import anyio
import mcp_types as types
from anyio.to_thread import run_sync
from mcp.server.mcpserver import AcceptedElicitation, Context, Elicit, ElicitationResult, MCPServer, Resolve
from pydantic import BaseModel, Field

from aet import __version__
from aet.errors import Refusal
from agt.captain.tools import APPROVE, INSTRUCTIONS, Captain
from agt.engine.attempts import why
from agt.store.records import CAPTAIN, DONE, Json
from agt.store.secrets import masked
from agt.teams import lifecycle, roster, views
from agt.teams.summary import plan_in_words
from agt.teams.tools import MOST_WAIT_SECONDS, PREFIX
from agt.work.tools import Refused


class Consent(BaseModel):
    approve: bool = Field(default=False, title="Approve & Run / 批准并运行")


class TeamServer(MCPServer[None]):
    """It lists schemas of our own: those generated from signatures take twice the bytes."""

    def __init__(self, captain: Captain) -> None:
        super().__init__("agt", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
        self.captain = captain
        self.fixed = {tool.name: tool for tool in captain.tools()}
        self._add_approval_by_elicitation()

    async def list_tools(self) -> list[types.Tool]:
        return [
            types.Tool(name=name, description=tool.description, input_schema=tool.schema)
            for name, tool in self.fixed.items()
        ]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None) -> Any:
        try:
            if name not in self.fixed:
                raise Refused(f"There is no tool {name}.")
            if name == PREFIX + APPROVE and _can_ask(context) and self._plan()["awaits_approval"]:
                return await super().call_tool(name, {}, context)
            if name == f"{PREFIX}status":
                await self._wait_for_news(arguments.get("wait_seconds"))
            return _result(await run_sync(self._call, name, json.loads(masked(json.dumps(arguments)))))
        except Refused as refusal:
            return _result(str(refusal), is_error=True)
        except Refusal as refusal:
            return _result(why(refusal).say("en"), is_error=True)

    def _call(self, name: str, arguments: Json) -> str:
        ignored = self.fixed[name].unknown_in(arguments)
        try:
            answer = self.fixed[name].call(arguments)
            return json.dumps(json.loads(answer) | {"ignored_keys": ignored}, ensure_ascii=False) if ignored else answer
        except Refused as refusal:
            raise Refused(f"{refusal} Unknown keys: {', '.join(ignored)}." if ignored else refusal) from None
        finally:
            if name.removeprefix(PREFIX) in ("update_task", "resume"):
                self._ensure_engine()

    def _ensure_engine(self) -> None:
        if session := lifecycle.active(self.captain.project):
            lifecycle.ensure_engine(self.captain.project, session)

    async def _wait_for_news(self, seconds: object) -> None:
        """It also replaces an engine that was killed."""
        deadline = time.monotonic() + (min(seconds, MOST_WAIT_SECONDS) if isinstance(seconds, int | float) else 0)
        session = self.captain.session
        while True:
            await run_sync(lifecycle.ensure_engine, self.captain.project, session)
            if time.monotonic() >= deadline or roster.unread(workflow := session.workflow(), CAPTAIN):
                return
            if workflow["status"] == DONE:  # delivered or archived
                return
            await anyio.sleep(0.2)

    def _plan(self) -> Json:
        return views.status_of(self.captain.session, for_people=True)

    def _add_approval_by_elicitation(self) -> None:
        def shown() -> Json:
            return self._plan()

        def ask(plan: Annotated[Json, Resolve(shown)]) -> Elicit[Consent]:
            return Elicit("\n".join(plan_in_words(plan, self.captain.lang)), Consent)

        def approve(
            plan: Annotated[Json, Resolve(shown)], answer: Annotated[ElicitationResult[Consent], Resolve(ask)]
        ) -> types.CallToolResult:
            if not (isinstance(answer, AcceptedElicitation) and answer.data.approve):
                return _result("The person did not approve. Ask what should change.", is_error=True)
            try:
                lifecycle.approve(self.captain.session, plan["plan_hash"], "mcp elicitation", tell_captain=False)
            except Refusal as refusal:
                return _result(why(refusal).say("en"), is_error=True)
            self._ensure_engine()
            return _result('{"approved":true,"next":"Work has started. Call status with wait_seconds."}')

        self.add_tool(approve, PREFIX + APPROVE, structured_output=False)


def _can_ask(context: Context[None, Any] | None) -> bool:
    asking = context.client_capabilities.elicitation if context and context.client_capabilities else None
    return asking is not None and (asking.form is not None or asking.url is None)


def _result(text: str, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=masked(text))], is_error=is_error)
