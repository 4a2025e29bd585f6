/** How much has been downloaded for each account in the background. It is on disk, so a restart earns nothing. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { ensurePrivateFile } from "../../../../platform/PrivateFiles.ts";

const DAY_MILLIS = 24 * 60 * 60 * 1000;

const decode = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.Record(Schema.String, Schema.Struct({ since: Schema.Finite, bytes: Schema.Finite }))),
);

/** A day starts with its first download. The caller holds the lock on the folder's downloads. */
export const dailyAllowance = (folder: string, accountId: string, bytesPerDay: number) => {
  const current = Effect.flatMap(Clock.currentTimeMillis, (now) =>
    Effect.try(() => {
      const path = ensurePrivateFile(folder, "downloaded.json");
      const all = Option.getOrUndefined(decode(readFileSync(path, "utf8"))) ?? {};
      const recorded = all[accountId];
      // A clock that was set far back must not end downloads until it has caught up.
      const isToday = recorded !== undefined && Math.abs(now - recorded.since) < DAY_MILLIS;
      return { path, all, today: isToday ? recorded : { since: now, bytes: 0 } };
    }),
  );

  return {
    left: Effect.map(current, ({ today }) => bytesPerDay - today.bytes),
    spend: (bytes: number) =>
      Effect.flatMap(current, ({ path, all, today }) =>
        Effect.try(() => {
          const next = { ...all, [accountId]: { ...today, bytes: Math.max(0, today.bytes + bytes) } };
          writeFileSync(`${path}.next`, JSON.stringify(next), { mode: 0o600 });
          renameSync(`${path}.next`, path);
        }),
      ),
  };
};
