import { api, badge, element, pre, row, showError, soft, terms, token, words } from "./page.js";
import { panels, stages } from "./panels.js";
import { teamPanels } from "./team.js";

const byId = (id) => document.getElementById(id);
let sessions = [], tab = null, gateShown = null, drawing = 0;
const selected = () => decodeURIComponent(location.hash.slice(1)) || sessions[0]?.session_id;

function replace(id, ...children) {
  const focused = document.activeElement?.dataset.key;
  byId(id).replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (focused) byId(id).querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
}

function drawList() {
  const wanted = byId("filter").value.toLowerCase();
  const shown = sessions.filter((each) => [each.session_id, each.request, each.status].join(" ").toLowerCase().includes(wanted));
  replace("sessions", shown.slice(0, 200).map((each) => element("li", null, element(
    "a", { href: `#${each.session_id}`, "data-key": each.session_id, "aria-current": each.session_id === selected() && "page" },
    element("span", { class: "request" }, each.request), badge(each.status), " ", soft(each.profile, each.current_stage),
  ))), !shown.length && soft(words.empty));
}

function drawHead({ session, workflow, team }) {
  const used = workflow.usage.input_tokens && `${workflow.usage.input_tokens} / ${workflow.usage.output_tokens} ${words.tokens}`;
  const isAtRest = !team && workflow.runner && workflow.status === "in_progress" && !workflow.has_engine;
  replace(
    "head",
    element("h2", null, session.request.slice(0, 400)),
    element("p", { class: "line" }, badge(workflow.status), workflow.outcome && badge(workflow.outcome),
      soft(session.session_id, workflow.profile, workflow.runner, used, workflow.sandbox && `${words.sandbox}: ${workflow.sandbox}`, session.worktree?.branch)),
    !team && workflow.status === "blocked" && element("p", { class: "notice" }, workflow.blocked_reason),
    isAtRest && element("p", { class: "notice" }, `${words.continue} `, element("code", null, `agt run --continue ${session.session_id}`)),
    team?.phase === "running" && team.blocks_delivery.length > 0 &&
      element("div", { class: "notice" }, element("b", null, words.blockers), element("ul", null, team.blocks_delivery.map((why) => element("li", null, why)))),
  );
}

function action(label, path, body, isMain) {
  const onclick = () => api(path, body()).then(() => showError(null), showError).then(refresh);
  return element("button", { onclick, class: isMain && "main" }, label);
}

// Redrawn only when what is to be decided changes, so that a half-typed reason stays.
function drawGate({ session, workflow, contract, team }) {
  const path = `sessions/${session.session_id}`;
  const subject = team ? team.awaits_approval && team.plan_hash : workflow.gate && workflow.gate + contract?.hash;
  if (gateShown === (gateShown = `${path} ${subject}`)) return;
  if (!subject) return replace("gate");
  if (team) {
    const approve = action(words.approve, `${path}/team/approve`, () => ({ plan_hash: team.plan_hash }), true);
    return replace("gate", element("section", null, element("h3", null, words.gate), terms(team.contract), element("p", { class: "line" }, approve, soft(team.plan_hash))));
  }
  const roles = workflow.steps.map((step) => step.role), reason = element("input", { placeholder: words.reason, "aria-label": words.reason });
  const target = element("select", { "aria-label": words.target }, roles.slice(0, roles.indexOf(workflow.gate) + 1).reverse().map((role) => element("option", null, role)));
  const decide = (decision) => action(words[decision], `${path}/decision`, () => (
    { decision, reason: reason.value, contract_hash: contract?.hash, target_role: decision === "rework" ? target.value : null }
  ), decision === "go");
  replace("gate", element(
    "section", null, element("h3", null, `${words.gate}: ${workflow.gate}`),
    contract && [contract.red && element("p", { class: "status failed" }, words.red), terms(contract), row(`${path}/contract`, words.contract, pre(contract.text))],
    element("p", { class: "line" }, decide("go"), decide("no-go"), decide("rework"), target, reason),
  ));
}

async function drawSession() {
  const mine = ++drawing;
  if (!selected()) return;
  const detail = await api(`sessions/${encodeURIComponent(selected())}`);
  const all = { ...(detail.team ? teamPanels : { stages }), ...panels };
  const current = tab in all ? tab : Object.keys(all)[0];
  const content = (await all[current](detail)).flat(Infinity).filter(Boolean);
  if (mine !== drawing) return;
  drawHead(detail);
  drawGate(detail);
  const choose = (name) => () => ((tab = name), drawSession().catch(showError));
  replace("tabs", Object.keys(all).map((name) => element("button", { onclick: choose(name), "data-key": name, "aria-pressed": `${name === current}` }, words[name])));
  replace("panel", content.length ? content : soft(words.empty));
}

async function refresh(changed) {
  try {
    sessions = (await api("sessions")).sessions;
    drawList();
    if (!Array.isArray(changed) || changed.includes(selected())) await drawSession();
  } catch (error) {
    showError(error);
  }
}

function listen() {
  const socket = new WebSocket(`ws://${location.host}/ws/runtime?token=${token}`);
  socket.onmessage = ({ data }) => {
    byId("connection").textContent = words.live;
    refresh(JSON.parse(data).session_ids);
  };
  socket.onclose = () => {
    byId("connection").textContent = words.offline;
    setTimeout(listen, 2000);
  };
}

api("console/words").then((answer) => {
  Object.assign(words, answer.words);
  document.documentElement.lang = answer.lang;
  document.title = document.querySelector("h1").textContent = words.title;
  byId("filter").placeholder = byId("filter").ariaLabel = words.filter;
  byId("filter").addEventListener("input", drawList);
  addEventListener("hashchange", () => (showError(null), refresh()));
  listen();
}, showError);
