"""The gate on a branch."""

from aet.findings import Problem

SHALLOW = Problem(
    "shallow-clone",
    en=(
        "This clone is too shallow to find where the branch left `{ref}`.",
        "Fetch the whole history: `fetch-depth: 0` for actions/checkout, `GIT_DEPTH: 0` in GitLab, or `git fetch --unshallow` and the base branch.",
    ),
    zh=(
        "这是浅克隆，找不到分支从 `{ref}` 分出的位置。",
        "请获取完整历史：actions/checkout 设 `fetch-depth: 0`，GitLab 设 `GIT_DEPTH: 0`，或运行 `git fetch --unshallow` 并取回基准分支。",
    ),
)
UNKNOWN_REF = Problem(
    "base-unknown",
    en=(
        "`{ref}` is not a commit in this repository.",
        "Check the name, or fetch it: `git fetch origin {branch}:refs/remotes/origin/{branch}`, then `--base origin/{branch}`.",
    ),
    zh=(
        "`{ref}` 不是本仓库里的提交。",
        "请检查名称；或先运行 `git fetch origin {branch}:refs/remotes/origin/{branch}`，再用 `--base origin/{branch}`。",
    ),
)
ONLY_REMOTE = Problem(
    "base-unknown",
    en=("There is no local `{ref}`.", "Use `--base origin/{ref}`."),
    zh=("本地没有 `{ref}`。", "请改用 `--base origin/{ref}`。"),
)
UNRELATED = Problem(
    "base-unknown",
    en=("HEAD shares no history with `{ref}`.", "Name the branch that this one will be merged into."),
    zh=("HEAD 与 `{ref}` 没有共同的历史。", "请指定本分支将要合入的那个分支。"),
)
UNCOVERED = Problem(
    "out-of-scope",
    en=(
        "It was {how}, and no approved task covers it.",
        "Leave that change out, or cover it with a task: `aet new` with `--allow`, approved by a person.",
    ),
    zh=(
        "它被{how}，但没有任何已批准的任务覆盖它。",
        "请去掉这项改动；或用 `aet new` 加 `--allow` 建一个覆盖它的任务，并请人批准。",
    ),
)
NO_TASK = Problem(
    "no-task",
    en=(
        "This branch has no task, so nothing vouches for: {files}.",
        "If an agent did this work, commit its task from ai/project/ with it.",
    ),
    zh=("这个分支没有任务，以下改动无据可查：{files}。", "如果是 Agent 做的，请把 ai/project/ 里对应的任务一并提交。"),
)
NOT_SUCCESS = Problem(
    "task-unfinished",
    en=(
        "The task {task} is `{status}`, not `success`.",
        "Complete it with `aet finish`, and `aet accept` for a person's checks; then commit the result.",
    ),
    zh=(
        "任务 {task} 的状态是 `{status}`，还不是 `success`。",
        "请用 `aet finish` 收尾，人工检查用 `aet accept` 验收，再提交结果。",
    ),
)
NOT_CLEAN = Problem(
    "checkout-not-clean",
    en=(
        "The gate audits commits, but its commands also see these uncommitted changes: {files}.",
        "Commit or stash them.",
    ),
    zh=("门禁审计的是提交，但验证命令还会受这些未提交改动的影响：{files}。", "请先提交或 stash。"),
)
OTHER_VERSION = Problem(
    "protected-changed",
    en=(
        "The protocol's files changed, and aet {tool} cannot tell whether they are as {installed} ships them.",
        "Run this check with aet {installed}, or run `aet update` and commit that.",
    ),
    zh=(
        "协议文件有改动，而 aet {tool} 无法判断它们是否与 {installed} 发布的一致。",
        "请改用 aet {installed} 检查，或运行 `aet update` 并提交。",
    ),
)
DIRTY_BEFORE = Problem(
    "dirty-before-approval",
    en=(
        "These were uncommitted before the approval, and no task covers them: {files}. `aet verify --base` will reject a branch that holds them.",
        "Keep them out of this branch, or add them to `permission.modify.allowed` and approve again.",
    ),
    zh=(
        "这些文件在批准之前就有未提交的改动，也没有任务覆盖它们：{files}。分支里一旦含有它们，`aet verify --base` 就不会通过。",
        "请不要把它们提交到本分支；或加入 `permission.modify.allowed` 后重新批准。",
    ),
)
ARCHIVE_CHANGED = Problem(
    "protected-changed",
    en=(
        "This archived task was changed or removed. Its record stays, even when its work is reverted.",
        "Run `git checkout {base} -- {path}`, and commit.",
    ),
    zh=(
        "这个已归档的任务被改动或删除了。即使撤销它的代码，记录也要保留。",
        "请运行 `git checkout {base} -- {path}` 并提交。",
    ),
)
