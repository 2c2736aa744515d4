"""May this path change? Paths are relative to the install's root, and already resolved."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from aet.hosts.registry import OWNED_FILES
from aet.policy import patterns
from aet.policy.terms import Terms
from aet.protocol import layout

OUTPUT, ALLOWED = "output", "allowed"
DENIED, OUTSIDE, PROTECTED, DIRECTION, RUNTIME = "denied", "outside", "protected", "direction", "runtime"

_OUTPUTS = (layout.TASK, *layout.RESULT_FILES, layout.INBOX, layout.ALL_PROPOSALS)
PROTECTED_PLACES = tuple(
    path.casefold() for path in (layout.TEMPLATE, layout.ARCHIVE, layout.APPROVAL, layout.LOCAL, *OWNED_FILES)
)


class Ruling(NamedTuple):
    kind: str
    term: str = ""
    """The contract's entry that decided it, if one did."""

    @property
    def permits(self) -> bool:
        return self.kind in (OUTPUT, ALLOWED)


def is_output(path: str) -> bool:
    """What an agent may always write."""
    return path.startswith(layout.PROJECT) and any(patterns.is_within(path, place) for place in _OUTPUTS)


def is_protected(path: str) -> bool:
    """What no contract can grant."""
    folded = path.casefold()
    return folded.startswith(PROTECTED_PLACES) and any(patterns.is_within(folded, place) for place in PROTECTED_PLACES)


def is_governed(path: str) -> bool:
    """What needs more than a pattern in `allowed`."""
    return is_protected(path) or path.casefold() in (layout.RUNTIME, *layout.DIRECTION_FILES)


def through_links(terms: Terms, resolve: Callable[[str], str], new_links: Container[str] = ()) -> Terms:
    """Git names a file by its real place, so an entry that leads through a link holds for that place too."""

    def with_real_places(entries: list[str], ignoring: Container[str]) -> list[str]:
        found = list(entries)
        for entry in entries:
            start, rest = patterns.fixed_start(entry)
            steps = start.split("/")
            is_new = any("/".join(steps[: depth + 1]) in ignoring for depth in range(len(steps)))
            if start and not is_new and (real := resolve(start)) != start:
                found.append(f"./{real}/{rest}".rstrip("/"))
        return found

    return terms._replace(
        allowed_paths=with_real_places(terms.allowed_paths, new_links),
        denied_paths=with_real_places(terms.denied_paths, ()),
    )


def judge(terms: Terms, path: str, proposals: Sequence[str] = ()) -> Ruling:
    """`proposals` are those that a person had accepted for this task."""
    if is_protected(path):
        return Ruling(PROTECTED)
    if is_output(path):
        return Ruling(OUTPUT)
    if entry := patterns.denying(terms.denied_paths, path):
        return Ruling(DENIED, entry)
    if path.casefold() == layout.RUNTIME:
        entry = patterns.naming(terms.allowed_paths, path)
        return Ruling(ALLOWED, entry) if entry else Ruling(RUNTIME)
    if path.casefold() in layout.DIRECTION_FILES and not (terms.type == "apply_strategy_update" and proposals):
        return Ruling(DIRECTION)
    entry = patterns.allowing(terms.allowed_paths, path)
    return Ruling(ALLOWED, entry) if entry else Ruling(OUTSIDE)
