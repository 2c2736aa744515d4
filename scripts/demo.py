"""The main job, in a scratch repository. Everything shown is real output."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def show(command: str, expect: int = 0) -> None:
    print(f"$ {command}", flush=True)
    program, *arguments = shlex.split(command)
    if subprocess.run([shutil.which(program), *arguments]).returncode != expect:
        sys.exit(f"the demo expected exit code {expect}")


def story() -> None:
    subprocess.run(["git", "init", "-q"], check=True)
    Path("AGENTS.md").write_text("Use tabs.\n")
    show("aet init --lang en")
    show("aet doctor")
    show("aet next")
    show("aet update")


with tempfile.TemporaryDirectory(prefix="aet-demo-") as scratch:
    os.chdir(scratch)
    try:
        story()
    finally:
        os.chdir(Path.home())
