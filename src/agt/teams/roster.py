"""Who is on a team, and their mail. It all lives in the workflow, under `team`."""

import re
from typing import NamedTuple

from agt.engine import graph
from agt.store.records import CAPTAIN, Json, Step, Workflow, new_id, now
from agt.work.tools import Refused

STAGED, UNDER_WAY, ARCHIVED = "staged", "running", "archived"
ENGINE = "engine"
MOST_MEMBERS, MOST_UNREAD, MOST_MESSAGE_CHARACTERS = 8, 200, 8000
NAME = re.compile(r"\w[\w.-]{0,59}")


class Actor(NamedTuple):
    """Made by the MCP server or the engine, never from a tool's arguments."""

    name: str
    attempt_id: str | None = None
    """The attempt that this member was started for."""


THE_CAPTAIN = Actor(CAPTAIN)


def members(workflow: Workflow) -> dict[str, Json]:
    return {member["name"]: member for member in workflow["team"]["members"] if not member["removed"]}


def require_member(workflow: Workflow, name: str) -> Json:
    if name not in (found := members(workflow)):
        raise Refused(f"There is no member {name}. The members are: {', '.join(found) or 'none'}.")
    return found[name]


def add_member(workflow: Workflow, name: str, role: str = "", model: str = "") -> None:
    taken = [CAPTAIN, ENGINE, *(member["name"].casefold() for member in workflow["team"]["members"])]
    if not NAME.fullmatch(name) or name.casefold() in taken:
        raise Refused(f"The name {name[:80]} is reserved, was used before, or is not letters, digits, - and _.")
    if len(members(workflow)) >= MOST_MEMBERS:
        raise Refused(f"A team has at most {MOST_MEMBERS} members.")
    workflow["team"]["members"].append({"name": name, "role": role[:2000], "model": model[:200], "removed": False})


def remove_member(workflow: Workflow, name: str) -> None:
    """Their unfinished tasks go back to the pool."""
    require_member(workflow, name)["removed"] = True
    for step in workflow["steps"]:
        if step["owner"] == name and step["status"] in graph.ACTIVE:
            graph.release(step, counts=False)
        if "task" in step and step["task"]["assignee"] == name and step["status"] not in graph.SETTLED:
            step["task"]["assignee"] = ""


def current_step(workflow: Workflow, name: str) -> Step | None:
    return next((step for step in workflow["steps"] if step["owner"] == name and step["status"] in graph.ACTIVE), None)


def require_standing(workflow: Workflow, actor: Actor) -> None:
    step = current_step(workflow, actor.name)
    if actor.attempt_id and not graph.is_current(step, actor.attempt_id):
        raise Refused("Your attempt is over or was revoked. Stop now.")


def post(workflow: Workflow, sender: Actor, to: str, content: str, kind: str = "message") -> None:
    """Mail to a member at work is about that attempt, and goes stale with it."""
    step = current_step(workflow, to) if to != CAPTAIN else None
    about = [attempt for attempt in (sender.attempt_id, step["attempt_id"] if step else None) if attempt]
    facts = {"id": new_id("message"), "at": now(), "kind": kind, "from": sender.name, "to": to}
    mail = workflow["team"]["mail"]
    mail.append(facts | {"content": content[:MOST_MESSAGE_CHARACTERS], "attempts": about, "state": "unread"})
    read = [index for index, message in enumerate(mail) if message["state"] != "unread"]
    for index in reversed(read[:-MOST_UNREAD]):  # the events keep them all
        del mail[index]


def notify(workflow: Workflow, kind: str, content: str) -> None:
    post(workflow, Actor(ENGINE), CAPTAIN, content, kind)


def unread(workflow: Workflow, name: str) -> list[Json]:
    return [message for message in workflow["team"]["mail"] if message["to"] == name and message["state"] == "unread"]


def collect(workflow: Workflow, name: str) -> list[Json]:
    """Each message is handed over once. One whose attempt was revoked or replaced is dropped."""
    standing = {
        step["attempt_id"] for step in workflow["steps"] if step["owner"] != name or step["status"] in graph.ACTIVE
    }
    messages = unread(workflow, name)
    for message in messages:
        message["state"] = "delivered" if standing.issuperset(message["attempts"]) else "stale"
    return [
        {key: each[key] for key in ("from", "kind", "content")} for each in messages if each["state"] == "delivered"
    ]
