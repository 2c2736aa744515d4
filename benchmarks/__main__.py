"""make bench, or make bench ONLY=startup. Exits 1 if a figure is over its limit."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

SUITES = ["startup", "verify", "hook", "history", "runtime"]

missed = 0
for suite in sys.argv[1:] or SUITES:
    with tempfile.TemporaryDirectory() as scratch:
        for check in import_module(f"benchmarks.{suite}").checks(Path(scratch)):
            missed += check.value > check.limit
            verdict = "MISS" if check.value > check.limit else "ok"
            print(f"{verdict:4} {check.name:52} {check.value:6.2f} (limit {check.limit})  {check.detail}", flush=True)
sys.exit(1 if missed else 0)
