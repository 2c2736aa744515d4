"""Takes a shell command line apart into the simple commands that it would run, and the files it would redirect to."""

import os
import posixpath
import re
from itertools import dropwhile, pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

MAX_BYTES = 1 << 20
MAX_DEPTH = 200

Word = str | None
"""None is a word whose value is known only when the shell runs."""

_OWN_SHELL = {"subshell", "command_substitution", "process_substitution"}
# Nodes that run nothing themselves. Any other kind makes the reading uncertain.
_HARMLESS = _OWN_SHELL | {
    *("program", "list", "pipeline", "compound_statement", "negated_command", "comment", "command_name"),
    *("if_statement", "elif_clause", "else_clause", "for_statement", "while_statement", "do_group"),
    *("case_statement", "case_item", "test_command", "test_operator", "unary_expression", "binary_expression"),
    *("word", "number", "string", "string_content", "raw_string", "ansi_c_string", "concatenation", "regex"),
    *("simple_expansion", "expansion", "variable_name", "special_variable_name", "extglob_pattern"),
    *("arithmetic_expansion", "parenthesized_expression"),
    *("variable_assignment", "variable_assignments", "declaration_command", "brace_expression", "file_descriptor"),
    *("heredoc_redirect", "heredoc_start", "heredoc_body", "heredoc_content", "heredoc_end", "herestring_redirect"),
}
_NOT_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "NUL", "nul")


class Command(NamedTuple):
    words: list[Word]
    folder: Word
    """Where it runs, relative to where the line starts."""
    source: str
    globs: bool = False
    """Whether the shell would expand a wildcard in one of its words."""


class Write(NamedTuple):
    target: Word
    folder: Word
    appends: bool = False


class Script:
    def __init__(self, line: str, folder: Word = ".") -> None:
        self.commands: list[Command] = []
        self.writes: list[Write] = []
        self.variables: list[str] = []
        self.is_certain = True
        self._folder = folder
        source = self._source = line.encode(errors="replace")
        if len(source) > MAX_BYTES:
            self.is_certain = False
            return
        tree = Parser(Language(tree_sitter_bash.language())).parse(source)
        self.is_certain = not tree.root_node.has_error
        self._visit(tree.root_node, 0)

    def _visit(self, node: Node, depth: int) -> None:
        if depth > MAX_DEPTH:
            self.is_certain = False
            return
        folder = self._folder
        children = node.named_children
        if node.type == "redirected_statement":
            children.sort(key=lambda child: child.type != "file_redirect" or _applies_to_last_of_list(node))
        elif node.type == "variable_assignment":
            self.variables.append(_source(children[0]))
        elif node.type not in (*_HARMLESS, "command", "file_redirect") or _hides_a_substitution(node):
            self.is_certain = False
        for child in children:
            self._visit(child, depth + 1)
            if node.type == "pipeline":
                self._folder = folder
        if node.type == "command":
            self._add_command(node)
        elif node.type == "file_redirect":
            self._add_redirect(node)
        elif node.type in _OWN_SHELL:
            self._folder = folder

    def _add_command(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        parts = [*(name.named_children if name else []), *node.children_by_field_name("argument")]
        parts += _arguments_after_redirects(node)
        # After a long pipeline the grammar may run on into the next line, and report no error.
        starts = [at for at in range(1, len(parts)) if self._breaks_line(parts[at - 1], parts[at])]
        for start, end in pairwise([0, *starts, len(parts)]):
            source = " ".join(map(_source, parts[start:end])) if starts else _source(node)
            self._add_words(list(dropwhile(lambda part: re.match(r"\w+=", _source(part)), parts[start:end])), source)

    def _breaks_line(self, before: Node, after: Node) -> bool:
        return (
            re.search(rb"(?<!\\)\n", self._source[before.end_byte : after.start_byte].replace(b"\r", b"")) is not None
        )

    def _add_words(self, parts: list[Node], source: str) -> None:
        words = [word for part in parts for word in _alternatives(part)]
        self.commands.append(Command(words, self._folder, source, any(map(_has_wildcard, parts))))
        if words and words[0] in ("cd", "pushd", "popd"):
            target = words[1] if len(words) == 2 and words[0] != "popd" and words[1] != "-" else None
            is_known = target is not None and self._folder is not None
            self._folder = posixpath.join(self._folder or "", os.path.expanduser(target or "")) if is_known else None

    def _add_redirect(self, node: Node) -> None:
        operator = next((child.type for child in node.children if not child.is_named), "")
        targets = node.children_by_field_name("destination")
        if ">" in operator and targets and not (operator == ">&" and targets[0].type == "number"):
            target = None if _has_wildcard(targets[0]) else _literal(targets[0])
            if target not in _NOT_FILES:
                self.writes.append(Write(target, self._folder, ">>" in operator))


def _source(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _applies_to_last_of_list(statement: Node) -> bool:
    """The grammar hangs the redirect of `cd a && echo > b` on the whole list, though it belongs to `echo`."""
    body = statement.child_by_field_name("body")
    return body is not None and body.type in ("list", "pipeline")


def _arguments_after_redirects(command: Node) -> list[Node]:
    """In `git >log push`, the grammar takes `push` for a second destination."""
    node = command
    while (parent := node.parent) and parent.type in ("list", "pipeline") and parent.named_children[-1] == node:
        node = parent
    redirects = parent.children_by_field_name("redirect") if parent and parent.type == "redirected_statement" else []
    return [
        word
        for redirect in redirects
        for word in [*redirect.children_by_field_name("destination")[1:], *redirect.children_by_field_name("argument")]
    ]


def _hides_a_substitution(node: Node) -> bool:
    """The grammar misses backticks in these two places, and reports no error."""
    if node.type == "heredoc_body" and node.parent:
        start = "".join(_source(child) for child in node.parent.children if child.type == "heredoc_start")
        return not re.search(r"""['"\\]""", start) and "`" in _source(node).replace("\\`", "")
    return node.type == "expansion" and "`" in _source(node)


def _has_wildcard(node: Node) -> bool:
    if node.type == "concatenation":
        return any(map(_has_wildcard, node.named_children))
    return node.type == "word" and re.search(r"(?<!\\)[*?]", _source(node)) is not None


def _alternatives(node: Node) -> list[Word]:
    if node.type == "concatenation" and re.fullmatch(r"[\w./*-]*\{[\w./*-]*(?:,[\w./*-]*)+\}[\w./*-]*", _source(node)):
        before, choices, after = re.split("[{}]", _source(node))
        return [before + choice + after for choice in choices.split(",")]
    return [_literal(node)]


def _literal(node: Node) -> Word:
    text = _source(node)
    match node.type:
        case "word" | "number":
            return re.sub(r"\\(.)", r"\1", text)
        case "raw_string":
            return text[1:-1]
        case "string" if all(child.type == "string_content" for child in node.named_children):
            return re.sub(r"""\\(["\\$`])""", r"\1", text[1:-1])
        case "concatenation" if not re.search(r"\{[^{}]*(,|\.\.)[^{}]*\}", text):
            parts = [_literal(child) for child in node.children]
            return None if None in parts else "".join(filter(None, parts))
        case _:
            return text if not node.is_named else None
