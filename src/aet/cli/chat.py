"""How a chat command is spelled in each host."""

from aet.cli.session import Session
from aet.messages import next_step as msg


def say_chat_command(session: Session, words: str) -> None:
    spellings = f"/aet {words} (Claude Code), $aet {words} (Codex), aet {words} ({session.words(msg.ELSEWHERE)})"
    session.say(msg.IN_CHAT(spellings=spellings), indent=2)
