"""A small plan, and the turns of members who carry it out."""

from tests.support import CHECK

PRICE = "src/price.py"
BUILD = {
    "id": "build",
    "subject": "Fix it",
    "kind": "implementation",
    "assignee": "dev",
    "inScope": ["src"],
    "verify": [CHECK],
}
REVIEW = {"id": "review", "subject": "Review it", "kind": "review", "reviewedTaskId": "build"}
FINDING = {"id": "F1", "problem": "No comment", "requiredFix": "Add one", "file": PRICE}


def plan(*tasks, members=("dev", "critic")):
    return {"members": [{"name": name} for name in members], "tasks": list(tasks)}


def done(task_id, **more):
    return "agent_teams_update_task", {
        "task_id": task_id,
        "status": "completed",
        "output": f"Result of {task_id}.",
        **more,
    }


def states(status):
    return {task["id"]: task["status"] for task in status["tasks"]}


def start(project, captain, *tasks, **options):
    captain("create", name="Price", plan=plan(*tasks, **options))
    project.agt("team", "approve", "--yes")
