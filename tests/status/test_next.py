import pytest

from tests.support import PROPOSALS, RESULT, TASK, proposal

IDEA = "ai/project/inbox/ideas/sync.md"
PROPOSAL = f"{PROPOSALS}/20260101-sync.md"


@pytest.fixture
def described(installed):
    installed.write({"ai/project/project.md": "# Project\n\nA shop.\n"})
    return installed


def action(repo):
    before = repo.snapshot()
    report = repo.aet("next", "--json").json
    assert report["reason"] and repo.snapshot() == before
    return report["action"]


def test_from_nothing_to_nothing_waiting(repo):
    assert action(repo) == "install"
    repo.aet("init")
    assert action(repo) == "init"
    repo.append("ai/project/project.md", "一家商店。\n")
    assert action(repo) == "none"


@pytest.mark.parametrize("damage", [{TASK: "---\n[\n---\n"}, {RESULT: "{"}, {RESULT: "{}"}, {PROPOSAL: "Words"}])
def test_damage_comes_first(described, damage):
    described.write(damage | {IDEA: "Sync"})
    assert action(described) == "repair"


def test_a_second_task_is_still_to_run(described):
    described.use_v08_task()
    assert action(described) == "none"
    described.edit(TASK, "20260515-fix-login", "20260516-next")
    assert action(described) == "continue"


@pytest.mark.parametrize("status", ["partial", "failed", "blocked"])
def test_an_unfinished_run_continues(described, status):
    described.use_v08_task()
    described.patch(RESULT, status=status)
    assert action(described) == "continue"


@pytest.mark.parametrize(
    ("status", "expected"),
    [("proposed", "review-proposal"), ("Accepted", "apply-strategy"), ("applied", "none"), ("rejected", "none")],
)
@pytest.mark.parametrize("spelling", [IDEA, "sync.md", ".\\inbox\\ideas\\sync.md"])
def test_an_idea_follows_its_proposal(described, status, expected, spelling):
    described.write({IDEA: "Sync", PROPOSAL: proposal(status, spelling)})
    assert action(described) == expected


def test_a_new_idea_under_a_retired_name_is_pending(described):
    described.write({"ai/project/inbox/processed/ideas/sync.md": "Old", PROPOSAL: proposal("applied", IDEA)})
    described.write({IDEA: "New"})
    assert action(described) == "strategy"


def test_clutter_is_ignored(described):
    names = [".DS_Store", "Thumbs.db", "Desktop.ini", ".notes.md.swp", "notes.md~", "~$plan.docx", ".~lock.a.odt#"]
    folders = ["ai/project/inbox", "ai/project/inbox/ideas", PROPOSALS]
    described.write({f"{folder}/{name}": b"\xff" for folder in folders for name in names})
    described.write({f"{PROPOSALS}/README.md": "About proposals", "ai/project/inbox/processed/old.md": "Done"})
    assert action(described) == "none"
    assert described.aet("doctor", "--json").findings == []


@pytest.mark.parametrize("name", ["notes.txt", "customers/2026/call.md", "raw/访谈.docx"])
def test_material_of_any_type_and_depth_is_pending(described, name):
    described.write({f"ai/project/inbox/{name}": "Notes"})
    assert action(described) == "reconcile"
    assert described.aet("reconcile", "--json").json["pending"] == [f"ai/project/inbox/{name}"]


def test_a_runtime_update_shows_until_it_is_applied(described):
    described.use_v08_task()
    described.patch(RESULT, runtime_update={"required": True, "changes": ["Tokens last an hour."], "reason": "New"})
    assert "Tokens last an hour." in described.aet("next").output
    described.append("ai/project/runtime.md", "- Tokens last\n  an hour.\n")
    assert described.aet("next", "--json").json["runtime_update"] == []
