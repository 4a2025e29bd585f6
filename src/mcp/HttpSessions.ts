/** One MCP server for each HTTP client. Sessions are needed because stateless HTTP cannot cancel a call. */
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CancelledNotificationSchema, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { handleRequests } from "./Requests.ts";
import { MailServer } from "./Server.ts";

const IDLE_MILLIS = 30 * 60_000;

export interface Session {
  readonly transport: StreamableHTTPServerTransport;
  readonly close: Effect.Effect<void>;
  openRequests: number;
  lastUsedAt: number;
}

export const makeSessions = Effect.gen(function* () {
  const parent = yield* Effect.scope;
  const sessions = new Map<string, Session>();

  const open = Effect.gen(function* () {
    const id = randomUUID();
    const scope = yield* Scope.fork(parent);
    const server = new MailServer();
    yield* Scope.provide(handleRequests(server), scope);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessionclosed: () => void sessions.delete(id),
    });
    const close = Effect.suspend(() => {
      sessions.delete(id);
      return Scope.close(scope, Exit.void);
    });
    const session: Session = { transport, close, openRequests: 0, lastUsedAt: yield* Clock.currentTimeMillis };
    sessions.set(id, session);
    yield* Effect.promise(() => server.connect(transport satisfies Transport));
    return session;
  });

  const handle = Effect.fnUntraced(function* (
    session: Session,
    request: IncomingMessage,
    response: ServerResponse,
    body: unknown,
  ) {
    const { transport } = session;
    // Nobody can receive the answer any more, so the call is cancelled as if the client had asked.
    response.once("close", () => {
      if (response.writableEnded) return;
      for (const { id } of [body].flat().filter(isJSONRPCRequest)) {
        transport.onmessage?.({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      }
    });
    session.openRequests++;
    yield* Effect.ensuring(
      Effect.promise(() => transport.handleRequest(request, response, body)),
      Effect.sync(() => session.openRequests--),
    );
    // A cancelled call gets no answer, so nothing else would end its stream.
    for (const message of [body].flat()) {
      const cancelled = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
      if (cancelled !== undefined) transport.closeSSEStream(cancelled);
    }
    session.lastUsedAt = yield* Clock.currentTimeMillis;
    // It was deleted by its client, or never got as far as being initialised.
    if (!sessions.has(transport.sessionId ?? "")) yield* session.close;
  });

  const expire = Effect.flatMap(Clock.currentTimeMillis, (now) => {
    const idle = [...sessions.values()].filter(
      (each) => each.openRequests === 0 && now - each.lastUsedAt > IDLE_MILLIS,
    );
    return Effect.forEach(idle, (session) => session.close, { discard: true });
  });
  yield* expire.pipe(Effect.delay("1 minute"), Effect.forever, Effect.forkScoped);

  return { open, handle, find: (id: string) => sessions.get(id) };
});
