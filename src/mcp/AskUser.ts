/** Asks the user about one send through the client, by MCP elicitation. */
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import * as Mcp from "@modelcontextprotocol/sdk/types.js";
import * as Effect from "effect/Effect";
import { formatAddress } from "../domain/Address.ts";
import { type Consent, NOBODY_TO_ASK, type SendToConfirm } from "../domain/Confirmation.ts";
import { describeCause } from "../domain/Errors.ts";
import { withoutInvisible } from "../mime/Invisible.ts";
import type { MailServer } from "./Server.ts";

const ANSWER_MINUTES = 15;
/** A client may cut a longer question, and the user would approve what they had not seen. */
const LONGEST_QUESTION = 20_000;

const QUESTIONS = { send: "Send this message?", reply: "Send this reply?", forward: "Forward this message?" };
const BELOW = {
  send: "",
  reply: "The original is quoted below this text.",
  forward: "The original follows this text.",
};

/** A form with no field counts as a mere approval, which some clients give without asking anybody. */
const FORM = {
  type: "object",
  properties: { send: { type: "boolean", title: "Send it now", default: true } },
} as const;

const CODE_POINTS = /[\p{DI}\p{Cc}]/gu;

/** What cannot be seen would still be sent, so it is spelled out. */
const spelledOut = (line: string) =>
  withoutInvisible(line) === line
    ? line
    : line.replace(CODE_POINTS, (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}>`);

const questionFor = ({ action, from, to, cc, bcc, subject, files, text }: SendToConfirm): string => {
  const fields = {
    From: [formatAddress(from)],
    To: to.map(formatAddress),
    Cc: cc.map(formatAddress),
    Bcc: bcc.map(formatAddress),
    Subject: [subject],
    Files: files.map(({ name, sizeBytes }) => `${name} (${sizeBytes.toLocaleString("en")} bytes)`),
  };
  const head = Object.entries(fields).flatMap(([name, values]) =>
    values.length === 0 ? [] : `${name}: ${values.join(", ").replace(/[\r\n]+/g, " ")}`,
  );
  return [`${QUESTIONS[action]} ${BELOW[action]}`.trim(), "", ...head, "", ...text.split(/\r\n?|\n/)]
    .map(spelledOut)
    .join("\n");
};

const no = (reason: string): Consent => ({ _tag: "No", reason });

const consentIn = ({ action, content }: Mcp.ElicitResult): Consent => {
  if (action === "cancel") return no("the question was dismissed, as it is by a client that runs without a user");
  return action === "accept" && (content?.["send"] ?? true) === true ? { _tag: "Yes" } : no("the user declined");
};

type Extra = RequestHandlerExtra<Mcp.ServerRequest, Mcp.ServerNotification>;

/** The question travels with the call that it belongs to, which over HTTP may be the only open stream. */
export const askThrough =
  (server: MailServer, { sendRequest }: Extra) =>
  (send: SendToConfirm): Effect.Effect<Consent> => {
    if (server.getClientCapabilities()?.elicitation?.form === undefined) {
      return Effect.succeed(NOBODY_TO_ASK);
    }
    const message = questionFor(send);
    if (message.length > LONGEST_QUESTION) {
      return Effect.succeed(no(`it is too long to show for approval, at over ${LONGEST_QUESTION} characters`));
    }
    return Effect.tryPromise({
      try: (signal) =>
        sendRequest(
          { method: "elicitation/create", params: { message, requestedSchema: FORM } },
          Mcp.ElicitResultSchema,
          {
            signal,
            timeout: ANSWER_MINUTES * 60_000,
          },
        ),
      catch: describeCause,
    }).pipe(
      Effect.match({ onSuccess: consentIn, onFailure: (cause) => no(`the user's answer did not come (${cause})`) }),
    );
  };
