"""Totals. A figure counts only the tasks that recorded it, and says how many did."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from aet.history.entries import ENDED, STATUSES, Entry
from aet.protocol.contract import MODEL_TIERS
from aet.protocol.results import SUCCESS

MOST_PERIODS = 24


class Tally(NamedTuple):
    total: int | None
    known: int


class Totals(NamedTuple):
    tasks: int
    ended: int
    succeeded: int
    success_rate: float | None
    human_fixes: Tally
    escalations: Tally
    median_minutes: float | None
    input_tokens: Tally
    output_tokens: Tally


def _tally(values: Iterable[int | None]) -> Tally:
    known = [value for value in values if value is not None]
    return Tally(sum(known) if known else None, len(known))


def totals(entries: list[Entry]) -> Totals:
    ended = [entry.status for entry in entries if entry.status in ENDED]
    minutes = [entry.duration_minutes for entry in entries if entry.duration_minutes is not None]
    return Totals(
        tasks=len(entries),
        ended=len(ended),
        succeeded=ended.count(SUCCESS),
        success_rate=round(ended.count(SUCCESS) / len(ended), 4) if ended else None,
        human_fixes=_tally(entry.human_fix_required for entry in entries),
        escalations=_tally(entry.escalated for entry in entries),
        median_minutes=round(median(minutes), 2) if minutes else None,
        input_tokens=_tally(entry.input_tokens for entry in entries),
        output_tokens=_tally(entry.output_tokens for entry in entries),
    )


def by_tier(entries: list[Entry]) -> dict[str, Totals]:
    groups = {tier or "unknown": [each for each in entries if each.model_tier == tier] for tier in (*MODEL_TIERS, None)}
    return {tier: totals(group) for tier, group in groups.items() if group}


def by_status(entries: list[Entry]) -> dict[str, int]:
    counts = Counter(entry.status for entry in entries)
    return {status: counts[status] for status in STATUSES if counts[status]}


def most_changed(entries: list[Entry], most: int = 10) -> list[tuple[str, int]]:
    return Counter(path for entry in entries for path in dict.fromkeys(row["file"] for row in entry.files)).most_common(
        most
    )


def over_time(entries: list[Entry]) -> dict[str, dict[str, int]]:
    """By day, week, month or year: the finest that fits. A period with no task is kept, so that gaps show."""
    days = {entry.date: day for entry in entries if (day := _day(entry.date))}
    if not days:
        return {}
    first, last = min(days.values()), max(days.values())
    span = (last - first).days
    pattern = next(
        (each for length, each in ((1, "%Y-%m-%d"), (7, "%G-W%V"), (31, "%Y-%m")) if span < length * MOST_PERIODS), "%Y"
    )
    groups: dict[str, list[Entry]] = {(first + timedelta(offset)).strftime(pattern): [] for offset in range(span + 1)}
    for entry in entries:
        if entry.date in days:
            groups[days[entry.date].strftime(pattern)].append(entry)
    return {period: by_status(group) for period, group in groups.items()}


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text or "") if "2000" < (text or "") < "2100" else None
    except ValueError:
        return None
