"""Draws docs/history.png: the history page of a made-up archive. Needs Chromium."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

CHECKOUT = Path(__file__).parents[1]
GOALS = {
    "Round prices to whole cents": ("bugfix", "shop/price.py", "tests/test_price.py"),
    "Add discount codes": ("feature", "shop/price.py", "shop/cart.py", "tests/test_cart.py"),
    "Explain refunds": ("docs", "docs/refunds.md"),
    "Split the checkout module": ("refactor", "shop/checkout.py", "shop/cart.py"),
    "Retry failed receipts": ("bugfix", "shop/mail.py", "tests/test_mail.py"),
}


def make_up_archive(root: Path) -> None:
    dice = random.Random(4)
    for number in range(48):
        goal, (kind, *files) = dice.choice(list(GOALS.items()))
        status = dice.choices(["success", "partial", "failed", "blocked"], [16, 2, 2, 1])[0]
        tier, size = dice.choices([("cheap", 1), ("standard", 3), ("strong", 6)], [6, 3, 1])[0]
        task_id = f"{date(2026, 1, 5) + timedelta(dice.randrange(84)):%Y%m%d}-{number}"
        changes = [{"file": file, "change_type": "modified"} for file in files]
        result = {"task_id": task_id, "status": status, "task_summary": goal, "files_changed": changes}
        metrics = {
            "task_id": task_id,
            "task_type": kind,
            "model_tier": tier,
            "escalated": size > 1 and dice.random() < 0.4,
        }
        metrics |= {"human_fix_required": dice.random() < 0.1, "duration_minutes": size * dice.randrange(2, 9)}
        metrics |= {
            "input_tokens_estimated": size * dice.randrange(8000, 20000),
            "output_tokens_estimated": size * dice.randrange(900, 2500),
        }
        (folder := root / "ai/project/archive" / task_id).mkdir()
        for name, data in (("result", result), ("metrics", metrics)):
            (folder / f"{name}.json").write_text(json.dumps(data))


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    root, aet = Path(scratch, "example-shop"), Path(sys.executable).with_name("aet")
    subprocess.run([aet, "init", root, "--lang", "en"], check=True, stdout=subprocess.DEVNULL)
    make_up_archive(root)
    subprocess.run([aet, "history", "--html", "page.html"], cwd=root, check=True)
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
        viewport={"width": 1100, "height": 1000}
    )
    page.goto((root / "page.html").as_uri())
    page.screenshot(path=CHECKOUT / "docs/history.png")
