import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import AET

ISOLATED = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "env", "-i"]


@pytest.fixture
def turn():
    """Runs one turn of a real host, and gives every request that the model received."""
    folders = [
        Path(os.environ["AGENT_HOSTS"], "node_modules/.bin"),
        Path(AET).parent,
        Path(shutil.which("node")).parent,
    ]
    path = ":".join([*map(str, folders), "/usr/bin:/bin:/usr/sbin"])

    def run(host, repo, prompt, *steps):
        command = [*ISOLATED, f"PATH={path}", sys.executable, "-B", Path(__file__).with_name("turn.py")]
        done = subprocess.run(
            command, input=json.dumps([host, str(repo.path), prompt, steps]), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        code, output, requests = json.loads(done.stdout)
        assert code == 0 and requests, output
        return [json.dumps(request, ensure_ascii=False) for request in requests]

    return run
