"""The npm tool as a black box. `make test-npm` installs it and runs these."""

import shutil
import subprocess

import pytest

from tests.support import CHECKOUT

pytestmark = [pytest.mark.npm, pytest.mark.parametrize("lang", ["zh", "en"])]


def npm_tool(repo, *arguments):
    tool = shutil.which("agent-execution-template", path=CHECKOUT / ".cache/npm-tool/node_modules/.bin")
    done = subprocess.run([tool, *arguments], cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_its_install_upgrades_in_place(repo, lang):
    repo.write({"AGENTS.md": "My rules\n"})
    npm_tool(repo, "init", "--lang", lang)
    project = repo.snapshot("ai/project")
    assert repo.aet("doctor", "--json").codes == ["rules-hidden", "runtime-not-yours", "update-available"]
    assert repo.aet("update", "--json").json["backups"] == []
    assert repo.snapshot("ai/project") == project
    assert repo.read("ai/template/LANG") == f"{lang}\n"
    assert repo.aet("doctor", "--json").codes == ["runtime-not-yours"]
    assert repo.aet("next", "--json").json["action"] == "init"
    repo.aet("uninstall")
    assert repo.snapshot() == project | {"AGENTS.md": b"My rules\n"}


def test_refresh_imports_none_of_its_starters(repo, lang):
    npm_tool(repo, "init", "--lang", lang)
    assert repo.aet("refresh", "--json").json["imports"] is None


def test_its_doctor_accepts_our_install(repo, lang):
    repo.aet("init", "--lang", lang)
    npm_tool(repo, "doctor")
