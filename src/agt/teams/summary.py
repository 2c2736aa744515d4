"""The plan as a person is asked to approve it, at a terminal or in a host's dialog."""

from aet.messages import cli_tasks as labels
from aet.text import printable
from agt.messages import teams as msg
from agt.store.records import Json


def plan_in_words(status: Json, lang: str) -> list[str]:
    contract = status["contract"]
    source = msg.STATED_BY_PLAN if contract["source"] == "plan" else msg.UNDER_TASK(task=contract["source"])
    sections = {
        msg.MEMBERS: [
            " · ".join(filter(None, (each["name"], each["model"], each["role"]))) for each in status["members"]
        ],
        msg.TASKS: [_task(task) for task in status["tasks"]],
        msg.WAIVES: [
            f"{task['id']}: {finding['problem']}"
            for task in status["tasks"]
            if task["id"] in status["objections"]
            for finding in task["findings"]
        ],
        labels.MAY_CHANGE: contract["allowed"],
        labels.MAY_NOT_CHANGE: contract["denied"],
        labels.WILL_RUN: contract["verify"],
        labels.MAY_RUN: contract["commands"],
    }
    lines = [
        msg.PLAN(name=status["team"], phase=status["phase"], hash=status["plan_hash"]).say(lang),
        printable(status["description"]),
    ]
    for title, items in sections.items():
        lines += [title.say(lang), *(f"  {printable(item)}" for item in items)] if items else []
    return [*filter(None, lines), source.say(lang)]


def _task(task: Json) -> str:
    after = f" ← {', '.join(task['dependencies'])}" if task.get("dependencies") else ""
    scope = f" [{', '.join(task['inScope'])}]" if task["inScope"] else ""
    return f"{task['id']} ({task['kind']}, {task['assignee'] or '*'}, {task['status']}) {task['subject']}{scope}{after}"
