/** Answers a server's requests for tools, resources and prompts, each in a fiber that cancellation interrupts. */
import * as Mcp from "@modelcontextprotocol/sdk/types.js";
import * as Effect from "effect/Effect";
import * as FiberSet from "effect/FiberSet";
import * as Result from "effect/Result";
import type * as Scope from "effect/Scope";
import { Confirmation } from "../domain/Confirmation.ts";
import { describeCause } from "../domain/Errors.ts";
import { Progress } from "../domain/Progress.ts";
import { catalog, type MailServices } from "../tools/Catalog.ts";
import { splitPicture } from "../tools/support/Picture.ts";
import { prompts, renderPrompt } from "../tools/support/Prompts.ts";
import { ClientRoom } from "../tools/support/Room.ts";
import type { ToolInfo } from "../tools/support/Tool.ts";
import { answer } from "./Answer.ts";
import { askThrough } from "./AskUser.ts";
import type { ErrorResult } from "./ErrorResult.ts";
import { type ClientHabits, habitsOf } from "./KnownClients.ts";
import { makeLateCancellations } from "./LateCancellations.ts";
import { readResource, RESOURCE_TEMPLATES, RESOURCES } from "./Resources.ts";
import type { MailServer } from "./Server.ts";

const toolResult = ({ dropsContent }: ClientHabits) =>
  Result.match({
    onSuccess: (result: object): Mcp.CallToolResult => {
      const { fields, picture } = splitPicture(result);
      const text = { type: "text", text: JSON.stringify(fields) } as const;
      if (picture === undefined) return { structuredContent: fields, content: [text] };
      return { ...(!dropsContent && { structuredContent: fields }), content: [text, { type: "image", ...picture }] };
    },
    // No structuredContent: clients would validate it against the schema of a success.
    onFailure: (error: ErrorResult): Mcp.CallToolResult => ({
      isError: true,
      content: [{ type: "text", text: JSON.stringify(error) }],
    }),
  });

/** Saving a file changes no mail, so a tool that can do no more than that still counts as reading here. */
const leavesMailAlone = (tool: ToolInfo) => tool.impact === "reads" || "save" in tool.inputSchema().properties;

/** The operation of the send that a result reports, if it does. */
const sendIn = (tool: ToolInfo | undefined, result: Result.Result<object, ErrorResult>) =>
  tool?.impact === "sends" && Result.isSuccess(result) && "operation_id" in result.success
    ? String(result.success.operation_id)
    : undefined;

/** A client that has gone cannot be told anything, and that must not fail the work. */
const notify = (send: () => Promise<void>) =>
  Effect.catch(Effect.tryPromise({ try: send, catch: describeCause }), (cause) =>
    Effect.logDebug(`A notification was not delivered: ${cause}`),
  );

/** When the scope closes, changes stop at once and reads get a moment to answer. */
export const handleRequests = Effect.fnUntraced(function* (
  server: MailServer,
): Effect.fn.Return<void, never, MailServices | Scope.Scope> {
  yield* Effect.addFinalizer(() => Effect.promise(() => server.close()));
  const reads = yield* FiberSet.make();
  yield* Effect.addFinalizer(() => Effect.timeoutOption(FiberSet.awaitEmpty(reads), "1 second"));
  const read = yield* FiberSet.runtimePromise(reads)<MailServices>();
  const change = yield* FiberSet.makeRuntimePromise<MailServices>();
  const record = yield* FiberSet.makeRuntime<MailServices>();

  const lateCancellations = makeLateCancellations();
  server.onCancelled = (requestId) => void record(lateCancellations.onCancelled(requestId));

  server.setRequestHandler(Mcp.CallToolRequestSchema, ({ params }, extra) => {
    const { signal, sendNotification, requestId } = extra;
    const progressToken = params._meta?.progressToken;
    const report = (progress: number, total: number) =>
      progressToken === undefined
        ? Effect.void
        : notify(() =>
            sendNotification({ method: "notifications/progress", params: { progressToken, progress, total } }),
          );
    const announce =
      params.name === "mail_recheck_permissions"
        ? notify(() => sendNotification({ method: "notifications/resources/list_changed" }))
        : Effect.void;
    const tool = catalog.find(({ name }) => name === params.name.trim());
    const habits = habitsOf(server.getClientVersion()?.name);
    return (tool !== undefined && leavesMailAlone(tool) ? read : change)(
      answer(params.name, params.arguments).pipe(
        Effect.provideService(Progress, report),
        Effect.provideService(Confirmation, askThrough(server, extra)),
        Effect.provideService(ClientRoom, habits.room),
        Effect.tap(announce),
        Effect.tap((result) => lateCancellations.onAnswered(requestId, sendIn(tool, result))),
        Effect.map(toolResult(habits)),
      ),
      { signal },
    );
  });

  server.setRequestHandler(Mcp.ListResourcesRequestSchema, () => ({ resources: RESOURCES }));
  server.setRequestHandler(Mcp.ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: RESOURCE_TEMPLATES }));
  server.setRequestHandler(Mcp.ReadResourceRequestSchema, ({ params }, { signal }) =>
    read(readResource(params.uri), { signal }),
  );

  server.setRequestHandler(Mcp.ListPromptsRequestSchema, () => ({
    prompts: prompts.map(({ name, title, description, arguments: args }) => ({
      name,
      title,
      description,
      arguments: [...args],
    })),
  }));
  server.setRequestHandler(Mcp.GetPromptRequestSchema, ({ params }) =>
    read(
      Effect.mapError(
        renderPrompt(params.name, params.arguments ?? {}),
        ({ message }) => new Mcp.McpError(Mcp.ErrorCode.InvalidParams, message),
      ),
    ),
  );
});
