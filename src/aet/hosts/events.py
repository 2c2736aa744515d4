"""What a host tells the guard and what the guard answers, in no host's own form."""

from typing import NamedTuple

PROMPT, TOOL, STOP = "prompt", "tool", "stop"
DENY, ASK, TELL = "deny", "ask", "tell"


class Edit(NamedTuple):
    path: str
    content: str | None = None
    """The whole new text, where the tool gives it; empty for a deletion."""
    replacements: tuple[tuple[str, str], ...] = ()

    def applied_to(self, text: str) -> str | None:
        """None if the outcome cannot be told."""
        if self.content is not None or not self.replacements:
            return self.content
        text = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
        for old, new in self.replacements:
            old = old.replace("\r\n", "\n")
            if old not in text:
                return None
            text = text.replace(old, new) if old else text + new
        return text


class Event(NamedTuple):
    kind: str
    cwd: str
    session: str = ""
    text: str = ""
    """The person's prompt, or the agent's last message."""
    edits: tuple[Edit, ...] = ()
    command: str | None = None
    folder: str = "."
    """Where the command runs, from `cwd`."""
    can_ask: bool = False


class Answer(NamedTuple):
    kind: str
    """There is no "allow": the host's own permission prompts stay in force."""
    reason: str
