/** The resources, each of which is one tool's result under a URI. */
import { ErrorCode, McpError, type ReadResourceResult } from "@modelcontextprotocol/sdk/types.js";
import * as Effect from "effect/Effect";
import { unescape } from "node:querystring";
import type { MailServices } from "../tools/Catalog.ts";
import { answer } from "./Answer.ts";

const mimeType = "application/json";
const MAILBOXES = "mail://mailboxes";
const MESSAGE = "mail://message/";
const RESOURCE_NOT_FOUND = -32002;

export const RESOURCES = [
  { uri: MAILBOXES, name: "mailboxes", title: "Mailboxes", description: "Every account and mailbox.", mimeType },
];

export const RESOURCE_TEMPLATES = [
  {
    uriTemplate: `${MESSAGE}{message_id}`,
    name: "message",
    title: "Message",
    description: "One message's text.",
    mimeType,
  },
];

export const readResource = (uri: string): Effect.Effect<ReadResourceResult, McpError, MailServices> => {
  if (uri !== MAILBOXES && !uri.startsWith(MESSAGE)) {
    return Effect.fail(
      new McpError(RESOURCE_NOT_FOUND, `No such resource. There are ${MAILBOXES} and ${MESSAGE}{message_id}.`),
    );
  }
  const answered =
    uri === MAILBOXES
      ? answer("mail_list_mailboxes", { limit: Number.MAX_SAFE_INTEGER })
      : answer("mail_get_message", { message_id: unescape(uri.slice(MESSAGE.length)) });
  return Effect.mapBoth(Effect.flatMap(answered, Effect.fromResult), {
    onSuccess: (result) => ({ contents: [{ uri, mimeType, text: JSON.stringify(result) }] }),
    onFailure: (error) => {
      const missing = error.error_code === "MESSAGE_NOT_FOUND" || error.error_code === "INVALID_MESSAGE_ID";
      return new McpError(missing ? RESOURCE_NOT_FOUND : ErrorCode.InternalError, error.message, error);
    },
  });
};
