"""What well-known programs do to files. For any other program the answer is "cannot tell"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from aet.policy.commands import plain_words, unwrapped
from aet.policy.shell import Word

_UNKNOWN = "\0"
_READERS = """: [ basename cat cd cksum cmp column comm cut df diff dirname du echo egrep exit expr false fgrep fold
grep head hexdump id jq ls md5sum nl od paste popd printf ps pushd pwd readlink realpath rev seq set sha1sum sha256sum
shasum sleep stat strings tac tail test tr true type uname wc whereis which whoami
get-childitem get-content get-location select-string test-path"""

# Readers too, unless an argument matches.
_UNLESS = {
    "date": r"-s|--set.*",
    "file": r"-C|--compile",
    "find": r"-(?:delete|exec(?:dir)?|ok(?:dir)?|f(?:print[0f]?|ls))",
    "fd": r"-[a-zA-Z]*[xX].*|--exec.*",
    "rg": r"--(?:pre|hostname-bin)(?:=.*)?",
    "sort": r"-[a-zA-Z]*o.*|--(?:o|co).*",
    "tree": r"-[a-zA-Z]*[oR].*",
    "awk": r"-[fiEl].*|--.*|.*(?:system|getline|@|\bprintf?\b[^;}]*[>|]).*",
}
_GIT_READERS = """blame cat-file check-ignore count-objects describe diff diff-tree for-each-ref grep log ls-files
ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status version"""
_GIT_LISTINGS = {
    "branch": r"(?: (?:-[arv]+|--(?:all|remotes|show-current|verbose)))*|.* (?:--list|--contains|--merged)\b.*",
    "tag": r"| (?:-l|--list)\b.*",
    "remote": r"(?: -v)?| get-url .*",
    "stash": r" (?:list|show)\b.*",
    "worktree": r" list\b.*",
    "submodule": r" status\b.*",
    "reflog": r"(?: show\b.*| -.*)?",
    "config": r"(?: --(?:global|local))?(?: (?:--get\S*|--list|-l|get|list)\b.*| \w+\.[\w.]+)",
}
_SED_PRINTS = re.compile(r"(?:[\s;{}!,$+~\dpdq=]|/(?:[^/\\]|\\.)*/|s([/|#])(?:(?:(?!\1)[^\\]|\\.)*\1){2}[gI]*)*+")


def is_read_only(words: Sequence[Word]) -> bool:
    if words[:2] == ["command", "-v"]:
        return True
    words = unwrapped(words)
    if not words or not re.fullmatch(r"(?:(?:/usr)?/bin/)?[^/\\]+", words[0] or ""):
        return not words
    name, *given = plain_words(words)
    if name in _READERS.split():
        return True
    if name == "xargs":
        start = next((at for at, word in enumerate(given) if not re.fullmatch(r"-[0rn]\d*|\d+|-I\S+", word or "")), 0)
        return is_read_only([*given[start:], None])
    arguments = [word for word in given if word is not None]
    if name == "git":
        return _git_only_reads(words, given)
    if len(arguments) < len(given) and not (name == "sed" and None not in given[:2] and given[0] == "-n"):
        return False
    if name in _UNLESS:
        return not any(re.fullmatch(_UNLESS[name], word, re.S) for word in arguments)
    if name == "sed":
        options = [word for word in arguments if word.startswith("-")]
        scripts = [word for flag, word in pairwise(arguments) if flag == "-e"]
        is_plain = all(re.fullmatch(r"-[nEr]+|-e", option) for option in options)
        return is_plain and all(map(_SED_PRINTS.fullmatch, scripts or _operands(arguments)[:1]))
    if name in ("source", "."):
        return len(arguments) == 1 and arguments[0].endswith(("bin/activate", "Scripts/activate"))
    if re.fullmatch(r"(?:pip3?|npm) (?:list|ls|freeze)", " ".join([name or "", *arguments])):
        return True
    return arguments == ["--version"] or (name in ("uniq", "xxd") and len(_operands(arguments)) < 2)


def _git_only_reads(words: Sequence[Word], given: Sequence[Word]) -> bool:
    settings = words[1 : len(words) - len(given)]
    if any((word or "-c").startswith(("-c", "--config", "--exec")) for word in settings) or not given:
        return words[1:] == ["--version"]
    rest = "".join(f" {word or '?'}" for word in given[1:])
    if re.search(r" (?:--output|--ext-diff|--open-files|-O)", rest):
        return False
    return given[0] in _GIT_READERS.split() or bool(re.fullmatch(_GIT_LISTINGS.get(given[0] or "", "(?!)"), rest))


def _operands(arguments: Sequence[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [word for word in arguments[:end] if not word.startswith("-")] + list(arguments[end + 1 :])


def files_written(words: Sequence[Word]) -> tuple[list[Word], list[str]]:
    """What a command writes or removes, and the sources that it puts at the last of those."""
    if not (words := unwrapped(words)):
        return [], []
    name, *arguments = (_UNKNOWN if word is None else word for word in plain_words(words))
    if name == "git" and arguments[:1] in (["rm"], ["mv"]):
        name, *arguments = arguments
    operands, sources = _operands(arguments), []
    if name in ("cp", "mv", "ln") and not any(word.startswith(("-t", "--target")) for word in arguments):
        sources, operands = operands[:-1], operands if name == "mv" else operands[-1:]
    elif name in ("chmod", "chown"):
        operands = [] if "-R" in arguments else operands[1:]
    elif name in ("sed", "perl") and any(re.match(r"-[a-zA-Z0]*i|--in-place", word) for word in arguments):
        scripts = [word for flag, word in pairwise(arguments) if re.fullmatch(r"-\w*e", flag)]
        operands = list(filter(None, operands))  # the empty suffix that `sed -i` takes on macOS
        operands = [word for word in operands if word not in scripts] if scripts else operands[1:]
    elif name not in ("rm", "rmdir", "unlink", "touch", "tee"):
        operands = []
    targets = [None if word == _UNKNOWN else word for word in operands if word not in ("", "/dev/null")]
    return targets, [word for word in sources if word != _UNKNOWN]
