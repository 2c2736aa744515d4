"""Markdown, read by line, so that the original text can be spliced."""

import re

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def prose_lines(text: str) -> list[tuple[int, int, str]]:
    """Each line outside code fences, with its number and offset."""
    fenced: set[int] = set()
    if "```" in text or "~~~" in text:
        from markdown_it import MarkdownIt

        for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text.removeprefix("\ufeff")):
            if token.type == "fence" and token.map:
                fenced.update(range(*token.map))
    lines = enumerate(_LINE.finditer(text))
    return [(index + 1, line.start(), line[0]) for index, line in lines if index not in fenced]
