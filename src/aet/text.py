"""Bilingual text. Logic builds messages; the language is chosen only when they are shown."""

import re
from collections.abc import Iterable

LANGUAGES = ("zh", "en")

_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot move a terminal's cursor or reorder what is around it."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def some_of(items: Iterable[str], most: int = 5) -> str:
    listed = list(items)
    return ", ".join(listed[:most]) + (f" (+{len(listed) - most})" if len(listed) > most else "")


class Text:
    """A template in both languages. Calling it gives a copy with values for its placeholders."""

    __slots__ = ("en", "values", "zh")

    def __init__(self, en: str, zh: str, values: dict[str, object] | None = None) -> None:
        self.en = en
        self.zh = zh
        self.values = values or {}

    def __call__(self, **values: object) -> "Text":
        return Text(self.en, self.zh, values)

    def say(self, lang: str) -> str:
        shown = {
            name: value.say(lang) if isinstance(value, Text) else printable(str(value))
            for name, value in self.values.items()
        }
        return (self.zh if lang == "zh" else self.en).format_map(shown)
