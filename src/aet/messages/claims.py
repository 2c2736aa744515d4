"""A result that disagrees with the facts."""

from aet.findings import Problem

DENIED_COMMAND = Problem(
    "command-denied",
    en=(
        "It says that `{command}` was run, and the contract denies `{term}`.",
        "Tell the person. If they can live with it, they run `aet approve` again; then finish again.",
    ),
    zh=(
        "其中记录运行过 `{command}`，而契约禁止 `{term}`。",
        "请告知用户。对方若能接受，可重新运行 `aet approve`，之后再收尾。",
    ),
)
CHANGES_MISSING = Problem(
    "result-incomplete",
    en=("It leaves out files that changed: {files}.", "Run `aet finish`, which writes the result from the facts."),
    zh=("漏记了有改动的文件：{files}。", "请运行 `aet finish`，它会根据事实写结果。"),
)
NOT_CHANGED = Problem(
    "result-overstated",
    en=(
        "It lists files that git shows no change in: {files}.",
        "Run `aet finish`, which writes the result from the facts.",
    ),
    zh=("列出了 git 看不到改动的文件：{files}。", "请运行 `aet finish`，它会根据事实写结果。"),
)
PAGE_UNWRITTEN = Problem(
    "results-disagree",
    en=("It is still the starter, though result.json records a run.", "Write it, or run `aet finish`."),
    zh=("result.json 已记录了一次执行，而它还是初始文件。", "请补写，或运行 `aet finish`。"),
)
PAGE_DISAGREES = Problem(
    "results-disagree",
    en=(
        "It says `{stated}`, but the status in result.json is `{status}`.",
        "Correct the one that is wrong, or run `aet finish`.",
    ),
    zh=("它写的是 `{stated}`，而 result.json 的状态是 `{status}`。", "请改正有误的那一个，或运行 `aet finish`。"),
)
NODES_OPEN = Problem(
    "success-unearned",
    en=(
        "It claims `success` while L1 nodes are open: {nodes}.",
        "Complete them and mark them `done`, or record `partial`.",
    ),
    zh=("声称 `success`，但仍有未完成的 L1：{nodes}。", "请完成并标为 `done`，或改记为 `partial`。"),
)
NOT_ACCEPTED = Problem(
    "success-unearned",
    en=(
        "It claims `success`, but the contract has manual checks or nothing to run, and no person has accepted the work.",
        "Run `aet finish`, then have a person run `aet accept`.",
    ),
    zh=(
        "声称 `success`，但契约含人工检查或没有可运行的检查，而且还没有人验收。",
        "请运行 `aet finish`，再请人运行 `aet accept`。",
    ),
)
STALE = Problem(
    "result-stale",
    en=(
        "Files or terms have changed since this result was written.",
        "Run `aet finish` again, or `aet archive` if the changes are not this task's.",
    ),
    zh=(
        "写下这份结果之后，文件或条款又有变动。",
        "请重新运行 `aet finish`；如果这些改动不属于本任务，请运行 `aet archive`。",
    ),
)
OUTSIDE_WITHOUT_BASELINE = Problem(
    "out-of-scope",
    en=(
        "It has uncommitted changes that the contract does not permit. With no baseline, they may be older than the task.",
        "Check whose they are. `aet approve` records a baseline.",
    ),
    zh=(
        "它有契约不允许的未提交改动。由于没有基线，这些改动也可能早于本任务。",
        "请核实是谁改的。`aet approve` 会记录基线。",
    ),
)
STATUS_EDITED = Problem(
    "success-unearned",
    en=("It claims `success`, but `aet finish` recorded `{status}`.", "Run `aet finish` again."),
    zh=("声称 `success`，但 `aet finish` 记录的是 `{status}`。", "请重新运行 `aet finish`。"),
)
