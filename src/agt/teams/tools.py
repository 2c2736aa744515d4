"""The four tools that the captain and the members share. Nothing here may vary with a team's state."""

import json
from collections.abc import Callable

from agt.store.records import Json
from agt.teams import plans, views
from agt.teams.authorship import VERDICTS
from agt.teams.board import Board
from agt.work.tools import TEXT, Tool, list_of, one_of, shape

PREFIX = "agent_teams_"
MOST_WAIT_SECONDS = 50

_FINDING = shape(
    id_=TEXT,
    severity=one_of("low", "medium", "high", "blocker"),
    problem_=TEXT,
    requiredFix=TEXT,
    file=TEXT,
    line={"type": "integer"},
)


def team_tool(name: str, description: str, schema: Json, function: Callable[..., Json]) -> Tool:
    def call(**arguments: object) -> str:
        return json.dumps(function(**arguments), ensure_ascii=False, separators=(",", ":"))

    return Tool(PREFIX + name, description, schema, call)


def shared_tools(board: Callable[[], Board]) -> list[Tool]:
    def status(task_id: str = "", wait_seconds: float = 0) -> Json:
        """The MCP server does the waiting, where a cancelled call can lose no mail."""
        mine = board()
        if task_id:
            return views.task_in_full(plans.require_task(mine.session.workflow(), task_id))
        inbox = mine.collect_mail()  # first, so that the status is never older than the news
        return views.status_of(mine.session) | {"inbox": inbox}

    update = shape(
        task_id_=TEXT, attempt_id=TEXT, status=one_of("in_progress", "completed", "failed", "cancelled"), output=TEXT,
        verdict=one_of(*VERDICTS), findings=list_of(_FINDING),
    )  # fmt: skip
    return [
        team_tool(
            "claim_task",
            "Take a task whose dependencies are completed. Returns attempt_id.",
            shape(task_id_=TEXT),
            lambda **given: board().claim_task(**given),
        ),
        team_tool(
            "update_task",
            "Report on your task. On completed, the engine checks the diff and commands. A review needs a verdict.",
            update,
            lambda **given: board().update_task(**given),
        ),
        team_tool(
            "send_message",
            "Write to a member, or to captain.",
            shape(to_=TEXT, content_=TEXT),
            lambda **given: board().send_message(**given),
        ),
        team_tool(
            "status",
            "Phase, members, tasks, new mail and what blocks delivery; or one task in full. "
            f"The captain can wait for news, up to {MOST_WAIT_SECONDS} s.",
            shape(task_id=TEXT, wait_seconds={"type": "number"}),
            status,
        ),
    ]
