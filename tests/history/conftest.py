import shutil

import pytest

from tests.support import FIXTURES, Repo

NASTY = "=HYPERLINK(1);+2 </script><img src=x onerror=alert(1)> 价格 \x1b[2J"


@pytest.fixture(scope="session")
def pristine_past(pristine_shop, tmp_path_factory):
    repo = Repo(shutil.copytree(pristine_shop.path, tmp_path_factory.mktemp("pristine") / "past"))
    shutil.copytree(FIXTURES / "v0.8", repo / "ai/project/archive/20250301-by-hand")
    repo.start("--type", "bugfix", goal=NASTY)
    repo.fix()
    notes = b'{"model_tier": "cheap", "input_tokens_estimated": 1200, "human_fix_required": true, "escalated": false}'
    repo.finish("--input", "-", feed=notes)
    repo.start("--type", "docs", allow=["docs"], goal="Explain prices")
    repo.write({"docs/guide.md": "Prices"})
    repo.finish()
    repo.start(goal="Give up")
    repo.aet("archive", "--abandon")
    repo.start(goal="Still going")
    return repo


@pytest.fixture
def past(pristine_past, tmp_path):
    """A task done by hand, two measured ones, an abandoned one and an open one."""
    return Repo(shutil.copytree(pristine_past.path, tmp_path / "past"))
