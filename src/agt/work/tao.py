"""A TAO trace, built from the tool log alone: no model's words become an observation."""

import json
from itertools import groupby

from aet import markup
from aet.protocol.trace import MAX_STEPS
from agt.messages import stages as words
from agt.store.records import Json

_MOST_CHARACTERS = 160


def trace_of(calls: list[Json], lang: str) -> str:
    runs: dict[str, list[Json]] = {}
    for call in calls:
        runs.setdefault(call["agent_run_id"], []).append(call)
    dispatches = [part for run in runs.values() for part in _dispatches(run)]
    lines = ["## TAO Trace"]
    for number, steps in enumerate(dispatches, 1):
        lines.append(f"### Dispatch {number} — {markup.text(steps[0]['role'])}")
        lines += [f"#### Step {position}\n\n{_step(call, lang)}" for position, call in enumerate(steps, 1)]
    return "\n\n".join(lines) + "\n"


def _dispatches(calls: list[Json]) -> list[list[Json]]:
    """A failed check ends its dispatch, and so does the limit on steps."""
    ended = [sum(map(_is_mismatch, calls[:index])) for index in range(len(calls))]
    groups = ([call for _, call in group] for _, group in groupby(zip(ended, calls, strict=True), lambda pair: pair[0]))
    return [group[start : start + MAX_STEPS] for group in groups for start in range(0, len(group), MAX_STEPS)]


def _is_mismatch(call: Json) -> bool:
    return bool(call["kind"] == "check" and call["exit_code"] != 0)


def _step(call: Json, lang: str) -> str:
    output = " ".join(str(call["output"]).split())
    seen = markup.code(f"…{output[-_MOST_CHARACTERS:]}" if output[_MOST_CHARACTERS:] else output or "-")
    given = call["input"] if isinstance(call["input"], str) else json.dumps(call["input"], ensure_ascii=False)
    code = f"exit {call['exit_code']}, " if call["exit_code"] is not None else ""
    fields = {
        "Thought Log": (words.THOUGHT_OF_CHECK if call["kind"] == "check" else words.THOUGHT_OF_TOOL).say(lang),
        "Action Step": markup.code(f"{call['name']} {given}"[:_MOST_CHARACTERS].replace("`", "'")),
        "Observation": f"{'mismatch: ' * _is_mismatch(call)}{code}{seen}",
        "Next-Step Decision": f"halt; mismatch_reason: {words.CHECK_FAILED.say(lang)}"
        if _is_mismatch(call)
        else "continue",
    }
    return "\n".join(f"- {name}: {value}" for name, value in fields.items())
