"""The fixed catalog. A team gets a frozen copy, so a later release does not change it."""

from agt.store.records import Json

_REVIEWER = {"name": "reviewer", "role": "Reads the diff for faults and missing tests, and asks only for what matters."}

TEMPLATES: dict[str, Json] = {
    "fix": {
        "description": "Diagnose a bug, fix it, review the fix. Tasks: diagnose, fix, review.",
        "protocol": "Find the cause before changing anything. Keep the fix small, with a test that failed before it.",
        "members": [{"name": "fixer", "role": "Finds causes and fixes them."}, _REVIEWER],
        "tasks": [
            {"id": "diagnose", "subject": "Find the cause", "kind": "requirements", "assignee": "fixer"},
            {
                "id": "fix",
                "subject": "Fix it",
                "kind": "implementation",
                "assignee": "fixer",
                "dependencies": ["diagnose"],
            },
            {
                "id": "review",
                "subject": "Review the fix",
                "kind": "review",
                "assignee": "reviewer",
                "reviewedTaskId": "fix",
            },
        ],
    },
    "feature": {
        "description": "Study needs and code in parallel, build, review. Tasks: needs, survey, build, review.",
        "protocol": "Build what the acceptance criteria ask and no more, with tests, in the project's own style.",
        "members": [
            {"name": "analyst", "role": "Turns wishes into criteria."},
            {"name": "builder", "role": "Writes code and tests."},
            _REVIEWER,
        ],
        "tasks": [
            {"id": "needs", "subject": "Write acceptance criteria", "kind": "requirements", "assignee": "analyst"},
            {"id": "survey", "subject": "Survey the code", "kind": "requirements", "assignee": "builder"},
            {
                "id": "build",
                "subject": "Build it",
                "kind": "implementation",
                "assignee": "builder",
                "dependencies": ["needs", "survey"],
            },
            {
                "id": "review",
                "subject": "Review it",
                "kind": "review",
                "assignee": "reviewer",
                "reviewedTaskId": "build",
            },
        ],
    },
    "audit": {
        "description": "Read-only: correctness, security and tests in parallel, then one report.",
        "protocol": "Give each finding a file, a line and a consequence. Say what you did not look at.",
        "members": [{"name": name, "role": f"Audits {name}."} for name in ("correctness", "security", "tests")],
        "tasks": [
            *(
                {"id": name, "subject": f"Audit {name}", "kind": "requirements", "assignee": name}
                for name in ("correctness", "security", "tests")
            ),
            {
                "id": "report",
                "subject": "Rank the findings",
                "kind": "requirements",
                "dependencies": ["correctness", "security", "tests"],
            },
        ],
    },
}
