// Asks `aet hook` about each edit, command, prompt and stop (see ai/template/). `aet update` rewrites this file.
import { spawnSync } from "node:child_process";

export const AetGuard = async ({ client, directory }) => {
  const ask = (event) => {
    const input = JSON.stringify({ ...event, cwd: directory });
    const done = spawnSync("aet", ["hook", "--host", "opencode"], { input, encoding: "utf8", timeout: 30000 });
    try {
      return JSON.parse(done.stdout) ?? {};
    } catch {
      return {}; // no objection, or no aet on this machine
    }
  };

  // A subagent's prompt is written by the agent, so it can approve nothing.
  const isPersons = async (id) => {
    const session = await client.session.get({ path: { id } });
    return Boolean(session.data) && !session.data.parentID;
  };

  const onPrompt = async (input, output) => {
    if (!(await isPersons(input.sessionID))) return;
    const { context } = ask({ input, output });
    const part = output.parts.find((each) => each.type === "text");
    if (context && part) part.text += `\n\n${context}`;
  };

  return {
    "chat.message": onPrompt,
    "command.execute.before": onPrompt,
    "tool.execute.before": async (input, output) => {
      const { reason } = ask({ input, output });
      if (reason) throw new Error(reason);
    },
    event: async ({ event }) => {
      const id = event.properties?.sessionID;
      if (event.type !== "session.idle" || !(await isPersons(id))) return;
      const last = (await client.session.messages({ path: { id } })).data?.at(-1);
      if (!last || last.info.error) return; // the person interrupted
      const { reason } = ask({ ...event, last_message: last.parts.map((part) => part.text ?? "").join("\n") });
      if (reason) await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
    },
  };
};
