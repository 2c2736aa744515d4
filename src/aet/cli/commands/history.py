import os
import sys
from datetime import date
from typing import Any

import click

from aet.cli.framework import command, flag, option, session_of
from aet.cli.session import Session
from aet.cli.tables import show_table
from aet.errors import Refusal
from aet.findings import Finding
from aet.fs import Folder
from aet.history import figures, summary
from aet.history.entries import STATUSES, Entry, read_history
from aet.history.selection import Filters, named
from aet.history.spreadsheet import as_csv
from aet.messages import history as msg
from aet.messages.audit import KINDS
from aet.messages.install import NOT_INSTALLED
from aet.protocol import layout, records

GOAL_WIDTH = 60


def _day(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
    try:
        return value and date.fromisoformat(value.replace("/", "-")).isoformat()
    except ValueError:
        context.fail(msg.BAD_DATE(value=value).say(session_of(context).language()))


@command("history", msg.HELP)
@click.argument("name", metavar="[ID]", required=False)
@option(
    "--status",
    "statuses",
    text=msg.OPTION_STATUS(choices=", ".join(STATUSES)),
    type=click.Choice(STATUSES, False),
    multiple=True,
    metavar="STATUS",
)
@option("--type", "types", text=msg.OPTION_TYPE, multiple=True, metavar="TYPE")
@option("--since", text=msg.OPTION_SINCE, metavar="DATE", callback=_day)
@option("--until", text=msg.OPTION_UNTIL, metavar="DATE", callback=_day)
@option("--path", "paths", text=msg.OPTION_PATH, multiple=True, metavar="PATH")
@flag("--csv", text=msg.OPTION_CSV)
@option("--html", text=msg.OPTION_HTML, metavar="FILE", type=click.Path(dir_okay=False))
def history(session: Session, name: str | None, csv: bool, html: str | None, **given: Any) -> None:
    if csv and session.as_json:
        raise click.UsageError(session.words(msg.CSV_OR_JSON))
    session.chosen_format = "csv" if csv else "text"
    if not layout.is_installed(session.root) and not layout.has_project(session.root):
        raise Refusal(NOT_INSTALLED.error())
    findings: list[Finding] = []
    everything = read_history(session.root, findings)
    given["paths"] = [session.root.resolve(path) if os.path.isabs(path) else path for path in given["paths"]]
    entries = list(filter(Filters(**given).keep, everything))
    if name:
        try:
            entries = [named(entries, name)]
        except Refusal as refusal:  # it may be one of the damaged
            raise Refusal(*refusal.findings, *(each for each in findings if name in str(each.path))) from None
    if html:
        _write_page(session, html, entries, findings)
    if csv:
        sys.stdout.buffer.write(as_csv(entries))
    elif name and not html:
        _show_one(session, entries[0])
    elif entries and not html and not session.is_quiet:
        _show_all(session, entries)
    elif not html:
        session.say(msg.NO_MATCH if everything or findings else msg.EMPTY)
    session.show_findings(findings)
    tiers = {tier: records.dump(totals) for tier, totals in summary.by_tier(entries).items()}
    totals = records.dump(summary.totals(entries)) | {"by_status": summary.by_status(entries), "by_tier": tiers}
    session.conclude(findings, summary=totals, tasks=[entry._asdict() for entry in entries])


def _write_page(session: Session, name: str, entries: list[Entry], findings: list[Finding]) -> None:
    from aet.history import page

    folder = Folder(session.directory)
    path = folder.resolve(name)
    if folder.exists(path) and not (folder.is_file(path) and page.is_replaceable(folder.start_of(path, 300))):
        raise Refusal(msg.NOT_OUR_PAGE.error(name))
    folder.write(path, page.render(session.root, entries, findings, session.lang))
    session.say(msg.WROTE(count=len(entries), path=name), "green")


def _show_all(session: Session, entries: list[Entry]) -> None:
    def shortened(goal: str) -> str:
        return goal if len(goal) <= GOAL_WIDTH or session.verbose else f"{goal[: GOAL_WIDTH - 1]}…"

    rows = [[each.date or "?", each.status, each.type or "?", each.task_id, shortened(each.goal)] for each in entries]
    show_table(session, msg.TASK_COLUMNS, rows)
    session.say()
    tiers = summary.by_tier(entries) | {session.words(msg.ALL): summary.totals(entries)}
    show_table(
        session, msg.TIER_COLUMNS, [figures.tier_row(tier, totals, session.lang) for tier, totals in tiers.items()]
    )
    session.say(msg.HOW_COUNTED)


def _show_one(session: Session, entry: Entry) -> None:
    session.say(f"{entry.task_id}  {entry.status}  {entry.type or '?'}  {entry.date or '?'}", bold=True)
    for line in dict.fromkeys(filter(None, (entry.goal, entry.summary, *map(session.words, figures.facts(entry))))):
        session.say(line, indent=2)
    changes = [
        "  ".join(filter(None, (session.words(KINDS.get(row["change_type"], "")), row["file"], row["reason"])))
        for row in entry.files
    ]
    runs = ["  ".join(filter(None, (row["result"], row["command"], row["notes"]))) for row in entry.commands]
    for title, lines in (
        (msg.CHANGES, changes),
        (msg.EVIDENCE, runs),
        (msg.ISSUES, entry.issues),
        (msg.CONTRACT, [f"{entry.folder}/task.md"]),
    ):
        if lines:
            session.say(title, bold=True)
        for line in lines:
            session.say(line, indent=2)
