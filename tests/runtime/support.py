import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support import CHECK, Repo, Run

AGT = shutil.which("agt", path=Path(sys.executable).parent)
FIX = ("edit_file", {"path": "src/price.py", "old": "broken", "new": "fixed"})
DRAFT = (
    "propose_contract",
    {"goal": "Fix the price", "allowed_paths": ["src"], "verification_commands": [CHECK], "risk": "low"},
)


class Project(Repo):
    env = {}  # noqa: RUF012

    def agt(self, *arguments, code=0, cwd="."):
        done = subprocess.run(
            [AGT, *arguments], cwd=self / cwd, env=os.environ | self.env, input=b"", capture_output=True, timeout=120
        )
        run = Run(done)
        assert code is None or run.code == code, run.output
        return run

    def in_background(self, *arguments):
        return subprocess.Popen(
            [AGT, *arguments],
            cwd=self.path,
            env=os.environ | self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def inspect(self, *name):
        return self.agt("inspect", *name).json

    def configure(self, **values):
        self.write({".agt/config.json": values, ".agt/.gitignore": "*\n"})


def statuses(report):
    return [step["status"] for step in report["workflow"]["steps"]]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value
