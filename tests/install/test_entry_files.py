import os
import subprocess
import sys

import pytest

from tests.support import END, START

BLOCK = f"{START}\nold words\n{END}\n"


@pytest.mark.parametrize(
    "text", ["# Rules\n\nBe kind.\n", "\ufeff# 规则\r\n\r\n保持简单。\r\n", "no final newline", "", "\n\n", "```\nopen"]
)
def test_own_text_is_kept_and_given_back(repo, text):
    repo.write({"AGENTS.md": text})
    repo.aet("init")
    installed = repo.read("AGENTS.md")
    assert text in installed and installed.count(START) == 1
    assert ("\n" not in installed.replace("\r\n", "")) == ("\r\n" in text)
    assert repo.aet("doctor", "--json").findings == []
    repo.aet("init")
    repo.aet("update", "--check")
    repo.aet("uninstall")
    assert repo.read("AGENTS.md") == text
    assert not (repo / "CLAUDE.md").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_mode_is_kept(repo):
    repo.write({"AGENTS.md": "mine\n"})
    (repo / "AGENTS.md").chmod(0o640)
    repo.aet("init")
    assert (repo / "AGENTS.md").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("text", "code", "lines"),
    [
        (f"mine\n{START}\nmore of mine\n", "block-broken", "start @ 2"),
        (f"mine\n{END}\n", "block-broken", "end @ 2"),
        (f"{END}\nmine\n{START}\n", "block-broken", "end @ 1, start @ 3"),
        (f"{START}\n{BLOCK}{END}\n", "block-broken", "start @ 1, start @ 2, end @ 4, end @ 5"),
        (f"{BLOCK}mine\n{BLOCK}", "block-broken", "start @ 1, end @ 3, start @ 5, end @ 7"),
        (f"{START}\n<<<<<<< HEAD\n{END}\n=======\nmine\n>>>>>>> other\n", "merge-conflict", "2 to 6"),
        (f"<<<<<<< HEAD\n{BLOCK}=======\nmine\n>>>>>>> other\n", "merge-conflict", "1 to 7"),
    ],
)
@pytest.mark.parametrize("command", ["init", "update", "uninstall"])
def test_broken_markers_are_refused_with_lines(installed, command, text, code, lines):
    installed.write({"CLAUDE.md": text})
    [finding] = installed.refuses(command).findings
    assert (finding["code"], finding["path"]) == (code, "CLAUDE.md")
    assert lines in finding["message"]


def test_a_first_init_reports_every_problem_and_writes_nothing(repo):
    repo.write({"AGENTS.md": f"{START}\n", "CLAUDE.md": b"caf\xe9"})
    assert repo.refuses("init").problems == [("block-broken", "AGENTS.md"), ("file-not-utf8", "CLAUDE.md")]
    assert not (repo / "ai").exists()


@pytest.mark.parametrize(
    "text",
    [f"```\n{BLOCK}```\n", f"~~~md\n{START}\n~~~\n", f"- a\n\n  ```\n  {END}\n  ```\n", f"Use {START} and `{END}`.\n"],
)
def test_quoted_markers_are_left_alone(repo, text):
    repo.write({"AGENTS.md": text})
    repo.aet("init")
    repo.aet("update", "--lang", "en")
    assert repo.read("AGENTS.md").startswith(f"{text}\n{START}")
    repo.aet("uninstall")
    assert repo.read("AGENTS.md") == text


@pytest.mark.parametrize("command", ["init", "update", "uninstall"])
def test_a_note_inside_the_block_is_backed_up(installed, command):
    installed.edit("AGENTS.md", END, f"Never touch billing!\n{END}")
    assert installed.aet("doctor", "--json").problems == [("block-edited", "AGENTS.md")]
    output = installed.aet(command).output
    [(name, content)] = installed.snapshot("ai/.local/backups").items()
    assert name in output and b"Never touch billing!" in content


@pytest.mark.parametrize("content", ["中文规则".encode("gbk"), "café".encode("cp1252"), "a".encode("utf-16"), b"a\0"])
def test_other_encodings_are_refused(repo, content):
    repo.write({"AGENTS.md": content})
    [finding] = repo.refuses("init", "--lang", "en").findings
    assert finding["path"] == "AGENTS.md" and "UTF-8" in finding["fix"]


