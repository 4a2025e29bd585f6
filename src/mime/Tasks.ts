/** The work on a sender's bytes that can move to a worker thread. Inputs and outputs are plain data, but for `source`. */
import type { MessageContent } from "../domain/Content.ts";
import type { Budget } from "./Budget.ts";
import { type DraftContext, readDraftBody } from "./compose/DraftBody.ts";
import { type PlainDraftInput, plainDraftOf } from "./compose/PlainDraft.ts";
import { quotableOf } from "./compose/Quotable.ts";
import { headersIn } from "./Headers.ts";
import { readHeaders, readMessage, readPart, readTextStart, writePart } from "./MessageParser.ts";
import type { MessageSource } from "./MessageSource.ts";
import { mapTexts, pack } from "./PackedText.ts";
import { newTextOf } from "./Quotes.ts";
import { writeWhole } from "./WholeMessage.ts";

type From<More = unknown> = { readonly source: MessageSource } & More;

const table = {
  message: async ({ source }: From, budget: Budget) => {
    const { text, html, passages, ...rest } = await readMessage(source, budget);
    return { ...rest, body: await mapTexts({ text, html, ...(passages && { passages }) }, pack) };
  },
  headerBlock: async ({ block }: { readonly block: string }, budget: Budget) => headersIn(block, budget),
  headers: ({ source }: From, budget: Budget) => readHeaders(source, budget),
  textStart: ({ source, maxChars }: From<{ readonly maxChars: number }>, budget: Budget) =>
    readTextStart(source, maxChars, budget),
  part: ({ source, number }: From<{ readonly number: string }>, budget: Budget): Promise<Uint8Array | undefined> =>
    readPart(source, number, Infinity, budget),
  writePart: ({ source, number, path }: From<{ readonly number: string; readonly path: string }>, budget: Budget) =>
    writePart(source, number, path, budget),
  writeWhole: ({ source, path }: From<{ readonly path: string }>, budget: Budget) => writeWhole(source, path, budget),
  quotable: async ({ content }: { readonly content: MessageContent }, budget: Budget) => quotableOf(content, budget),
  draftBody: ({ source, ...context }: From<DraftContext>, budget: Budget) => readDraftBody(source, context, budget),
  plainDraft: async (input: PlainDraftInput, budget: Budget) => plainDraftOf(input, budget),
  newText: async ({ bodies }: { readonly bodies: ReadonlyArray<string> }, budget: Budget) => {
    for (const { length } of bodies) budget.count(length * 500);
    return newTextOf(bodies);
  },
};

export type TaskName = keyof typeof table;
export type Input<Name extends TaskName> = Parameters<(typeof table)[Name]>[0];
export type Output<Name extends TaskName> = Awaited<ReturnType<(typeof table)[Name]>>;

export const tasks: { [Name in TaskName]: (input: Input<Name>, budget: Budget) => Promise<Output<Name>> } = table;
