// The tabs that every session has.
import { api, badge, clock, element, pre, row, soft, words } from "./page.js";

const MOST_ROWS = 400;

const stored = (detail, kind, name) => async () =>
  (await api(`sessions/${detail.session.session_id}/${kind}/${encodeURIComponent(name)}`)).content;
const newest = (items, show) => [
  items.length > MOST_ROWS && soft(`${items.length - MOST_ROWS} ${words.older}`),
  items.map(show).slice(-MOST_ROWS),
];
const key = (detail, ...parts) => [detail.session.session_id, ...parts].join("/");

export const stages = (detail) => detail.workflow.steps.map((step) => row(
  key(detail, step.id, step.artifact_path),
  [badge(step.status), element("b", null, step.role), soft(step.summary.slice(0, 140))],
  step.artifact_path ? stored(detail, "artifacts", step.artifact_path.split("/").pop()) : pre(step.feedback),
));

export const panels = {
  prompts: (detail) => newest(detail.prompts, (prompt) =>
    row(prompt.prompt_id, [element("b", null, prompt.role), soft(clock(prompt.created_at), `${prompt.bytes} B`)], stored(detail, "prompts", prompt.prompt_id))),
  agent_runs: (detail) => newest(detail.agent_runs, (run) =>
    row(run.agent_run_id, [badge(run.status), element("b", null, run.role), soft(run.runner, run.metadata.model)], [pre(run.error), pre(run.output), pre(run.metadata)])),
  tool_calls: (detail) => newest(detail.tool_calls, (call, index) => row(
    key(detail, "call", index),
    [element("b", null, call.name), call.kind === "refused" && badge("refused"), soft(call.role, String(Object.values(typeof call.input === "string" ? [call.input] : call.input)[0] ?? "").slice(0, 90))],
    [pre(call.input), pre(call.output)],
  )),
  artifacts: (detail) => newest(detail.artifacts, (artifact) =>
    row(artifact.artifact_id, [element("b", null, artifact.name), soft(artifact.role, `${artifact.bytes} B`)], stored(detail, "artifacts", artifact.name))),
  events: (detail) => newest(detail.events, (event) =>
    element("p", { class: "line" }, soft(clock(event.at)), element("b", null, event.kind), soft(event.role, event.status), String(event.message ?? ""))),
  async diff(detail) {
    const latest = detail.artifacts.findLast((artifact) => artifact.name.endsWith(".patch"));
    const text = latest ? await stored(detail, "artifacts", latest.name)() : "";
    const line = (words) => element("span", { class: { "+": "added", "-": "removed", "@": "soft" }[words[0]] ?? false }, `${words}\n`);
    return text ? [element("pre", { class: "diff" }, text.split("\n").slice(0, 20000).map(line))] : [];
  },
};