@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_a_link_between_entry_files_stays_a_link(repo, link, target):
    repo.write({target: "mine\n"})
    repo.link(link, target)
    repo.aet("init")
    assert (repo / link).is_symlink() and repo.read(target).count(START) == 1
    repo.aet("doctor", "--strict")
    repo.aet("uninstall")
    assert (repo / link).is_symlink() and repo.read(target) == "mine\n"


def test_a_link_out_of_the_project_is_refused(repo, tmp_path):
    (tmp_path / "shared.md").write_text("shared")
    repo.link("AGENTS.md", tmp_path / "shared.md")
    assert repo.refuses("init").problems == [("path-linked", "AGENTS.md")]
    assert (tmp_path / "shared.md").read_text() == "shared"


@pytest.mark.parametrize("text", ["AGENTS.md", "./AGENTS.md\r\n", "@AGENTS.md\n", "# Claude\n\nSee @AGENTS.md.\n"])
def test_a_claude_file_that_points_at_agents_is_left_alone(repo, text):
    repo.write({"AGENTS.md": "mine\n", "CLAUDE.md": text})
    repo.aet("init")
    assert repo.read("CLAUDE.md") == text
    assert repo.aet("doctor", "--json").findings == []


@pytest.mark.parametrize(
    "text", ["Write `@AGENTS.md` to import.\n", "```\n@AGENTS.md\n```\n", "@AGENTS.md.bak\n", "<!-- @AGENTS.md -->"]
)
def test_a_mention_that_imports_nothing_still_gets_the_block(repo, text):
    repo.write({"CLAUDE.md": text})
    repo.aet("init")
    assert START in repo.read("CLAUDE.md")


def test_a_new_claude_file_imports_existing_rules(repo):
    repo.write({"AGENTS.md": "mine\n"})
    repo.aet("init")
    assert repo.read("CLAUDE.md").startswith(f"@AGENTS.md\n\n{START}")


def test_the_block_of_a_long_file_is_where_codex_reads(repo):
    text = "---\ntitle: Rules\n---\n" + "A rule of some length.\n" * 1800
    repo.write({"AGENTS.md": text})
    repo.aet("init")
    assert repo.read("AGENTS.md").startswith(f"---\ntitle: Rules\n---\n{START}")
    repo.aet("uninstall")
    assert repo.read("AGENTS.md") == text


def test_a_block_pushed_down_is_reported_and_moved(installed):
    installed.write({"AGENTS.md": "规则。\n" * 4000 + installed.read("AGENTS.md")})
    assert ("block-too-low", "AGENTS.md") in installed.aet("doctor", "--json").problems
    installed.aet("update")
    assert installed.read("AGENTS.md").startswith(START) and installed.read("AGENTS.md").endswith("规则。\n" * 4000)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_formatter_starts_no_tug_of_war(repo, lang):
    repo.aet("init", "--lang", lang)
    before = repo.snapshot()
    pages = [name for name in before if name.endswith(".md")]
    subprocess.run([sys.executable, "-m", "mdformat", "--wrap", "60", *pages], cwd=repo.path, check=True)
    formatted = repo.snapshot()
    assert formatted["AGENTS.md"] != before["AGENTS.md"]
    assert repo.aet("doctor", "--json").findings == []
    assert repo.aet("next", "--json").json["action"] == "init"
    repo.aet("update")
    assert repo.snapshot() == formatted


def test_rules_added_later_reach_claude_code(installed):
    installed.append("AGENTS.md", "\nUse tabs.\n")
    assert installed.aet("doctor", "--strict", "--json").codes == ["rules-hidden"]
    installed.aet("update")
    assert installed.read("CLAUDE.md").startswith("@AGENTS.md\n")
    installed.aet("uninstall")
    assert not (installed / "CLAUDE.md").exists() and installed.read("AGENTS.md") == "Use tabs.\n"


def test_a_link_into_the_project_files_is_refused(installed):
    (installed / "AGENTS.md").unlink()
    installed.link("AGENTS.md", "ai/project/project.md")
    assert installed.refuses("update").problems == [("path-linked", "AGENTS.md")]
