"""The command entries of a contract: each matches by its leading words, after any `VAR=value`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from aet.policy.shell import Command, Script, Word

SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
MAX_NESTING = 5

# Programs that run the rest of their line as another command.
_WRAPPERS = {"env", "sudo", "doas", "command", "builtin", "exec", "time", "timeout", "nohup", "nice", "setsid"}
_WRAPPERS |= {"stdbuf", "xargs", "find", "watch", "script", "npx", "uv", "uvx", "pipx", "poetry", "pdm", "hatch"}
_TRANSPARENT = ("env", "time", "timeout", "nice", "nohup", "command", "builtin", "exec")
_TEST_RUNNER = re.compile(
    r"(?:python[\d.]* -m |npx |uv run |\.?venv/bin/)?(pytest|unittest|jest|vitest|mocha|rspec|go test|cargo test) "
)
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")


def program(word: Word) -> str:
    """`/usr/bin/git` and `Git.exe` are both git."""
    return re.split(r"[/\\]", word or "")[-1].lower().removesuffix(".exe")


def plain_words(words: Sequence[Word]) -> list[Word]:
    """The program's bare name, then its arguments; for git, from the subcommand on."""
    name, rest = program(words[0]), list(words[1:])
    while name == "git" and rest and (rest[0] or "").startswith("-"):
        del rest[: 2 if rest[0] in _GIT_OPTIONS_WITH_VALUE else 1]
    return [name, *rest]


def unwrapped(words: Sequence[Word]) -> list[Word]:
    """Without the leading `timeout 60`, `env CI=1` and the like, which change nothing of what the command does."""
    rest = list(words)
    while rest[1:] and rest[0] in _TRANSPARENT:
        del rest[0]
        while rest[1:] and re.fullmatch(r"\d[\d.]*[smhd]?|\w+=.*|-[0-9nrpk]+|--", rest[0] or ""):
            if is_steering((rest[0] or "").partition("=")[0]):
                return list(words)
            del rest[0]
    return rest


def is_steering(variable: str) -> bool:
    """Whether setting it can make a harmless program run another."""
    return (
        re.fullmatch(r"PATH|IFS|(?:BASH_)?ENV|LD_\w+|DYLD_\w+|GIT_(?!PAGER|TERM)\w+|RIPGREP_\w+", variable) is not None
    )


def inner_line(words: Sequence[Word]) -> Word:
    """The command line that `bash -c` or `eval` is given, if it can be read."""
    if program(words[0]) == "eval":
        return None if None in words else " ".join(filter(None, words[1:]))
    if program(words[0]) in (*SHELLS, "script"):
        for index, word in enumerate(words[:-1]):
            if re.fullmatch(r"-[a-z]*c", word or ""):
                return words[index + 1]
    return None


def spellings(command: Command, nesting: int = 0) -> Iterator[list[Word]]:
    """Everything that this command may come down to, through wrappers and inner shells."""
    words = command.words
    starts = range(min(len(words), 20) if words and program(words[0]) in _WRAPPERS else min(len(words), 1))
    for start in starts:
        yield plain_words(words[start:])
        if nesting < MAX_NESTING and (line := inner_line(words[start:])):
            for inner in Script(line).commands:
                yield from spellings(inner, nesting + 1)


def _entry_words(entry: str) -> list[list[Word]]:
    """A trailing `*` says what leading words mean anyway."""
    return [command.words for command in Script(entry.removesuffix(" *")).commands if command.words]


def _leads(entry: Sequence[Word], words: Sequence[Word]) -> bool:
    return None not in entry and list(words[: len(entry)]) == list(entry)


def _amounts_to(entry: Sequence[Word], words: Sequence[Word]) -> bool:
    """A denied `git push --force` holds wherever the option stands."""
    options = [word for word in entry if (word or "").startswith("-")]
    return _leads(entry, words) or (
        _leads([word for word in entry if word not in options], words) and {*options} <= {*words}
    )


def is_same_test_runner(entries: Iterable[str], command: Command) -> bool:
    """With `pytest -q` approved, `pytest -x tests/test_a.py` runs a part of the same checks."""

    def runner(words: Sequence[Word]) -> str | None:
        found = _TEST_RUNNER.match(" ".join(word or "?" for word in unwrapped(words)) + " ")
        return found[1] if found else None

    ours = runner(command.words)
    return ours is not None and any(runner(own) == ours for entry in entries for own in _entry_words(entry))


def allowing(entries: Iterable[str], command: Command) -> str | None:
    """An entry that is itself a list, such as `cd web && npm test`, allows each of its commands."""
    ways = (command.words, unwrapped(command.words))
    return next((e for e in entries if any(_leads(own, words) for own in _entry_words(e) for words in ways)), None)


def spells_out(entries: Iterable[str], command: Command) -> bool:
    """Whether an entry holds this whole command, so that a person saw what it acts on."""
    return any(own.source == command.source for entry in entries for own in Script(entry).commands)


def denying(entries: Iterable[str], script: Script) -> str | None:
    """The first entry that matches any command of the script. An entry that is a list must match in full."""
    ways = [words for command in script.commands for words in spellings(command)]
    for entry in entries:
        parts = _entry_words(entry)
        if parts and all(any(_amounts_to(plain_words(part), words) for words in ways) for part in parts):
            return entry
    return None
