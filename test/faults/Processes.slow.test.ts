import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { assetPath } from "../../src/platform/Assets.ts";
import { office } from "../operations/Office.ts";
import { startServer } from "../support/Server.ts";

const HELLO = { to: ["ana@client.example"], subject: "Hello", body: "First words." };
const FULL = { SAFETY_PROFILE: "full_access", INDEX: "off" };

it("delivers one message when four servers race to send it", async () => {
  const mail = office();
  const servers = await Promise.all([1, 2, 3, 4].map(() => startServer(mail.folder, FULL)));
  const answers: Array<any> = await Promise.all(
    servers.map(({ client }) => client.callTool({ name: "mail_send_message", arguments: HELLO })),
  );
  const outcomes = answers
    .map(({ content }) => JSON.parse(content[0].text))
    .map((json): string => json.error_code ?? json.status);
  expect(outcomes.toSorted()).toEqual(["DUPLICATE_SEND", "DUPLICATE_SEND", "DUPLICATE_SEND", "sent"]);
  expect([mail.delivered().length, mail.subjectsIn("Drafts")]).toEqual([1, []]);
});

/** Calls a tool on a server that gets SIGKILL as soon as the named script has done its work. */
const killAfter = async (folder: string, script: string, tool: string, args: object) => {
  const [osascript, struck] = [join(folder, "osascript"), join(folder, "struck")];
  const simulate = `"${process.execPath}" "${assetPath("osascript-sim.js")}" "$@"`;
  const text = `#!/bin/sh\ncase "$*" in *${script}.js) ${simulate} >"${struck}"; kill -9 $PPID;; *) exec ${simulate};; esac\n`;
  writeFileSync(osascript, text, { mode: 0o700 });
  const server = await startServer(folder, { ...FULL, OSASCRIPT: osascript });
  await expect(server.call(tool, args)).rejects.toThrow(/closed/i);
  expect(existsSync(struck)).toBe(true);
};

it("remembers a send across SIGKILL", async () => {
  const mail = office();
  await killAfter(mail.folder, "send", "mail_send_message", HELLO);
  const repeat = await mail.server({ realTime: true }).refusal("mail_send_message", { ...HELLO, body: "Other words." });
  expect([repeat._tag, repeat.status, mail.delivered().length]).toEqual(["DuplicateSend", "sent", 1]);
});

it("undoes a delete across SIGKILL", async () => {
  const mail = office();
  await killAfter(mail.folder, "change", "mail_delete_message", { message_id: mail.add().id });
  const server = mail.server({ realTime: true });
  const [{ operation_id }] = (await server.call("mail_history")).operations;
  expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
  expect(mail.subjectsIn("INBOX")).toEqual(["Budget"]);
});
