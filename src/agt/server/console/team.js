// A team's plan as a graph, with each task's evidence; its members and their mail.
import { badge, clock, element, pre, row, soft, words } from "./page.js";

const WIDTH = 170, HEIGHT = 58, GAP_X = 44, GAP_Y = 14;

function places(tasks) {
  const byId = new Map(tasks.map((task) => [task.id, task])), depths = new Map(), filled = [];
  const depth = (task) => {
    if (!depths.has(task.id)) depths.set(task.id, Math.max(0, ...(task.dependencies ?? []).map((id) => depth(byId.get(id)) + 1)));
    return depths.get(task.id);
  };
  return new Map(tasks.map((task) => {
    const column = depth(task);
    filled[column] = (filled[column] ?? 0) + 1;
    return [task.id, { x: 2 + column * (WIDTH + GAP_X), y: 2 + (filled[column] - 1) * (HEIGHT + GAP_Y) }];
  }));
}

function graph(tasks) {
  const at = places(tasks), all = [...at.values()];
  const edges = tasks.flatMap((task) => (task.dependencies ?? []).map((id) => {
    const [from, to] = [at.get(id), at.get(task.id)], [x1, y1, y2] = [from.x + WIDTH, from.y + HEIGHT / 2, to.y + HEIGHT / 2];
    return element("svg:path", { d: `M${x1} ${y1} C${x1 + GAP_X / 2} ${y1} ${to.x - GAP_X / 2} ${y2} ${to.x} ${y2} m-6 -4 l6 4 l-6 4` });
  }));
  const nodes = tasks.map((task) => element(
    "svg:svg", { ...at.get(task.id), width: WIDTH, height: HEIGHT, class: `node ${task.status} ${task.verdict ?? ""}` },
    element("svg:title", null, task.subject),
    element("svg:rect", { x: 1, y: 1, width: WIDTH - 2, height: HEIGHT - 2, rx: 6 }),
    element(
      "svg:foreignObject", { x: 8, y: 5, width: WIDTH - 14, height: HEIGHT - 8 },
      element("div", { class: "name" }, `${task.id} · ${task.kind}`),
      element("div", null, task.subject),
      element("div", { class: "state" }, [task.verdict || task.status, task.assignee].filter(Boolean).join(" · ")),
    ),
  ));
  const size = { width: Math.max(0, ...all.map((p) => p.x)) + WIDTH + 2, height: Math.max(0, ...all.map((p) => p.y)) + HEIGHT + 2 };
  return element("div", { class: "graph", tabindex: 0 }, element("svg:svg", { ...size, role: "img", "aria-label": words.plan }, edges, nodes));
}

function task(team, each) {
  const part = (title, content) => content && [element("h3", null, title), pre(content)];
  const terms = ["description", "objective", "inScope", "outOfScope", "acceptance", "verify"].filter((name) => each[name].length);
  return row(`${team.session_id}/${each.id}`, [badge(each.status), element("b", null, each.id), each.subject, soft(each.assignee, each.verdict)], [
    pre(terms.map((name) => `${name}: ${[each[name]].flat().join("; ")}`).join("\n")),
    part(words.evidence, each.evidence?.report),
    part(words.findings, each.findings.map((found) => `${found.file ?? ""} ${found.problem} ${found.requiredFix ?? ""}`.trim()).join("\n")),
    part(words.output, each.output),
  ]);
}

export const teamPanels = {
  plan: ({ team }) => [graph(team.tasks), team.tasks.map((each) => task(team, each))],
  members: ({ team }) => team.members.map((member) =>
    element("p", { class: "line" }, element("b", null, member.name), member.task && badge("in_progress"), soft(member.task, member.model, member.role))),
  messages: ({ team }) => team.mail.map((message) =>
    element("p", { class: "line" }, soft(clock(message.at), `${message.from} → ${message.to}`, message.state), message.content)),
};
