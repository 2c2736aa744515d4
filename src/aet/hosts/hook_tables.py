"""The entries that register the guard. Codex ties its trust to an entry's bytes, so change one only for good reason."""

import re
from typing import Any

Entry = dict[str, Any]


def _command(host: str) -> str:
    # Without `|| true`, a teammate who has no `aet` could not even send a prompt in Gemini CLI or Copilot.
    return f"aet hook --host {host} || true"


def _grouped(host: str, events: str, tools: str, timeout: int) -> dict[str, Entry]:
    hooks = {"hooks": [{"type": "command", "command": _command(host), "timeout": timeout}]}
    prompt, tool, stop = events.split()
    return {prompt: hooks, tool: {"matcher": tools, **hooks}, stop: hooks}


def entries(host: str) -> dict[str, Entry]:
    """One entry for each event."""
    usual = "UserPromptSubmit PreToolUse Stop"
    match host:
        case "claude":
            return _grouped(host, usual, "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell", 30)
        case "codex":
            return _grouped(host, usual, "Write|Edit|Bash", 30)
        case "gemini":
            return _grouped(host, "BeforeAgent BeforeTool AfterAgent", "write_file|replace|run_shell_command", 30_000)
        case "qwen":
            return _grouped(host, usual, "write_file|edit|run_shell_command", 10_000)
        case "cursor":
            events = ("beforeSubmitPrompt", "preToolUse", "beforeShellExecution", "stop")
            return {event: {"command": _command(host)} for event in events}
        case _:
            powershell = f"if (Get-Command aet -ErrorAction SilentlyContinue) {{ aet hook --host {host} }}; exit 0"
            entry = {"type": "command", "bash": _command(host), "powershell": powershell, "timeoutSec": 30}
            return dict.fromkeys(("userPromptSubmitted", "preToolUse", "agentStop"), entry)


def is_ours(hook: object) -> bool:
    """Not a command of the user's that calls the guard among other things."""
    command = str(hook.get("command")) if isinstance(hook, dict) else ""
    return re.fullmatch(r"\S*aet hook --host \w+(?: \|\| true)?", command) is not None


def switches(settings: dict[str, Any]) -> list[str]:
    """The keys that are set so as to turn our hooks off."""
    config, hooks = (value if isinstance(value := settings.get(key), dict) else {} for key in ("hooksConfig", "hooks"))
    found = [settings.get("disableAllHooks") is True and "disableAllHooks"]
    for name, section in (("hooksConfig", config), ("hooks", hooks)):
        found += [section.get("enabled") is False and f"{name}.enabled"]
        found += ["aet hook" in str(section.get("disabled")) and f"{name}.disabled"]
    return [key for key in found if key]
