"""What `inspect` and the API show of a session."""

from agt.store.agent_runs import as_they_stand
from agt.store.records import Json
from agt.store.session import Session


def overview(session: Session) -> Json:
    workflow = session.as_it_stands()
    about = session.about() | {"status": workflow["status"], "current_stage": workflow["current_stage"]}
    return {"session": about, "workflow": workflow}


def everything(session: Session) -> Json:
    seen = overview(session)
    return seen | {
        "prompts": session.prompts(),
        "artifacts": session.artifacts(),
        "agent_runs": as_they_stand(session, seen["workflow"]["has_engine"]),
        "tool_calls": session.tool_calls(),
    }
