/** How the user is asked before a send, when `confirmSends` is on. By default there is nobody to ask. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { Envelope } from "./Changes.ts";

/** The message exactly as it would leave. */
export interface SendToConfirm extends Envelope {
  readonly action: "send" | "reply" | "forward";
  /** As plain text, with the signature. Only the quotation of an original, unchanged, is left out. */
  readonly text: string;
  /** Those of a forward's original included. */
  readonly files: ReadonlyArray<{ readonly name: string; readonly sizeBytes: number }>;
}

/** `reason` completes the words "Saved as a draft, not sent:". */
export type Consent = { readonly _tag: "Yes" } | { readonly _tag: "No"; readonly reason: string };

export const NOBODY_TO_ASK: Consent = {
  _tag: "No",
  reason: "APPLE_MAIL_MCP_CONFIRM_SENDS is on, and this client cannot ask the user",
};

export const Confirmation = Context.Reference<(send: SendToConfirm) => Effect.Effect<Consent>>(
  "effect-apple-mail-mcp/Confirmation",
  { defaultValue: () => () => Effect.succeed(NOBODY_TO_ASK) },
);
