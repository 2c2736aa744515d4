"""Progress, and the words that go into a session's record."""

from aet.text import Text

STAGE_STARTED = Text("{role}", "{role}")
STAGE_ENDED = Text("  {status}: {summary}", "  {status}：{summary}")
STAGE_AGAIN = Text("  back to {role}: {reason}", "  退回 {role}：{reason}")
TOOL_CALLED = Text("  {name} {subject}", "  {name} {subject}")
TOOL_REFUSED = Text("  refused: {name} {subject}", "  已拒绝：{name} {subject}")
MODEL_FAILED = Text("The model gave no usable answer. {cause}", "模型没有给出可用的回答。{cause}")
OUT_OF_TURNS = Text(
    "The model used all of its {turns} turns (`max_turns` in config.json).",
    "模型用完了 {turns} 轮（见 config.json 的 `max_turns`）。",
)
NO_RESULT = Text("The model stopped without the tool call that ends its work.", "模型没有调用用于收尾的工具就停下了。")
REFUSED = Text("{path}{cause} {fix}", "{path}{cause}{fix}")
CRASHED = Text("The worker failed: {cause}", "执行出错：{cause}")
CHECKING = Text(
    "Audit the changes against the contract, and run its verification commands.", "对照契约审计改动，并运行验证命令。"
)
CHECKED = Text(
    "The checks give `{status}`, with {count} changed file(s).", "检查结果为 `{status}`，共 {count} 个改动文件。"
)
GAVE_UP = Text("The checks fail after {count} repair(s): {cause}", "修复 {count} 次后检查仍未通过：{cause}")
FAILED_AGAIN = Text("The checks failed {count} times: {cause}", "检查已连续 {count} 次未通过：{cause}")
REJECTED = Text("A person said no-go. {reason}", "已被否决（no-go）。{reason}")
NEEDS_A_MODEL = Text("This stage needs a model.", "这个阶段需要模型。")
NO_CHECKS = Text("There are no approved checks to run.", "没有已批准的检查可运行。")
NOTHING_CHANGED = Text("No model is configured, so nothing was changed.", "没有配置模型，因此未做任何改动。")
SCANNED = Text("The repository has {count} file(s).", "仓库里有 {count} 个文件。")
RELATED = Text("{count} file name(s) share a word with the request.", "有 {count} 个文件的名称与需求用词相关。")
TESTS_FOUND = Text(
    "Found {tests} test(s) in {files} file(s). Likely commands, not run: {commands}",
    "在 {files} 个文件里找到 {tests} 个测试。可能的命令（未运行）：{commands}",
)
CHECKS_AS_THEY_ARE = Text(
    "On the unchanged code, {passed} of {count} approved check(s) pass.",
    "在未改动的代码上，{count} 项已批准的检查通过了 {passed} 项。",
)
THOUGHT_OF_TOOL = Text(
    "The agent asked for this, and the engine checked it first.", "Agent 请求这次调用，引擎先做了验证。"
)
THOUGHT_OF_CHECK = Text("The engine expects this check to pass.", "引擎假设这项验证会通过。")
CHECK_FAILED = Text("the check failed", "检查未通过")
