"""Installed outside the checkout, as a user would have it."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import new_repo


def run(*arguments, cwd=None):
    done = subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_package_works_in_both_languages(source, tmp_path, origin):
    requirement = f"git+{source.path.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source.path)  # the sdist, then its wheel
        [requirement] = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "pip", "--python", shutil.which("python", path=scripts), "install", "-q", requirement)
    for lang, name, ready in (("en", "aet", "ready"), ("zh", "agent-execution-template", "已就绪")):
        repo = new_repo(tmp_path / lang)
        run(shutil.which(name, path=scripts), "init", "--lang", lang, cwd=repo.path)
        assert ready in run(shutil.which(name, path=scripts), "doctor", "--strict", cwd=repo.path)
        repo.aet("update", "--check")
    run(shutil.which("aet", path=scripts), "history", "--html", "page.html", cwd=repo.path)
    without_extra = subprocess.run([shutil.which("agt", path=scripts), "status"], capture_output=True)
    assert without_extra.returncode == 1 and b".[runtime]" in without_extra.stderr
