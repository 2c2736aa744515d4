"""The routes. They read the same files as the command line."""

import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from fastapi import FastAPI, HTTPException, Request, WebSocket, WebSocketDisconnect
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.exceptions import HTTPException as AnyHTTPException

from aet.errors import Refusal
from aet.tasks.approval import hash_of
from aet.tasks.terms import terms_of
from agt.engine.attempts import why
from agt.messages.console import WORDS
from agt.profiles import decisions
from agt.server import listing
from agt.server.access import Access, Guarded
from agt.store import views
from agt.store.project import Project
from agt.store.records import Json
from agt.store.session import Session
from agt.teams import lifecycle
from agt.teams import views as team_views
from agt.work.contracts import is_red
from agt.work.tools import Refused

WATCH_SECONDS = 0.4


class Decision(BaseModel):
    decision: Literal["go", "no-go", "rework"]
    target_role: str | None = None
    reason: str = ""
    contract_hash: str | None = None


class Approval(BaseModel):
    plan_hash: str


def _json(data: object, status: int = 200) -> Response:
    """FastAPI's own encoder takes ten times as long over a thousand sessions."""
    return Response(json.dumps(data), status, media_type="application/json")


def build_app(project: Project, access: Access, lang: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guarded, access=access)
    _add_errors(app, lang)
    _add_lists(app, project, lang)
    _add_session_routes(app, project)
    _add_decisions(app, project)
    _add_changes(app, project)
    app.mount("/", StaticFiles(directory=os.path.join(os.path.dirname(__file__), "console"), html=True))
    return app


def _add_errors(app: FastAPI, lang: str) -> None:
    @app.exception_handler(Refusal)
    def refused(request: Request, refusal: Refusal) -> Response:
        code = refusal.findings[0].code
        return _json({"error": why(refusal).say(lang), "code": code}, 404 if code == "session-unknown" else 409)

    app.add_exception_handler(Refused, lambda request, error: _json({"error": str(error)}, 409))
    app.add_exception_handler(
        RequestValidationError,
        lambda request, error: _json({"error": "The body is not as docs/runtime.md has it."}, 422),
    )
    app.add_exception_handler(
        AnyHTTPException, lambda request, error: _json({"error": error.detail}, error.status_code)
    )


def _add_lists(app: FastAPI, project: Project, lang: str) -> None:
    app.get("/api/console/snapshot")(lambda: _json(listing.snapshot(project.listing([]))))
    app.get("/api/console/words")(
        lambda: _json({"lang": lang, "words": {key: text.say(lang) for key, text in WORDS.items()}})
    )
    app.get("/api/projects")(lambda: _json({"projects": listing.projects(project.listing([]))}))
    app.get("/api/sessions")(lambda: _json({"sessions": project.listing([])}))

    @app.get("/api/session")
    def newest(session_id: str | None = None) -> Response:
        return _json(_detail(project.session(session_id) if session_id else project.newest()))


def _detail(session: Session) -> Json:
    seen: Json = views.everything(session)
    seen |= {"events": session.events(), "contract": None, "team": None}
    if "team" in seen["workflow"]:
        seen["team"] = team_views.status_of(session, for_people=True)
    elif contract := decisions.draft_awaiting(session, seen["workflow"]):
        seen["contract"] = {
            "text": contract.document.text,
            "hash": hash_of(terms := terms_of(contract)),
            "red": is_red(contract),
        }
        seen["contract"] |= {
            "allowed": terms.allowed_paths,
            "denied": terms.denied_paths,
            "verify": terms.verification_commands,
            "commands": terms.allowed_commands,
        }
    return seen


def _add_session_routes(app: FastAPI, project: Project) -> None:
    def route(path: str, answer: Callable[[Session], Any]) -> None:
        def endpoint(session_id: str) -> Response:
            return _json(answer(project.session(session_id)))

        app.get(f"/api/sessions/{{session_id}}{path}")(endpoint)

    route("", _detail)
    route("/events", lambda session: {"events": session.events()})
    route("/tool-calls", lambda session: {"tool_calls": session.tool_calls()})
    route("/prompts", lambda session: {"prompts": session.prompts()})
    route("/artifacts", lambda session: {"artifacts": session.artifacts()})
    route("/agent-runs", lambda session: {"agent_runs": views.everything(session)["agent_runs"]})

    @app.get("/api/sessions/{session_id}/prompts/{prompt_id}")
    def prompt(session_id: str, prompt_id: str) -> Response:
        session = project.session(session_id)
        meta = next((each for each in session.prompts() if each.get("prompt_id") == prompt_id), None)
        return _content("prompt", meta, meta and session.stored_text(f"prompt_traces/{prompt_id}/prompt.md"))

    @app.get("/api/sessions/{session_id}/artifacts/{name}")
    def artifact(session_id: str, name: str) -> Response:
        session = project.session(session_id)
        meta = next((each for each in session.artifacts() if each.get("name") == name), None)
        return _content("artifact", meta, meta and session.artifact_text(f"artifacts/{name}"))


def _content(key: str, meta: Json | None, content: object) -> Response:
    if not isinstance(content, str):
        raise HTTPException(404, f"There is no such {key}.")
    return _json({key: meta, "content": content})


def _add_decisions(app: FastAPI, project: Project) -> None:
    @app.post("/api/sessions/{session_id}/decision")
    def decide(session_id: str, body: Decision) -> Response:
        session = project.session(session_id)
        decisions.decide(session, body.decision, "console", body.target_role, body.reason, body.contract_hash or "")
        return _json(views.overview(session))

    @app.post("/api/sessions/{session_id}/team/approve")
    def approve(session_id: str, body: Approval) -> Response:
        if "team" not in (session := project.session(session_id)).workflow():
            raise HTTPException(404, "That session is not a team's.")
        lifecycle.approve(session, body.plan_hash, "console")
        lifecycle.ensure_engine(project, session)
        return _json(team_views.status_of(session, for_people=True))


def _add_changes(app: FastAPI, project: Project) -> None:
    @app.websocket("/ws/runtime")
    async def changes(socket: WebSocket) -> None:
        await socket.accept()
        seen = await asyncio.to_thread(listing.stamps, project)
        with suppress(WebSocketDisconnect):
            await socket.send_json({"type": "hello"})
            while True:
                with suppress(TimeoutError):
                    if (await asyncio.wait_for(socket.receive(), WATCH_SECONDS))["type"] == "websocket.disconnect":
                        return
                before, seen = seen, await asyncio.to_thread(listing.stamps, project)
                if changed := sorted(
                    name for name in before.keys() | seen.keys() if before.get(name) != seen.get(name)
                ):
                    await socket.send_json({"type": "changed", "session_ids": changed})
