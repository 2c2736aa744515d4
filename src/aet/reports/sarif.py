"""SARIF 2.1.0, for code scanning."""

import os
from typing import Any
from urllib.parse import quote

from aet import __version__
from aet.findings import NOTICE, Finding
from aet.install.manifest import TOOL


def log_of(findings: list[Finding], default_path: str, lang: str) -> dict[str, Any]:
    """GitHub takes no result without a location, so one that has none is put on `default_path`."""
    rules = [{"id": code} for code in sorted({finding.code for finding in findings})]
    results = [
        {
            "ruleId": finding.code,
            "level": "note" if finding.severity == NOTICE else finding.severity,
            "message": {"text": f"{finding.message.say(lang)} {finding.fix.say(lang)}".replace("](", "] (")},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(os.fsencode(finding.path or default_path))},
                        "region": {"startLine": finding.line or 1},
                    }
                }
            ],
        }
        for finding in findings
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": {"name": TOOL, "version": __version__, "rules": rules}}, "results": results}],
    }
