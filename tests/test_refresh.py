import pytest

from tests.support import PROPOSALS, proposal

IMPORTS = "ai/project/inbox/raw/old-project"


@pytest.mark.parametrize(("option", "code"), [("--help", 0), ("--dry-run", 0), ("--dryrun", 2), ("now", 2)])
def test_asking_or_mistyping_writes_nothing(installed, option, code):
    installed.write({"ai/project/project.md": "Mine"})
    before = installed.snapshot()
    installed.aet("refresh", option, code=code)
    assert installed.snapshot() == before


def test_refreshing_several_times(installed):
    carried = {
        "ai/project/refs/roadmap.md": b"Ship it",
        "ai/project/archive/20260101-old/task.md": b"Done",
        "ai/project/inbox/prd.txt": b"Unread",
        "ai/project/refs/diagram.png": b"\x89PNG",
        f"{PROPOSALS}/20260101-sync.md": proposal("rejected").encode(),
    }
    installed.write(carried | {"ai/project/project.md": "First", "ai/project/refs/api.md": "API"})
    old = installed.snapshot("ai/project")
    backup = installed.aet("refresh", "--json").json["backup"]
    assert {path.replace(backup, "ai/project"): data for path, data in installed.snapshot(backup).items()} == old | {
        "ai/project/.gitignore": b"*\n"
    }

    installed.write({"ai/project/project.md": "Second"})
    installed.aet("improve-context")
    installed.aet("refresh")
    assert carried.items() <= installed.snapshot().items()
    assert installed.aet("next", "--json").json["paths"] == [
        "ai/project/inbox/prd.txt",
        f"{IMPORTS}-2/project.md",
        f"{IMPORTS}/project.md",
        f"{IMPORTS}/refs/api.md",
    ]
    assert [installed.read(f"{IMPORTS}{suffix}/project.md") for suffix in ("", "-2")] == ["First", "Second"]
    assert "backup" not in installed.git("status", "--porcelain")
    installed.aet("doctor", "--strict")


@pytest.mark.parametrize(
    "rule", [{".gitignore": "/ai/project/refs/*key*\n"}, {"ai/project/.gitignore": "/refs/*key*\n!/*.md\n"}]
)
def test_ignored_files_do_not_become_committable(installed, rule):
    installed.write(rule | {"ai/project/refs/[my] keys.md": "hunter2"})
    installed.aet("refresh")
    assert installed.read(f"{IMPORTS}/refs/[my] keys.md") == "hunter2"
    installed.commit()
    assert "hunter2" not in installed.git("show")
    assert "backup" not in installed.git("ls-files")
