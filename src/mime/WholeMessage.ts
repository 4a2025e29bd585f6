/** Writes a message as an `.eml` file: its own bytes, with the parts that Mail keeps in other files put back. */
import { encode as encodeQuotedPrintable, wrap } from "libqp";
import { isAscii } from "node:buffer";
import { writeFile } from "node:fs/promises";
import type { Budget } from "./Budget.ts";
import type { Bytes, MessageSource } from "./MessageSource.ts";
import { children, isMessage, isMultipart, mayEnter, newWalk, type Part, rootPart, type Walk } from "./Parts.ts";
import { DECODING_STEPS, isBlank, isEncoded, type Payload, payloadOf, withBytes } from "./Payload.ts";

/** A whole number of base64 lines, which hold 57 bytes each. */
const CHUNK = 57 * 1024;
const DETACHED_MARK = /^x-apple-content-length:.*\r?\n(?=(?:.+\r?\n)*\r?\n$)/im;

const DETACHED = "Mail has not downloaded all of its parts";
const RECODED = "Mail gave its text already decoded, and not as it was sent";

function* leaves(part: Part, walk: Walk): Generator<Part> {
  if (isMultipart(part)) for (const child of children(part, walk)) yield* leaves(child, walk);
  else if (isMessage(part) && !isEncoded(part) && !isBlank(part.body) && mayEnter(part, walk))
    yield* leaves(rootPart(part.body, walk, part), walk);
  else yield part;
}

function* chunksOf(bytes: Bytes, from = 0, to = bytes.size): Generator<Buffer> {
  for (let start = from; start < to; start += CHUNK) yield Buffer.from(bytes.read(start, Math.min(start + CHUNK, to)));
}

/** A detached file in the transfer encoding that its part declares. */
async function* encoded(part: Part, payload: Payload, lineEnd: string): AsyncGenerator<Buffer | string> {
  const bytes = await payload.open();
  try {
    if (payload.encoding === part.encoding || !isEncoded(part)) yield* chunksOf(bytes);
    else if (part.encoding === "base64")
      for (const chunk of chunksOf(bytes)) yield chunk.toString("base64").replace(/.{1,76}/g, `$&${lineEnd}`);
    else yield wrap(encodeQuotedPrintable(bytes.read(0, bytes.size)), 76).replaceAll("=\r\n", `=${lineEnd}`);
  } finally {
    bytes.close();
  }
}

async function* joined(message: Bytes, detached: ReadonlyMap<Part, Payload>): AsyncGenerator<Buffer | string> {
  let written = 0;
  for (const [part, payload] of detached) {
    const start = part.body.offset ?? 0;
    const near = Math.max(written, start - CHUNK);
    yield* chunksOf(message, written, near);
    const head = message.read(near, start).toString("latin1");
    const lineEnd = head.endsWith("\r\n") ? "\r\n" : "\n";
    // An empty part may lack the blank line after its headers.
    const closed = `${head.replace(/[\r\n]+$/, "")}${lineEnd}${lineEnd}`;
    yield Buffer.from(closed.replace(DETACHED_MARK, ""), "latin1");
    yield* encoded(part, payload, lineEnd);
    written = start + part.body.size;
  }
  yield* chunksOf(message, written);
}

/** Whether text that Mail has turned into UTF-8 still declares something else. */
const isRecoded = ({ parameters, body }: Part, { charset }: Payload) =>
  charset !== undefined && !/^utf-?8$/i.test(parameters["charset"] ?? "utf-8") && !isAscii(body.read(0, body.size));

/** Gives undefined once the file is written, and otherwise why this source is not the whole message. */
export const writeWhole = async (source: MessageSource, path: string, budget: Budget): Promise<string | undefined> => {
  const opened = source.open();
  return withBytes({ ...opened, offset: 0 }, async (message) => {
    if (opened.cutShort) return "its file is cut short";
    const walk = newWalk(source, budget);
    const detached = new Map<Part, Payload>();
    for (const part of leaves(rootPart(message, walk), walk)) {
      const payload = payloadOf(part, source);
      if (payload === undefined) return DETACHED;
      if (isRecoded(part, payload)) return RECODED;
      if (payload.isDetached) detached.set(part, payload);
      budget.count(payload.storedSize * DECODING_STEPS);
    }
    if (source.partial && walk.warnings.size > 0) return "its parts could not all be found";
    await writeFile(path, joined(message, detached), { mode: 0o600 });
    return undefined;
  });
};
