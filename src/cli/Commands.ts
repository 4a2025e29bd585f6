/** The command line. */
import * as NodeServices from "@effect/platform-node/NodeServices";
import * as Argument from "effect/cli/Argument";
import * as CliConfig from "effect/cli/CliConfig";
import * as CliOutput from "effect/cli/CliOutput";
import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as GlobalFlag from "effect/cli/GlobalFlag";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { VERSION } from "../domain/Product.ts";
import { buildIndex } from "./BuildIndex.ts";
import { callOnce } from "./CallCommand.ts";
import { clientConfig, CLIENTS } from "./ClientConfig.ts";
import { doctor } from "./doctor/Doctor.ts";
import { commandLayer, exitWithFailure } from "./Runtime.ts";
import { serve } from "./Serve.ts";

const toggle = (name: string, description: string) =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false));

const setting = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined));

const accountArgument = Argument.String("account").pipe(Argument.withDescription("Its address, or its name in Mail"));

const root = Command.make("apple-mail-mcp").pipe(
  Command.withSharedFlags({ demo: toggle("demo", "Use a sample mailbox and a simulator instead of Mail") }),
  Command.withHandler(({ demo }) => serve(demo)),
  Command.withDescription("Serves Apple Mail to an MCP client. Settings are APPLE_MAIL_MCP_ environment variables."),
);

const withServices = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  Effect.flatMap(root, ({ demo }) => Effect.provide(effect, commandLayer(demo)));

const commands = [
  Command.make("demo", {}, () =>
    Effect.flatMap(
      Effect.promise(() => import("./Tour.ts")),
      ({ tour }) => tour,
    ),
  ).pipe(Command.withDescription("Show a real MCP client at work on the sample mailbox")),

  Command.make(
    "doctor",
    {
      roundtrip: toggle("roundtrip", "Also make, answer, mark, move and delete test drafts. Nothing is sent"),
      send: toggle("send", "In the round trip, also send a message to your own address and reply to it"),
      yes: toggle("yes", "Agree to the round trip, and to --send if given, without being asked"),
      json: toggle("json", "Print the report as JSON"),
    },
    (options) => withServices(doctor(options)),
  ).pipe(Command.withDescription("Check permissions, store and index, and print the fix for each failure")),

  Command.make(
    "connect",
    {
      account: accountArgument,
      imap: setting("imap", "host:port, or imaps://login@host:port, in place of Mail's setting"),
      smtp: setting("smtp", "host:port, or smtps://login@host:port, in place of Mail's setting"),
      login: setting("login", "The login for both servers, in place of Mail's setting"),
    },
    ({ account, ...given }) =>
      Effect.flatMap(
        Effect.promise(() => import("./connect/Connect.ts")),
        ({ connect }) => withServices(connect(account, given)),
      ),
  ).pipe(Command.withDescription("Have an account write through its own IMAP and SMTP servers, with an app password")),

  Command.make("disconnect", { account: accountArgument }, ({ account }) =>
    Effect.flatMap(
      Effect.promise(() => import("./connect/Disconnect.ts")),
      ({ disconnect }) => withServices(disconnect(account)),
    ),
  ).pipe(Command.withDescription("Remove an account's servers and password, so that it goes through Mail")),

  Command.make("index", { rebuild: toggle("rebuild", "Discard the index first") }, ({ rebuild }) =>
    withServices(buildIndex(rebuild)),
  ).pipe(Command.withDescription("Build the search index to completion")),

  Command.make(
    "call",
    {
      tool: Argument.String("tool").pipe(Argument.withDescription("Such as mail_search_messages")),
      json: Argument.String("json").pipe(Argument.withDescription("Its arguments"), Argument.withDefault("{}")),
    },
    ({ tool, json }) => withServices(callOnce(tool, json)),
  ).pipe(Command.withDescription("Run one tool under the same policy and print its JSON")),

  Command.make(
    "config",
    { client: Argument.Literals("client", CLIENTS) },
    Effect.fnUntraced(function* ({ client }) {
      const { where, text } = clientConfig(client, (yield* root).demo);
      yield* Console.error(where);
      yield* Console.log(text);
    }),
  ).pipe(Command.withDescription(`Print the configuration for a client: ${CLIENTS.join(", ")}`)),
];

// Usage after a mistake goes to stderr: on stdout, an MCP client would take it for protocol.
const presenter: CliOutput.Presenter = {
  present: (event) =>
    event._tag === "InvalidInvocation"
      ? Console.error(
          `${CliOutput.defaultFormatter().formatErrors(event.errors)}\n\nSee ${event.commandPath.join(" ")} --help`,
        )
      : CliOutput.defaultPresenter.present(event),
};

export const runCommand = (args: ReadonlyArray<string>) =>
  Command.runWith(Command.withSubcommands(root, commands), { version: VERSION })(args).pipe(
    Effect.catchTag("ShowHelp", () => exitWithFailure),
    Effect.provide([
      NodeServices.layer,
      CliOutput.layerPresenter(presenter),
      CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version] }),
    ]),
  );
