/**
 * JSON-RPC with one message on each line. The SDK's own transport leaves bad JSON, a malformed request and a batch
 * without an answer, and ends the connection at a long line.
 */
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Readable, Writable } from "node:stream";
import { Limits } from "../domain/Limits.ts";

/** The one revision of MCP that has batches. */
const WITH_BATCHES = "2025-03-26";
const NEWLINE = 0x0a;
const EDGE_BYTES = 256;
const ID = String.raw`"id"\s*:\s*(?:(-?\d+)|"([^"\\]*)")`;

/** Clients write the id before or after the parameters, so one of a request's two ends holds it. */
const idAtEdges = (head: string, tail: string): string | number | undefined => {
  const [, number, text] =
    new RegExp(`${ID}[^{}]*}\\s*$`).exec(tail) ?? new RegExp(`^\\s*{[^{]*?${ID}`).exec(head) ?? [];
  return number === undefined ? text : Number(number);
};

/** Takes chunks and passes whole lines on. Of a line past the request limit, only the two ends are kept. */
const splitLines = (onLine: (line: string) => void, onTooLong: (id: string | number | undefined) => void) => {
  let pieces: Array<Buffer> = [];
  let size = 0;
  return (chunk: Buffer) => {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      size += end - start;
      start = end;
      const tooLong = size > Limits.requestBytes;
      if (tooLong) {
        const kept = Buffer.concat(pieces);
        pieces = [kept.subarray(0, EDGE_BYTES), kept.subarray(-EDGE_BYTES)];
      }
      if (chunk[end - 1] !== NEWLINE) continue;
      if (tooLong) onTooLong(idAtEdges(String(pieces[0]), String(pieces[1])));
      else onLine(Buffer.concat(pieces).toString());
      pieces = [];
      size = 0;
    }
  };
};

const failure = (id: string | number | undefined, code: ErrorCode, message: string) => ({
  jsonrpc: "2.0",
  id: id ?? null,
  error: { code, message },
});

/** A broken answer to a request of ours gets none in return. */
const refusalOf = (value: unknown): object | undefined => {
  const { id, method, params, ...rest }: Record<string, unknown> = typeof value === "object" ? { ...value } : {};
  if ("result" in rest || "error" in rest) return undefined;
  const known = typeof id === "string" || typeof id === "number" ? id : undefined;
  const isOnlyParams =
    params !== undefined &&
    JSONRPCMessageSchema.safeParse({ ...rest, method, ...(id !== undefined && { id }) }).success;
  if (!isOnlyParams) return failure(known, ErrorCode.InvalidRequest, "This is not a JSON-RPC 2.0 request.");
  return known === undefined ? undefined : failure(known, ErrorCode.InvalidParams, "params is not a valid object.");
};

interface Batch {
  readonly waiting: Set<unknown>;
  readonly answers: Array<object>;
}

export class LineTransport implements Transport {
  onmessage?: NonNullable<Transport["onmessage"]>;
  onclose?: () => void;

  readonly #input: Readable;
  readonly #output: Writable;
  readonly #batches = new Set<Batch>();
  #takesBatches = false;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {}

  /** Begins to read, and resolves when the client has gone. */
  listen(): Promise<unknown> {
    const tooLarge = `INVALID_INPUT: The request is larger than the limit of ${Limits.requestBytes / 2 ** 20} MB.`;
    const take = splitLines(
      (line) => this.#read(line),
      (id) => this.#write(failure(id, ErrorCode.InvalidRequest, tooLarge)),
    );
    return new Promise((resolve) => {
      this.#input.on("data", take).on("end", resolve).on("error", resolve);
      this.#output.on("error", resolve);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message || !this.#settle(message.id, [message])) this.#write(message);
  }

  async close(): Promise<void> {
    this.#input.pause();
    this.onclose?.();
  }

  #write(value: object): void {
    this.#output.write(`${JSON.stringify(value)}\n`);
  }

  /** Counts a request of a batch as dealt with, and writes the batch's answers after its last. False for any other. */
  #settle(id: unknown, answers: ReadonlyArray<object>): boolean {
    const batch = [...this.#batches].find(({ waiting }) => waiting.delete(id));
    if (batch === undefined) return false;
    batch.answers.push(...answers);
    this.#flush(batch);
    return true;
  }

  #flush(batch: Batch): void {
    if (batch.waiting.size === 0 && this.#batches.delete(batch) && batch.answers.length > 0) this.#write(batch.answers);
  }

  #read(line: string): void {
    if (line.trim() === "") return;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      return this.#write(failure(undefined, ErrorCode.ParseError, "The line is not JSON."));
    }
    if (Array.isArray(value)) return this.#readBatch(value);
    const message = JSONRPCMessageSchema.safeParse(value).data;
    if (message !== undefined) return this.#deliver(message);
    const refusal = refusalOf(value);
    if (refusal !== undefined) this.#write(refusal);
  }

  #readBatch(values: ReadonlyArray<unknown>): void {
    if (!this.#takesBatches || values.length === 0) {
      const message = `A batch needs at least one message and revision ${WITH_BATCHES} of MCP. Send one message on each line.`;
      return this.#write(failure(undefined, ErrorCode.InvalidRequest, message));
    }
    const parsed = values.map((value) => JSONRPCMessageSchema.safeParse(value).data);
    const messages = parsed.filter((message) => message !== undefined);
    const batch: Batch = {
      waiting: new Set(messages.flatMap((message) => ("method" in message && "id" in message ? message.id : []))),
      answers: values.flatMap((value, at) => (parsed[at] === undefined ? (refusalOf(value) ?? []) : [])),
    };
    this.#batches.add(batch);
    for (const message of messages) this.#deliver(message);
    this.#flush(batch);
  }

  #deliver(message: JSONRPCMessage): void {
    if ("method" in message && message.method === "initialize") {
      this.#takesBatches = message.params?.["protocolVersion"] === WITH_BATCHES;
    } else if ("method" in message && message.method === "notifications/cancelled") {
      this.#settle(message.params?.["requestId"], []);
    }
    this.onmessage?.(message);
  }
}
