"""What a task really did: its diff since it was claimed, and its checks. Nobody's word stands in for these."""

from threading import Event

from aet.evidence import audit as auditing
from aet.findings import errors_in
from aet.install import shared_files
from aet.policy.terms import Terms
from aet.protocol import records
from aet.protocol.baseline import Baseline
from aet.protocol.jsonfile import dump_json
from aet.tasks.managed_changes import ManagedChanges
from agt.store.agent_runs import AgentRun
from agt.store.records import Json, Step
from agt.store.session import Session
from agt.work import checks
from agt.work.sandbox import Sandbox
from agt.work.tools import Refused


def _path(session: Session, step: Step) -> str:
    return f"{session.folder}/baselines/{step['attempt_id']}.json"


def take_baseline(session: Session, step: Step, terms: Terms) -> None:
    if step["exclusive"] and not session.state.exists(_path(session, step)):
        baseline = (
            auditing.repository(session.root, terms)
            .take_baseline()
            ._replace(shared=shared_files.snapshot(session.root))
        )
        session.state.write(_path(session, step), dump_json({"schema_version": 1, **records.dump(baseline)}))


def examine(run: AgentRun, step: Step, terms: Terms, stop: Event) -> Json:
    """`terms` are the task's own."""
    session = run.session
    if (stored := session.state.load(_path(session, step))) is None:
        raise Refused("This attempt has no baseline. Call claim_task for it again, before you change anything.")
    baseline, workflow = records.load(Baseline, stored.data), session.workflow()
    runner = checks.logging_runner(Sandbox(session, stop, writable=True, network=terms.network), run)
    overrule = ManagedChanges(session.root, baseline.shared, terms.allowed_paths)
    audit = auditing.audit(session.root, terms, baseline, runner, leftovers=workflow["leftovers"], overrule=overrule)
    files = [change.path for change in auditing.work_in(audit.changes)]
    # An earlier attempt may have made the change.
    is_empty = not files and step["role"] in ("implementation", "repair") and len(step["task"]["authors"]) == 1
    passed = not errors_in(audit.findings) and not is_empty
    report = checks.report_of("passed" if passed else "failed", audit.findings, audit, "en")
    diff = (
        session.add_artifact(run.role, f"{step['id']}-diff.patch", checks.diff_of(session.root, baseline.commit, audit))
        if files
        else ""
    )
    with session.editing() as stored_workflow:
        stored_workflow["leftovers"] = audit.leftovers
    return {
        "passed": passed,
        "files_changed": files,
        "commands": [{"command": each.command, "exit_code": each.exit_code} for each in audit.runs],
        "diff": diff,
        "report": report + "\nThis kind of task must change a file, and none changed." * is_empty,
    }
