"""result.md: the record, for people."""

from typing import Any

from aet import markup
from aet.messages import record as words
from aet.messages.audit import KINDS
from aet.text import Text


def page_of(result: dict[str, Any], trace: str, lang: str) -> str:
    def section(title: Text, items: list[str]) -> list[str]:
        return [f"## {title.say(lang)}", "\n".join(f"- {item}" for item in items)] if items else []

    def prose(items: list[str]) -> list[str]:
        return [markup.prose(item) for item in items]

    changes = [
        f"{markup.code(item['file'])} ({KINDS[item['change_type']].say(lang)})"
        + (f": {markup.prose(item['reason'])}" if item["reason"] else "")
        for item in result["files_changed"]
    ]
    runs = result["commands_run"][: len(result["receipt"]["commands"])]
    checks = [f"{markup.code(run['command'])}: {run['notes']}" for run in runs]
    checks += prose(result["verification"]["evidence"][len(runs) :])
    checks += [f"{words.WAITS.say(lang)}{check}" for check in prose(result["evidence"]["unverified_claims"])]
    parts = [
        f"# {words.TITLE.say(lang)}",
        words.STATUS(status=result["status"], task=markup.code(result["task_id"])).say(lang),
        markup.prose(result["task_summary"]),
        *section(words.CHANGES, changes or [words.NO_CHANGES.say(lang)]),
        *section(words.VERIFICATION, checks or [words.NOTHING_VERIFIED.say(lang)]),
        *(markup.fenced(run["output_tail"]) for run in result["receipt"]["commands"] if _needs_showing(run)),
        *section(words.LEFTOVERS, [markup.code(path) for path in result["receipt"]["leftovers"][:10]]),
        *section(words.ISSUES, prose(result["issues"])),
        *section(words.ASSUMPTIONS, prose(result["assumptions"])),
        *section(words.RUNTIME_UPDATE, prose(result["runtime_update"]["changes"])),
        *section(words.NEXT, prose(result["next"])),
        trace.replace("\r\n", "\n"),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _needs_showing(run: dict[str, Any]) -> bool:
    return run["exit_code"] != 0 and bool(run["output_tail"])
