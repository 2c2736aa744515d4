import json
import re
import subprocess
import sys

import pytest

from tests.support import APPROVAL, FIXTURES

PAYLOADS = FIXTURES / "host-payloads"
HOSTS = sorted(path.name for path in PAYLOADS.iterdir() if path.is_dir())
CLAUDE = {
    "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "R"}
}
BLOCK = {"decision": "block", "reason": "R"}
DENIALS = dict.fromkeys(("claude", "codex", "qwen"), CLAUDE) | {
    "cursor": {"permission": "deny", "user_message": "R", "agent_message": "R"},
    "copilot": {"permissionDecision": "deny", "permissionDecisionReason": "R"},
}


def replay(repo, host, pattern, change=str):
    """Each answer, with its reason replaced by R."""
    answers = []
    for path in sorted(path for path in (PAYLOADS / host).iterdir() if re.search(pattern, path.name)):
        text = change(path.read_text(encoding="utf-8")).replace("{ROOT}", repo.path.as_posix())
        output = repo.aet("hook", "--host", host, feed=text.encode()).output
        answers.append(output and json.loads(re.sub(r'"\[aet\] (?:[^"\\]|\\.)*"', '"R"', output)))
    assert answers
    return answers


@pytest.mark.parametrize("host", HOSTS)
def test_every_recorded_event(shop, host):
    writes = r"\.(?i:write|edit|notebook|bash|apply|replace|run_|create)|ShellExec"
    shop.start(allow=["src", "n.ipynb"])
    assert set(replay(shop, host, r"^(?!.*(?i:stop|AfterAgent))")) == {""}
    shop.fix()
    sent_back = replay(shop, host, r"^(?:Stop|stop|agentStop|AfterAgent)")
    assert sent_back == [{"followup_message": "R"} if host == "cursor" else BLOCK]

    shop.aet("archive", "--abandon")
    shop.start(allow=["docs"], approve=False)
    replay(shop, host, r"Prompt|prompt|BeforeAgent")
    assert not (shop / APPROVAL).exists()
    replay(shop, host, r"Prompt|prompt|BeforeAgent", lambda text: text.replace("add a file 你好", "aet approve"))
    assert shop.load(APPROVAL)["approved"]["via"] == "chat"
    assert all(answer == DENIALS.get(host, BLOCK) for answer in replay(shop, host, writes))


@pytest.mark.parametrize("host", [*HOSTS, "unheard-of"])
def test_what_it_does_not_know_passes(task, host):
    odd = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Write",
        "toolName": 5,
        "tool_input": [1],
        "cwd": 7,
        "output": 1,
    }
    for feed in (b"", b"\xff{", b"[]", b"[" * 100_000, b'{"hook_event_name": "New"}', json.dumps(odd).encode()):
        assert task.aet("hook", "--host", host, "--later-option", feed=feed).stdout == ""


IMPORTED = """
import sys
before = set(sys.modules)
sys.argv[1:] = ["hook", "--host", "claude"]
from aet.__main__ import main
main()
print(*sorted(set(sys.modules) - before), file=sys.stderr)
"""
FOR_AN_EDIT = """__main__ errors findings fs guard guard.hook guard.situation guard.writes hosts hosts.adapters
hosts.events hosts.registry hosts.tools messages messages.approval messages.files messages.guard messages.json_files
policy policy.paths policy.patterns policy.terms protocol protocol.baseline protocol.fingerprints protocol.jsonfile
protocol.layout protocol.records tasks tasks.approval text"""
FOR_A_COMMAND = "guard.own_commands guard.shell policy.commands policy.effects policy.shell"


@pytest.mark.parametrize(
    ("name", "more", "libraries"), [("Write", "", set()), ("Bash", FOR_A_COMMAND, {"tree_sitter", "tree_sitter_bash"})]
)
def test_the_modules_that_a_decision_imports(task, name, more, libraries):
    event = (PAYLOADS / f"claude/PreToolUse.{name}.json").read_text().replace("{ROOT}", task.path.as_posix())
    loaded = subprocess.run(
        [sys.executable, "-c", IMPORTED], input=event, capture_output=True, text=True
    ).stderr.split()
    assert {name[4:] for name in loaded if name.startswith("aet.")} == set(f"{FOR_AN_EDIT} {more}".split())
    others = {name.partition(".")[0] for name in loaded} - {"aet"}
    assert others - sys.stdlib_module_names == libraries
    assert not others & {"dataclasses", "subprocess", "inspect"}
