/**
 * Short-lived records that the servers of one library share. Each addition is a file of its own that never changes,
 * so nobody needs a lock and a reader that lists the same names knows that it is up to date.
 */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeCause } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";
import { ensurePrivateFile, libraryStateFolder } from "./PrivateFiles.ts";

export interface ExpiringRecords<Value> {
  /** Oldest first. The same array for as long as nothing is added, dropped or expires. */
  readonly current: Effect.Effect<ReadonlyArray<Value>>;
  readonly add: (values: ReadonlyArray<Value>, lifetimeMillis: number) => Effect.Effect<void>;
  /** Drops, of the records that `current` last gave, those that pass the test. */
  readonly drop: (test: (value: Value) => boolean) => Effect.Effect<void>;
}

/** Its place in the order of additions, when it expires, and a random part. */
const FILE_NAME = /^(\d+)-(\d+)-[\da-f-]+\.json$/;

const describeFile = (name: string) => {
  const [, order, until] = FILE_NAME.exec(name) ?? [];
  return order === undefined ? [] : [{ name, order: Number(order), until: Number(until) }];
};

type File = ReturnType<typeof describeFile>[number];

/** They only refine what is known otherwise, so a file that cannot be read or written is logged and passed over. */
export const expiringRecords = Effect.fnUntraced(function* <Value>(name: string, schema: Schema.Decoder<Value>) {
  const settings = yield* Settings;
  const decode = Schema.decodeUnknownSync(Schema.fromJsonString(Schema.Array(schema)));
  let knownFolder: string | undefined;
  const folder = () => (knownFolder ??= join(libraryStateFolder(settings), name));
  let loaded: ReadonlyArray<File & { readonly values: ReadonlyArray<Value> }> = [];
  let values: ReadonlyArray<Value> = [];

  const orLog = <A>(work: () => A, otherwise: A) =>
    Effect.catch(Effect.try({ try: work, catch: describeCause }), (cause) =>
      Effect.as(Effect.logWarning(`The state folder's "${name}" could not be used: ${cause}`), otherwise),
    );

  const files = () =>
    (existsSync(folder()) ? readdirSync(folder()) : []).flatMap(describeFile).toSorted((a, b) => a.order - b.order);

  const remove = (file: File) => rmSync(join(folder(), file.name), { force: true });

  const write = (order: number, until: number, content: ReadonlyArray<Value>) => {
    const path = ensurePrivateFile(folder(), `${order}-${until}-${randomUUID()}`);
    writeFileSync(path, JSON.stringify(content));
    renameSync(path, `${path}.json`);
  };

  const load = (file: File) =>
    orLog(() => ({ ...file, values: decode(readFileSync(join(folder(), file.name), "utf8")) }), {
      ...file,
      values: [],
    });

  const current = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    const live = (yield* orLog(files, [])).filter(({ until }) => until > now);
    if (live.length === loaded.length && live.every((file, at) => file.name === loaded[at]?.name)) return values;
    const known = new Map(loaded.map((file) => [file.name, Effect.succeed(file)]));
    loaded = yield* Effect.forEach(live, (file) => known.get(file.name) ?? load(file));
    values = loaded.flatMap((file) => file.values);
    return values;
  });

  const add = Effect.fnUntraced(function* (added: ReadonlyArray<Value>, lifetimeMillis: number) {
    if (added.length === 0) return;
    const now = yield* Clock.currentTimeMillis;
    yield* orLog(() => {
      const present = files();
      write((present.at(-1)?.order ?? 0) + 1, Math.ceil(now + lifetimeMillis), added);
      present.filter(({ until }) => until <= now).forEach(remove);
    }, undefined);
  });

  const drop = (test: (value: Value) => boolean) =>
    orLog(() => {
      for (const file of loaded.filter((one) => one.values.some(test))) {
        const kept = file.values.filter((value) => !test(value));
        if (kept.length > 0) write(file.order, file.until, kept);
        remove(file);
      }
    }, undefined);

  return { current, add, drop } satisfies ExpiringRecords<Value>;
});
