"""Sessions whose surroundings changed: moved, copied, damaged or abandoned."""

import shutil

import pytest

from tests.runtime.support import DRAFT, FIX, Project
from tests.support import TASK

GATED = ("run", "A request", "--profile", "full", "--human-gates", "--session-id")


def listed(project):
    return {row["session_id"]: row["status"] for row in project.agt("status", "--json").json["sessions"]}


def test_a_deleted_index_is_built_again(project):
    project.agt(*GATED, "away", "--task-worktree")
    project.agt(*GATED, "here")
    project.write({".agt/session-index.json": "{"})
    assert project.agt("status", "--json").codes == ["json-invalid"]
    (project / ".agt/session-index.json").unlink()
    project.agt("run", "Another", "--session-id", "new")
    assert listed(project) == {"new": "done", "here": "waiting_human", "away": "waiting_human"}


@pytest.mark.parametrize("damage", ["{", {"steps": []}])
def test_a_damaged_workflow_is_named(project, damage):
    project.agt(*GATED, "one")
    project.write({".agt/sessions/one/workflow.json": damage})
    for arguments, code in ((["status"], 0), (["run", "--continue", "one"], 1)):
        said = project.agt(*arguments, code=code).output
        assert "workflow.json" in said and "by hand" in said


def test_a_copy_leaves_the_original_alone_and_a_move_is_mended(project, tmp_path_factory):
    project.agt(*GATED, "one", "--task-worktree")
    copy = Project(shutil.copytree(project.path, tmp_path_factory.mktemp("copy") / "shop", symlinks=True))
    copy.agt("decision", "one", "--decision", "go")
    assert copy.agt("run", "--continue", "--json", code=1).codes == ["session-not-resumable"]
    assert listed(project) == {"one": "waiting_human"}
    moved = Project(shutil.move(project.path, tmp_path_factory.mktemp("moved") / "shop"))
    moved.agt("decision", "one", "--decision", "go")
    [finding] = moved.agt("run", "--continue", "--json", code=1).findings
    moved.git("worktree", "repair", finding["path"])
    assert moved.agt("run", "--continue", "--json").json["workflow"]["gate"] == "technical_design"


def test_continue_passes_over_sessions_that_cannot_go_on(project):
    project.agt(*GATED, "waiting")
    project.agt(*GATED, "rejected")
    project.agt("decision", "rejected", "--decision", "no-go")
    project.agt(*GATED, "gone", "--task-worktree")
    shutil.rmtree(project / ".worktrees")
    assert project.agt("run", "--continue", "--json").json["session_id"] == "waiting"


def test_a_session_that_lost_its_task_is_ended(project, model):
    project.start()
    model.script = {"planner": [400]}
    project.agt("run", "--session-id", "one", code=1)
    project.aet("archive", "--abandon")
    assert "archived or replaced" in project.agt("run", "--continue", code=1).output
    assert project.agt("decision", "one", "--decision", "no-go", "--json").json["outcome"] == "rejected"
    assert project.agt("decision", "one", "--decision", "no-go", "--json", code=1).codes == ["no-gate"]


def test_rework_keeps_a_persons_edits_to_the_draft(project, model):
    model.script = {"planner": ["I would fix it.", DRAFT, "My first plan.", DRAFT, "My second plan."]}
    project.agt("run", "Fix the price", "--session-id", "one")
    assert "--decision no-go" in project.agt("run", "Something else", code=1).output
    project.edit(TASK, '["src"]', '["src", "by-hand"]')
    project.agt("decision", "one", "--decision", "rework", "--reason", "Smaller")
    project.agt("run", "--continue")
    assert "by-hand" in project.read(".agt/sessions/one/artifacts/contract-before-rework.md")
    assert "by-hand" in model.told("planner") and "My first plan." in model.told("planner")


def test_a_writer_that_is_sent_back_sees_its_last_answer(project, model):
    project.start()
    looking = [("list_files", {}), ("read_file", {"path": "src"})]
    model.script = {"writer": ["I tried the cache.", *looking, FIX, "Fixed."]}
    project.agt("run")
    told = model.told("writer")
    assert "I tried the cache." in told and "src is a folder" in told
    assert "\nsrc/price.py" in told and "\nai/template/prompt.md" not in told


def test_settings_with_no_effect_are_named(project):
    project.configure(max_repair=1)
    assert project.agt("run", "A request", "--human-gates", "--json").codes.count("setting-ignored") == 2
    assert "--from is missing" in project.agt("migrate", code=2).output
