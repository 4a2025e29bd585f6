/** A client on standard input and output. Like `Server`, this loads no Effect. */
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { LineTransport } from "./LineTransport.ts";
import { MailServer } from "./Server.ts";

const OPENING = ["initialize", "notifications/initialized", "tools/list"];
/** A client that lists no tools must not keep the rest from starting. */
const OPENING_MILLIS = 200;

export type StdioClient = Awaited<ReturnType<typeof greetOnStdio>>;

/** Resolves once the client's opening requests are answered. Later ones are held until `serve`. */
export const greetOnStdio = async () => {
  const server = new MailServer();
  const transport = new LineTransport(process.stdin, process.stdout);
  await server.connect(transport);
  const gone = transport.listen();

  const deliver = transport.onmessage;
  const held: Array<JSONRPCMessage> = [];
  await new Promise((opened) => {
    setTimeout(opened, OPENING_MILLIS);
    transport.onmessage = (message) => {
      const method = "method" in message ? message.method : "";
      if (OPENING.includes(method)) deliver?.(message);
      else held.push(message);
      if (method === "tools/list" || held.length > 0) setImmediate(opened);
    };
  });

  /** Lets the requests through, and resolves one turn after the client has gone, so that its last are taken up. */
  const serve = async () => {
    transport.onmessage = (message) => deliver?.(message);
    for (const message of held) deliver?.(message);
    await gone;
    await new Promise(setImmediate);
  };
  return { server, serve };
};
