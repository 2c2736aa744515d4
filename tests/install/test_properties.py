import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from aet.errors import Refusal
from aet.fs import Folder
from aet.install import block, installer
from aet.plan import carry_out
from tests.support import END, START

PIECES = ["\n", "\r\n", "\r", "```", "~~~", "---", "- ", "> ", "    ", "\ufeff", "# 规则", "<!--", "-->", "<div>"]
PIECES += [f"`{START}`", f"```\n{END}\n```\n", "<<<<<<< a\n", "=======\n", "\x0c", "\u2028", "x" * 20_000]
texts = st.lists(st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=8)).map(
    "".join
)


def holds_no_marker(text):
    try:
        return block.find("AGENTS.md", text) is None
    except Refusal:
        return False


def outside(text):
    found = block.find("AGENTS.md", text)
    return text[: found.start], text[found.end :]


@given(texts.filter(holds_no_marker))
def test_any_text_survives_adding_replacing_and_removing_the_block(text):
    first = block.with_block("AGENTS.md", text, "First body.")
    assert block.is_visible(first, block.find("AGENTS.md", first))
    second = block.with_block("AGENTS.md", first, "Other body.")
    assert outside(second) == outside(first) and "Other body." in second
    assert block.without_block("AGENTS.md", second) == text


@settings(max_examples=40)
@given(texts.filter(holds_no_marker), texts.filter(holds_no_marker))
def test_init_and_update_keep_any_text_and_uninstall_gives_it_back(agents, claude):
    with tempfile.TemporaryDirectory() as folder:
        files = {Path(folder, "AGENTS.md"): agents, Path(folder, "CLAUDE.md"): claude}
        for path, text in files.items():
            path.write_bytes(text.encode())
        root = Folder(folder)
        for build in (lambda: installer.plan_init(root, "zh"), lambda: installer.plan_update(root, "en")):
            carry_out(build)
            for path, text in files.items():
                before, after = outside(path.read_bytes().decode())
                assert any(text == before.removesuffix(a) + after.removeprefix(b) for a, b in PADDINGS)
        carry_out(lambda: installer.plan_uninstall(root))
        assert {path: path.read_bytes().decode() for path in files} == files


PADDINGS = [(newline * a, newline * b) for newline in ("\n", "\r\n") for a in range(3) for b in range(3)]
