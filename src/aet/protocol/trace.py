"""TAO traces: a log of Thought, Action and Observation, step by step, each ending in a decision."""

import re
from typing import NamedTuple

from aet.findings import Finding
from aet.messages import trace as msg
from aet.protocol.markdown import prose_lines

MAX_STEPS = 50
THOUGHT, ACTION, OBSERVATION, DECISION = "Thought Log", "Action Step", "Observation", "Next-Step Decision"

_NAMES = {
    THOUGHT: r"thought log|思考(?:日志|日誌|记录|記錄|紀錄)?",
    ACTION: r"action step|(?:行动|行動|动作|動作)(?:步骤|步驟)?",
    OBSERVATION: r"observation|(?:观察|觀察)(?:结果|結果)?",
    DECISION: r"next[- ]step decision|(?:下一步)?(?:决策|決策|决定|決定)",
}
_FIELDS = {
    name: re.compile(rf"(?:[-*+•] +)?\**(?:{names})\**\s*[:：]\**(.*)", re.I | re.S) for name, names in _NAMES.items()
}
_HEADING = re.compile(r"\ufeff? {0,3}(#{1,6})\s+(.*?)\s*")
_TITLE = re.compile(r"TAO[ -]?(?:trace|轨迹|軌跡|追踪|追蹤)", re.I)
_STEP = re.compile(r"(?:step|步骤|步驟)\s*(\d{1,9})(?!\d)", re.I)
_DISPATCH = re.compile(r"(?:dispatch|派发|派發|派工)\s*(\d{1,9})(?!\d)", re.I)
_GOES_ON = re.compile(r"[`*\s]*(?:continue(?![a-z])|继续|繼續)", re.I)
_STOPS = re.compile(r"[`*\s]*(?:(?:halt|escalate)(?![a-z])|停止|中止|升级|升級|上报|上報)", re.I)
_MISMATCH = re.compile(r"[`*\s]*(?:(?:observation\s*[:：]\s*)?mismatch(?![a-z])|不符|不一致)", re.I)
_REASON = re.compile(r"(?:mismatch[_ ]reason|不符原因)[`*]*\s*[:：][\W_]*\w", re.I)
_SENTENCE_END = re.compile(r"[。！？]|[.!?](?=\s|$)")
_MOST_SENTENCES = {THOUGHT: 5, ACTION: 1, OBSERVATION: 3}
_THINKING = re.compile(r"[读讀验驗]|判[定断斷]|假[设設]|read|judg|decid|assum|expect|verif|check", re.I)


class Step(NamedTuple):
    number: int
    line: int
    fields: dict[str, str]


class Dispatch(NamedTuple):
    number: int | None
    line: int
    steps: list[Step]


class Trace(NamedTuple):
    text: str
    """The trace sections alone, as written."""
    steps: int
    findings: list[Finding]


def check_trace(path: str, text: str) -> Trace:
    findings: list[Finding] = []
    sections = _sections(text)
    if not sections:
        return Trace("", 0, [msg.NO_TRACE.error(path)])
    steps = 0
    for first_line, section in sections:
        dispatches = _dispatches(path, section, first_line, findings)
        for position, dispatch in enumerate(dispatches, start=1):
            if dispatch.number not in (None, position):
                findings.append(msg.NUMBERING.error(path, dispatch.line, found=dispatch.number, expected=position))
            findings += _check_dispatch(path, dispatch)
            steps += len(dispatch.steps)
    return Trace("\n\n".join(section.strip("\ufeff \r\n") for _, section in sections), steps, findings)


def _sections(text: str) -> list[tuple[int, str]]:
    headings = [
        (number, offset, _TITLE.match(match[2]))
        for number, offset, line in prose_lines(text)
        if (match := _HEADING.fullmatch(line)) and len(match[1]) <= 2
    ]
    ends = [offset for _, offset, _ in headings[1:]] + [len(text)]
    return [(line, text[start:end]) for (line, start, is_trace), end in zip(headings, ends, strict=False) if is_trace]


def _dispatches(path: str, section: str, first_line: int, findings: list[Finding]) -> list[Dispatch]:
    dispatches = [Dispatch(None, first_line, [])]
    step: Step | None = None
    field, previous_end = None, 0
    for number, offset, line in prose_lines(section)[1:]:
        here = first_line + number - 1
        if step and field and offset > previous_end:  # a fenced block, such as quoted output
            step.fields[field] += " `…`"
        previous_end = offset + len(line)
        if heading := _HEADING.fullmatch(line):
            step = field = None
            if match := _DISPATCH.match(heading[2]):
                dispatches.append(Dispatch(int(match[1]), here, []))
            elif match := _STEP.match(heading[2]):
                dispatches[-1].steps.append(step := Step(int(match[1]), here, {}))
            else:
                findings.append(msg.UNKNOWN_HEADING.error(path, here, heading=heading[2]))
        elif named := next(((name, m) for name, each in _FIELDS.items() if (m := each.match(line.lstrip()))), None):
            field = named[0]
            if step is None or field in step.fields:
                findings.append(msg.STRAY_FIELD.error(path, here, field=field))
            if step:
                step.fields[field] = named[1][1].strip()
        elif step and field:
            step.fields[field] = f"{step.fields[field]} {line.strip()}".strip()
    if step and field and previous_end < len(section):
        step.fields[field] += " `…`"
    return dispatches if dispatches[0].steps or len(dispatches) == 1 else dispatches[1:]


def _check_dispatch(path: str, dispatch: Dispatch) -> list[Finding]:
    findings = []
    if not 1 <= len(dispatch.steps) <= MAX_STEPS:
        findings.append(msg.STEP_COUNT.error(path, dispatch.line, count=len(dispatch.steps), most=MAX_STEPS))
    previous = None
    for step in dispatch.steps:
        expected = previous.number + 1 if previous else 1
        if step.number != expected:
            findings.append(msg.NUMBERING.error(path, step.line, found=step.number, expected=expected))
        if previous and _STOPS.match(previous.fields.get(DECISION, "")):
            findings.append(msg.AFTER_STOP.error(path, step.line))
        findings += _check_step(path, step)
        previous = step
    return findings


def _check_step(path: str, step: Step) -> list[Finding]:
    fields = {name: step.fields.get(name, "") for name in _NAMES}
    findings = [msg.MISSING_FIELD.error(path, step.line, field=name) for name, value in fields.items() if not value]
    decision = fields[DECISION]
    if _STOPS.match(decision):
        if not _REASON.search(" ".join(fields.values())):
            findings.append(msg.NO_REASON.error(path, step.line))
    elif decision and not _GOES_ON.match(decision):
        findings.append(msg.UNKNOWN_DECISION.error(path, step.line))
    elif decision and _MISMATCH.match(fields[OBSERVATION]):
        findings.append(msg.MISMATCH_IGNORED.error(path, step.line))
    for name, most in _MOST_SENTENCES.items():
        if len(_SENTENCE_END.findall(re.sub(r"`[^`]*`|「[^」]*」", "", fields[name]))) > most:
            findings.append(msg.TOO_LONG.notice(path, step.line, field=name, most=most))
    if fields[THOUGHT] and not _THINKING.search(fields[THOUGHT]):
        findings.append(msg.NO_KEYWORD.notice(path, step.line))
    return findings
