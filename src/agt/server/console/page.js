// What every part of the console needs. Text reaches the page only as text nodes.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname + location.hash);
}
export const token = sessionStorage.getItem("token") ?? "";
export const words = {};

export async function api(path, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers });
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}

export function showError(error) {
  Object.assign(document.getElementById("error"), { hidden: !error, textContent: error?.message ?? "" });
}

export function element(tag, attributes, ...children) {
  const node = tag.startsWith("svg:") ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4)) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const badge = (status) => element("span", { class: `status ${status}` }, status);
export const soft = (...parts) => element("span", { class: "soft" }, parts.filter(Boolean).join(" · "));
export const pre = (text) => text && element("pre", null, typeof text === "string" ? text : JSON.stringify(text, null, 2));
export const clock = (time) => (time ? new Date(time).toLocaleTimeString() : "");

const opened = new Set(); // so that a live update does not fold what somebody is reading
const loaded = new Map();

// `content` may be a promise's maker; it is called when the row is first opened.
export function row(key, summary, content) {
  const body = element("div", null);
  const fill = async () => {
    if (typeof content !== "function") return body.replaceChildren(...[content].flat(Infinity).filter(Boolean));
    if (!loaded.has(key)) loaded.set(key, await content().catch(showError));
    body.replaceChildren(pre(loaded.get(key)) ?? "");
  };
  const node = element("details", { open: opened.has(key) }, element("summary", { "data-key": key }, summary), body);
  node.addEventListener("toggle", () => (node.open ? (opened.add(key), fill()) : opened.delete(key)));
  if (node.open) fill();
  return node;
}

export function terms(contract) {
  const listed = ["allowed", "denied", "verify", "commands"].filter((name) => contract[name].length);
  const pair = (name) => [element("dt", null, words[name]), contract[name].map((item) => element("dd", null, element("code", null, item)))];
  return element("dl", null, listed.map(pair));
}
