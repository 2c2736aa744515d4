"""A repository's own ignore rules as they stood at the baseline, so that a rule added since cannot hide a file."""

import os

from aet import git
from aet.evidence.caches import without_caches
from aet.evidence.worktree import Worktree
from aet.fs import Folder, is_outside

EXCLUDE, EXCLUDES_FILE = ".git/info/exclude", "core.excludesFile"


def is_rule_file(path: str) -> bool:
    return path == ".gitignore" or path.endswith("/.gitignore")


def uncommitted_rules(tree: Worktree) -> dict[str, list[str]]:
    """Every source of rules that the base commit does not hold."""
    places = {path: path for path in (*tree.entries, *tree.ignored) if is_rule_file(path)}
    places[EXCLUDE] = git.text(tree.top, "rev-parse", "--git-path", "info/exclude")
    if configured := git.local_setting(tree.top, EXCLUDES_FILE):
        places[EXCLUDES_FILE] = configured
    return {name: _rules_in(Folder(tree.top), place) for name, place in places.items()}


def _rules_in(top: Folder, path: str) -> list[str]:
    content = top.read(path) if top.is_file(path) else None
    lines = (content or b"").decode("utf-8-sig", "surrogateescape").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


class OldRules:
    """Git itself evaluates them, in an empty scratch repository."""

    def __init__(self, tree: Worktree, rules: dict[str, list[str]], scratch: str) -> None:
        self.tree = tree
        self.scratch = Folder(scratch)
        git.run(scratch, "init", "--quiet", "--template=")
        listing = git.fields(git.run(tree.top, "ls-tree", "-r", "-z", "--name-only", tree.base)) if tree.base else []
        files = git.read_blobs(tree.top, tree.base, filter(is_rule_file, listing))
        files |= {name: os.fsencode("".join(f"{rule}\n" for rule in lines)) for name, lines in rules.items()}
        for name, content in files.items():
            # The names come from a file that anyone can edit.
            if name in (EXCLUDE, EXCLUDES_FILE) or (is_rule_file(name) and not is_outside(self.scratch.resolve(name))):
                self.scratch.write(name, content)
        if EXCLUDES_FILE in rules:
            git.run(scratch, "config", EXCLUDES_FILE, self.scratch.at(EXCLUDES_FILE))

    def ignored(self, paths: list[str]) -> set[str]:
        return git.ignored(self.scratch.path, paths)

    def newly_hidden(self) -> list[str]:
        entries = sorted(set(self.tree.ignored) - self.ignored(self.tree.ignored))
        files = [path for path in entries if not path.endswith("/")]
        for folder in (path for path in entries if path.endswith("/")):
            files += git.fields(git.run(self.tree.top, "--literal-pathspecs", "ls-files", "-o", "-z", "--", folder))
        files = without_caches(self.tree.top, files)
        return [path.rstrip("/") for path in sorted(set(files) - self.ignored(files))]
