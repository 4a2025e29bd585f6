/** What a tool is: a typed Effect program with the schemas and words that describe it to an agent. */
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { asCall } from "../../domain/Call.ts";
import { InvalidInput, type MailError } from "../../domain/Errors.ts";
import { withCallBridge } from "../../operations/CallBridge.ts";
import { tidyArguments } from "./LooseArguments.ts";
import { type ObjectSchema, objectSchemaOf } from "./ObjectSchema.ts";
import { bytesOf, countFitting, Room, roomFor } from "./Room.ts";
import { visibleOutput } from "./VisibleOutput.ts";

/** The error code that a tool's NativeError gets. */
export type FailureCode =
  | "MAILBOX_LIST_FAILED"
  | "MESSAGE_SEARCH_FAILED"
  | "MESSAGE_LOOKUP_FAILED"
  | "THREAD_LOOKUP_FAILED"
  | "DRAFT_CREATE_FAILED"
  | "SEND_FAILED"
  | "REPLY_FAILED"
  | "FORWARD_FAILED"
  | "MARK_FAILED"
  | "MOVE_FAILED"
  | "DELETE_FAILED"
  | "THREAD_REPLY_FAILED"
  | "THREAD_ARCHIVE_FAILED"
  | "ORGANIZE_FAILED"
  | "UNDO_FAILED";

/** `changes` can be taken back or only adds; `removes` takes mail from where it was; `sends` reaches other people. */
export type Impact = "reads" | "changes" | "removes" | "sends";

export interface Description<Name extends string> {
  readonly name: Name;
  readonly title: string;
  /** Says when to use the tool. */
  readonly description: string;
  /** What people call the job, in English and Chinese, for `search_tools`. */
  readonly keywords: ReadonlyArray<string>;
  readonly impact: Impact;
  /** Left out by tools that never reach Mail. */
  readonly failureCode?: FailureCode;
}

/** MCP's hints for a client that decides whether to ask the user first. */
const annotationsOf = ({ title, impact }: Description<string>) => ({
  title,
  readOnlyHint: impact === "reads",
  destructiveHint: impact === "removes" || impact === "sends",
  idempotentHint: impact === "reads",
  openWorldHint: impact === "sends",
});

export interface ToolInfo<Name extends string = string> extends Description<Name> {
  readonly annotations: ReturnType<typeof annotationsOf>;
  readonly examples: ReadonlyArray<object>;
  readonly input: Schema.Top;
  readonly output: Schema.Top;
  /** The two schemas as JSON Schema. */
  readonly inputSchema: () => ObjectSchema;
  readonly outputSchema: () => ObjectSchema;
}

export interface Tool<Name extends string, Args, Result, E, R> extends ToolInfo<Name> {
  readonly run: (args: Args) => Effect.Effect<Result, E | InvalidInput, R>;
  /** The same for arguments as clients send them: `"5"`, `"true"`, `null`, a list as JSON text. */
  readonly call: (args: unknown) => Effect.Effect<Result, E | InvalidInput, R>;
}

const once = <A>(compute: () => A): (() => A) => {
  let value: A | undefined;
  return () => (value ??= compute());
};

/** A page that is too large is asked for again with a lower `limit`, so that its cursor is the tool's own. */
export const shrinking =
  <Args, Result, E, R>(
    run: (args: Args) => Effect.Effect<Result, E, R>,
    itemsOf: (result: Result) => ReadonlyArray<unknown>,
  ) =>
  (args: Args): Effect.Effect<Result, E, R> =>
    Effect.flatMap(Effect.all([run(args), Room]), ([result, room]) => {
      const items = itemsOf(result);
      const excess = items.length > 1 && room < Infinity ? bytesOf(result) - room : 0;
      if (excess <= 0) return Effect.succeed(result);
      const limit = Math.max(1, countFitting(items, bytesOf(items) - excess));
      const isLower = !Predicate.hasProperty(args, "limit") || Number(args.limit) === 0 || limit < Number(args.limit);
      return isLower ? shrinking(run, itemsOf)({ ...args, limit }) : Effect.succeed(result);
    });

export const defineTool = <
  const Name extends string,
  Args,
  GivenArgs extends object,
  Output extends object,
  Result extends Output,
  E extends MailError,
  R,
>(
  definition: Description<Name> & {
    readonly input: Schema.Codec<Args, GivenArgs>;
    readonly output: Schema.Codec<Output>;
    readonly examples: ReadonlyArray<NoInfer<GivenArgs>>;
    /** For a tool that only reads, and has a `limit` and a cursor: the list that they page. */
    readonly itemsOf?: (result: NoInfer<Output>) => ReadonlyArray<unknown>;
    readonly run: (args: Args) => Effect.Effect<Result, E, R>;
  },
): Tool<Name, GivenArgs, Result, E, R> => {
  const { input, output, itemsOf, run, ...description } = definition;
  const runToFit = itemsOf === undefined ? run : shrinking<Args, Result, E, R>(run, itemsOf);
  const inputSchema = once(() => objectSchemaOf(input, "error"));
  const decode = Schema.decodeUnknownEffect(input, { errors: "all" });
  const call = (args: unknown) =>
    tidyArguments(inputSchema(), args).pipe(
      Effect.flatMap((tidy) =>
        Effect.mapError(
          decode(tidy),
          ({ message }) => new InvalidInput({ message: message.replace(/\n\s+at /g, " at ") }),
        ),
      ),
      Effect.flatMap(runToFit),
      Effect.provideServiceEffect(Room, roomFor(inputSchema(), args)),
      Effect.mapBoth({ onSuccess: visibleOutput, onFailure: visibleOutput }),
      withCallBridge,
      asCall,
      Effect.withSpan(definition.name, {}, { captureStackTrace: false }),
    );
  return {
    ...description,
    annotations: annotationsOf(description),
    input,
    output,
    inputSchema,
    outputSchema: once(() => objectSchemaOf(output, "ignore")),
    run: call,
    call,
  };
};
