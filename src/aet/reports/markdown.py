"""One screen for a reviewer."""

from collections.abc import Sequence

from aet import markup
from aet.findings import ERROR, NOTICE, WARNING, Finding
from aet.messages import review as words
from aet.messages.audit import KINDS
from aet.messages.cli import SEVERITIES
from aet.reports.review import Review, ReviewedTask
from aet.tasks.record import describe_run
from aet.text import Text

MOST_IN_VIEW, MOST_ROWS, TAIL_LINES = 25, 500, 20


def render(command: str, ok: bool, findings: list[Finding], review: Review | None, lang: str) -> str:
    parts = [f"## {(words.PASSED if ok else words.FAILED)(command=command).say(lang)}"]
    parts += [_task(each, lang) for each in review.tasks] if review else []
    ordered = sorted(findings, key=lambda finding: (ERROR, WARNING, NOTICE).index(finding.severity))
    parts.append(_listed([_finding(finding, lang) for finding in ordered], lang))
    if review:
        parts += [_files(review, lang), *_commands(review, lang)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _task(reviewed: ReviewedTask, lang: str) -> str:
    approval, terms = reviewed.task.approval, reviewed.task.terms
    lines = [
        words.TASK(task=markup.code(terms.task_id if terms else reviewed.folder), status=markup.text(reviewed.status))
    ]
    if approval:
        for said, signature in ((words.APPROVED, approval.approved), (words.ACCEPTED, approval.accepted)):
            if signature:
                lines.append(
                    said(by=markup.text(signature.by), via=markup.code(signature.via), at=markup.text(signature.at))
                )
        waiting = [] if approval.accepted else approval.terms.manual_checks
        lines += [words.TO_CHECK(check=markup.prose(check)) for check in waiting]
    else:
        lines.append(words.NOT_APPROVED)
    goal = markup.prose(terms.goal[:300]) if terms else "?"
    return f"### {goal}\n\n" + "\n".join(f"- {line.say(lang)}" for line in lines)


def _finding(finding: Finding, lang: str) -> str:
    place = f"{markup.code(finding.path + (f':{finding.line}' if finding.line else ''))} " if finding.path else ""
    said = markup.prose(f"{finding.message.say(lang)} {finding.fix.say(lang)}")
    return f"- **{SEVERITIES[finding.severity].say(lang)}** {place}{said}"


def _listed(lines: list[str], lang: str, head: Sequence[str] = ()) -> str:
    shown = "\n".join([*head, *lines[:MOST_IN_VIEW]]) if lines else ""
    if not (rest := lines[MOST_IN_VIEW:]):
        return shown
    folded = "\n".join([*head, *rest[:MOST_ROWS]])
    cut = f"\n\n{words.LEFT_OUT(count=len(rest) - MOST_ROWS).say(lang)}" if len(rest) > MOST_ROWS else ""
    return (
        f"{shown}\n\n<details><summary>{words.MORE(count=len(rest)).say(lang)}</summary>\n\n{folded}{cut}\n\n</details>"
    )


def _table(head: Sequence[Text], rows: list[list[str]], lang: str) -> str:
    lines = [f"| {' | '.join(row)} |" for row in ([cell.say(lang) for cell in head], ["---"] * len(head), *rows)]
    return _listed(lines[2:], lang, lines[:2])


def _files(review: Review, lang: str) -> str:
    rows = []
    for file in sorted(review.files, key=lambda file: file.permitted):
        term = markup.code(file.term or "", in_table=True) if file.permitted else f"**{words.NOTHING.say(lang)}**"
        owner = f" · {markup.code(file.task_id or '', in_table=True)}" if file.permitted and review.tasks[1:] else ""
        rows.append([markup.code(file.path, in_table=True), KINDS[file.change_type].say(lang), term + owner])
    upkeep = words.UPKEEP(count=len(review.upkeep)).say(lang) if review.upkeep else ""
    return "\n\n".join(filter(None, [_table(words.FILE_COLUMNS, rows, lang), upkeep]))


def _commands(review: Review, lang: str) -> list[str]:
    rows = [
        [
            markup.code(run.command, in_table=True),
            f"{(words.OK if run.passed else words.NOT_OK).say(lang)} · {describe_run(run, lang)}",
        ]
        for run in review.runs
    ]
    tails = ("\n".join(run.output_tail.split("\n")[-TAIL_LINES:]) for run in review.runs if not run.passed)
    return [_table(words.COMMAND_COLUMNS, rows, lang), *map(markup.fenced, filter(None, tails))]
