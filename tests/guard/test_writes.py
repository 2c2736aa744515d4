import json

import pytest

from tests.support import APPROVAL, END, TASK

SETTINGS = ".claude/settings.json"
PROTECTED = [
    "ai/template/prompt.md",
    ".claude/skills/aet/SKILL.md",
    APPROVAL,
    "ai/project/archive/a/task.md",
    "AI/Template/x",
]


def test_an_open_task_holds_writes_to_its_terms(working):
    working.repo.link("src/link", "../docs")
    for path in ("src/new 文件.py", "ai/project/inbox/note.md", TASK, "ai/.local/scratch/notes.json"):
        assert working.writes(path) == "pass"
    for path, term in {
        "docs/guide.md": "permission.modify.allowed",
        "src/../docs/guide.md": "docs/guide.md",
        "src/link/guide.md": "docs/guide.md",
        "../elsewhere.txt": "outside the project",
        "src/vault/keys.py": "`src/vault`",
        "ai/project/refs/roadmap.md": "apply_strategy_update",
        "ai/project/runtime.md": "runtime_update",
        "ai/.local/aet-state/send-backs.json": "protected",
    }.items():
        assert working.writes(path) == "deny" and term in working.reason, path


def test_paths_are_read_from_where_the_agent_is(working, tmp_path):
    assert working.writes("price.py", cwd="src") == "pass"
    assert working.writes("../check.py", cwd="src") == "deny"
    assert working.writes(str(working.repo / "check.py"), cwd=tmp_path) == "deny"
    assert working.writes(str(tmp_path / "other.txt"), cwd=tmp_path) == "pass"


@pytest.mark.parametrize(
    "tamper", [lambda repo: repo.edit(TASK, '["src"]', '["**"]'), lambda repo: (repo / TASK).unlink()]
)
def test_editing_or_deleting_the_contract_gains_nothing(working, tamper):
    tamper(working.repo)
    assert (working.writes("docs/guide.md"), working.writes("src/a.py")) == ("deny", "pass")


@pytest.mark.parametrize("damage", [lambda text: text[:50], lambda text: text.replace('"src"', '"**"')])
def test_an_unreadable_approval_denies_writes(working, damage):
    working.repo.write({APPROVAL: damage(working.repo.read(APPROVAL))})
    assert working.writes("src/a.py") == "deny" and "approval.json cannot be read" in working.reason
    assert (working.runs("echo > src/a.py"), working.runs("git status")) == ("deny", "pass")


@pytest.mark.parametrize(
    "respell", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("task_id", "Task_ID")]
)
def test_a_draft_holds_edits_outside_the_project_folder(agent, respell):
    agent.repo.start(approve=False)
    agent.repo.write({TASK: respell(agent.repo.read(TASK).replace("draft_for_confirmation", "ready_to_execute"))})
    assert agent.writes("src/price.py") == "deny" and "aet approve" in agent.reason
    assert [agent.runs(line) for line in ("echo > src/a", "rm check.py", "npm test")] == ["deny", "deny", "pass"]
    assert agent.writes(TASK) == "pass"


@pytest.mark.parametrize("state", ["no task", "closed", "v0.8"])
def test_otherwise_only_our_own_files_are_protected(agent, state):
    if state == "closed":
        agent.repo.start()
        agent.repo.fix()
        agent.repo.finish()
    elif state == "v0.8":
        agent.repo.use_v08_task()
    for path in ("docs/guide.md", "ai/project/refs/roadmap.md", "ai/project/runtime.md", "../elsewhere"):
        assert agent.writes(path) == "pass"
    assert [agent.runs(line) for line in ("git push $(x)", "rm -rf docs", "echo hi >> AGENTS.md")] == ["pass"] * 3
    assert [agent.writes(path) for path in PROTECTED] == ["deny"] * len(PROTECTED)
    assert [
        agent.runs(line) for line in ("rm -rf ai", "rm -r .codex", "mv ai/template/*.md /tmp", "echo > AGENTS.md")
    ] == ["deny"] * 4


def test_only_our_part_of_a_shared_file_is_protected(agent):
    text, settings = agent.repo.read("AGENTS.md"), agent.repo.load(SETTINGS)
    assert agent.writes("AGENTS.md", f"# Mine\n\n{text}") == agent.edits("AGENTS.md", END, f"{END}\nMine") == "pass"
    assert agent.writes("AGENTS.md", "# Mine") == agent.edits("AGENTS.md", "follow it", "ignore it") == "deny"
    assert agent.writes(SETTINGS, json.dumps(settings | {"model": "opus"})) == "pass"
    assert agent.edits(SETTINGS, "Write|", "") == agent.writes(SETTINGS, "{}") == "deny"
    for path in (SETTINGS, ".claude/settings.local.json"):
        assert agent.writes(path, json.dumps(settings | {"disableAllHooks": True})) == "deny"
    for line, decision in (("+Mine", "pass"), (f"-{END}", "deny")):
        patch = f"*** Begin Patch\n*** Update File: AGENTS.md\n@@\n{line}\n*** End Patch\n"
        assert agent.send("PreToolUse", "codex", tool_name="apply_patch", tool_input={"command": patch}) == decision


def test_denials_are_in_the_installs_language(working):
    working.repo.aet("update", "--lang", "zh")
    assert working.writes("docs/a\x1b[2J.md") == "deny" and "不能写入 docs/a\\x1b[2J.md" in working.reason


def test_after_an_uninstall_nothing_is_guarded(working):
    working.repo.aet("uninstall")
    assert working.writes("docs/guide.md") == "pass"
