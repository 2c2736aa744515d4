"""The summary as words, for the terminal and the page alike."""

from aet.history.entries import Entry
from aet.history.summary import Tally, Totals
from aet.messages import history as msg
from aet.text import Text


def rate(totals: Totals) -> str:
    return "?" if totals.success_rate is None else f"{totals.success_rate:.0%} ({totals.succeeded}/{totals.ended})"


def share(tally: Tally) -> str:
    return "?" if tally.total is None else f"{tally.total}/{tally.known}"


def per_task(tally: Tally) -> str:
    return "?" if tally.total is None else f"{round(tally.total / tally.known):,}"


def number(value: float | None) -> str:
    return "?" if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


def tier_row(tier: str, totals: Totals, lang: str) -> list[str]:
    """In the order of `TIER_COLUMNS`."""
    return [
        msg.UNKNOWN.say(lang) if tier == "unknown" else tier,
        str(totals.tasks),
        rate(totals),
        share(totals.human_fixes),
        share(totals.escalations),
        number(totals.median_minutes),
        per_task(totals.input_tokens),
        per_task(totals.output_tokens),
    ]


def facts(entry: Entry) -> list[Text]:
    said = [msg.APPROVED(by=entry.approved_by, via=entry.approved_via) if entry.approved_by else msg.NOT_APPROVED]
    if entry.summary is not None:
        said.append(msg.MEASURED if entry.measured else msg.SELF_REPORTED)
    tokens = f"{number(entry.input_tokens)} / {number(entry.output_tokens)}"
    return [*said, msg.COST_OF_ONE(tier=entry.model_tier or "?", minutes=number(entry.duration_minutes), tokens=tokens)]
