/** A bridge writes only plain text, so Markdown and the signature become that first. */
import * as Effect from "effect/Effect";
import type { Format } from "../../../domain/Changes.ts";
import type { Account } from "../../../domain/Mail.ts";
import { signedOnce } from "../../../mime/compose/SignedText.ts";
import type { MailReading } from "../../MailBridge.ts";

export interface PlainText {
  readonly text: string;
  readonly notes: ReadonlyArray<string>;
}

export const NOTHING: PlainText = { text: "", notes: [] };

const FLATTENED =
  "Through Mail, Markdown becomes plain text, which Mail wraps as a quotation. The connect command lets an account send formatted mail.";
const NO_PICTURES = "Through Mail, the signature is plain text, without its pictures.";

export const signatureText = Effect.fnUntraced(function* (reading: MailReading, account: Account | undefined) {
  if (account === undefined || reading.signature === undefined) return NOTHING;
  const { signature, notes } = yield* reading.signature(account);
  return { text: signature?.text ?? "", notes: signature?.pictures.length ? [...notes, NO_PICTURES] : notes };
});

export const plainBody = Effect.fnUntraced(function* (body: string, format: Format | undefined, signature: PlainText) {
  const isMarkdown = format === "markdown" && body.trim() !== "";
  const text = isMarkdown
    ? (yield* Effect.promise(() => import("../../../mime/compose/Markdown.ts"))).markdownToText(body)
    : body;
  return {
    text: signedOnce(text, signature.text),
    notes: [...(isMarkdown ? [FLATTENED] : []), ...signature.notes],
  } satisfies PlainText;
});
