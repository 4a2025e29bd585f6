/** Compiles a query for the bridge in use, which may be a host's own that predates some operators. */
import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/Errors.ts";
import type { Directory } from "../domain/Mail.ts";
import { usedOf } from "../search/Match.ts";
import { compileSearch, type QueryInput } from "../search/Query.ts";
import { MailBridge } from "./MailBridge.ts";

/** A bridge that overlooks these would match more mail than was asked for, so it is asked first, about no mailbox. */
export const compileQuery = Effect.fnUntraced(function* (input: QueryInput, directory: Directory) {
  const compiled = yield* compileSearch(input, directory);
  const operator = usedOf(compiled.filter, ["attachment:", "flag:", "is:bulk"]);
  if (operator === undefined) return compiled;
  const { extended } = yield* (yield* MailBridge).search({ filter: compiled.filter, scope: [], limit: 1 });
  return extended
    ? compiled
    : yield* new InvalidInput({
        message: `${operator} is not supported by this host's bridge to Mail. Search without it.`,
      });
});
