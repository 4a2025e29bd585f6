import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema, type ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import * as Scope from "effect/Scope";
import { expect, it, onTestFinished } from "vitest";
import { listenHttp } from "../../src/mcp/Http.ts";
import { assetPath } from "../../src/platform/Assets.ts";
import { ME, office } from "../operations/Office.ts";
import { startInstance } from "../support/Instance.ts";
import { environmentFor } from "../support/Server.ts";

const HELLO = {
  to: "Ana <ana@client.example>",
  bcc: "bo@client.example",
  subject: "Hello",
  body: "第一行\nTwo\u{e0041}",
};

const overHttp = async (library: string) => {
  const { runtime } = startInstance(library, { safetyProfile: "full_access", confirmSends: true, index: false });
  const listening = listenHttp({ host: "127.0.0.1", port: 0, token: undefined });
  return new StreamableHTTPClientTransport(new URL(await runtime.runPromise(Scope.provide(listening, runtime.scope))));
};

/** `answer` is undefined for a client that does not declare elicitation. */
const connect = async (transport: any, answer?: () => ElicitResult) => {
  const client = new Client({ name: "test", version: "0" }, { capabilities: answer ? { elicitation: {} } : {} });
  const questions: Array<string> = [];
  if (answer) client.setRequestHandler(ElicitRequestSchema, ({ params }) => (questions.push(params.message), answer()));
  onTestFinished(() => client.close());
  await client.connect(transport);
  const send = async (args: object = HELLO): Promise<any> =>
    (await client.callTool({ name: "mail_send_message", arguments: { ...args } })).structuredContent;
  return { send, questions };
};

it("shows the whole message on stdio, and sends it on a yes", async () => {
  const mail = office();
  const env = environmentFor(mail.folder, { SAFETY_PROFILE: "full_access", CONFIRM_SENDS: "true", INDEX: "off" });
  const transport = new StdioClientTransport({ command: process.execPath, args: [assetPath("cli.js")], env });
  const { send, questions } = await connect(transport, () => ({ action: "accept", content: { send: true } }));
  expect(await send()).toMatchObject({ sent: true });
  expect(questions).toEqual([
    expect.stringMatching(
      new RegExp(
        `^Send this message\\?\n\nFrom: .*${ME}.*\nTo: Ana <ana@client.example>\nBcc: bo@client.example\nSubject: Hello\n\n第一行\nTwo<U\\+E0041>$`,
      ),
    ),
  ]);
  expect(mail.delivered()).toHaveLength(1);
});

it("keeps a draft over HTTP after anything but a yes", async () => {
  const mail = office();
  const answers: Array<ElicitResult> = [
    { action: "decline" },
    { action: "cancel" },
    { action: "accept", content: { send: false } },
  ];
  const { send } = await connect(await overHttp(mail.folder), () => {
    const answer = answers.shift();
    if (answer === undefined) throw new Error("No terminal");
    return answer;
  });
  for (const note of [/declined/, /without a user/, /declined/, /did not come.*No terminal/]) {
    expect(await send()).toMatchObject({ sent: false, draft: true, note: expect.stringMatching(note) });
  }
  expect((await send({ ...HELLO, body: "long ".repeat(5_000) })).note).toMatch(/too long to show/);
  expect((await (await connect(await overHttp(mail.folder))).send()).note).toMatch(/cannot ask/);
  expect(mail.delivered()).toEqual([]);

  answers.push({ action: "accept", content: {} });
  expect(await send()).toMatchObject({ sent: true });
});
