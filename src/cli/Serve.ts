/** The default command: serves MCP until the client leaves or a signal arrives. */
import * as Effect from "effect/Effect";
import { Settings } from "../domain/Settings.ts";
import { handleRequests } from "../mcp/Requests.ts";
import { greetOnStdio, type StdioClient } from "../mcp/Stdio.ts";
import { StoreSearch } from "../search/StoreSearch.ts";
import { commandLayer, environment } from "./Runtime.ts";

const serveStdio = Effect.fnUntraced(function* (greeted: StdioClient | undefined) {
  const client = greeted ?? (yield* Effect.promise(greetOnStdio));
  yield* handleRequests(client.server);
  yield* Effect.promise(client.serve);
}, Effect.scoped);

const serveHttp = Effect.gen(function* () {
  const { listenHttp } = yield* Effect.promise(() => import("../mcp/Http.ts"));
  const url = yield* listenHttp((yield* environment).http);
  yield* Effect.logInfo(`Serving MCP at ${url}`);
  return yield* Effect.never;
}).pipe(Effect.scoped);

export const serve = (demo: boolean, greeted?: StdioClient) =>
  Effect.gen(function* () {
    const { transport, warnings } = yield* Settings;
    for (const warning of warnings) yield* Effect.logWarning(warning);
    yield* (yield* StoreSearch).start;
    return yield* transport === "stdio" ? serveStdio(greeted) : serveHttp;
  }).pipe(Effect.provide(commandLayer(demo)));
