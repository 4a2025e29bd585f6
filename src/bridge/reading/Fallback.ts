/** Turns to scripts when the store cannot answer, and names both causes when they cannot either. */
import * as Effect from "effect/Effect";
import { InvalidInput, MailUnavailable, PermissionDenied } from "../../domain/Errors.ts";
import { combineCoverage, type Coverage } from "../../domain/Mail.ts";
import { StoreUnavailable } from "../../store/MailStore.ts";

const withBothCauses = <E>(error: E, store: StoreUnavailable): E | MailUnavailable | PermissionDenied => {
  if (store.state === "off") return error;
  const cause = new AggregateError([store, error]);
  if (error instanceof PermissionDenied) {
    return new PermissionDenied({ permission: error.permission, message: `${error.message} ${store.message}`, cause });
  }
  if (!(error instanceof MailUnavailable)) return error;
  const message = `${store.message} Scripts cannot read instead: ${error.message}`;
  return store.state === "denied"
    ? new PermissionDenied({ permission: "full_disk_access", message, cause })
    : new MailUnavailable({ message, cause });
};

export const withoutStore = <A, E, ScriptError>(
  fromStore: Effect.Effect<A, E | StoreUnavailable>,
  fromScripts: (cause: StoreUnavailable) => Effect.Effect<A, ScriptError>,
) =>
  Effect.catchIf(
    fromStore,
    (error) => error instanceof StoreUnavailable,
    (cause) => Effect.mapError(fromScripts(cause), (error) => withBothCauses(error, cause)),
  );

/** Has an answer say that it came from scripts, and why. */
export const noting = <A extends { readonly coverage: Coverage }, E>(
  cause: StoreUnavailable,
  read: Effect.Effect<A, E>,
) =>
  Effect.map(read, (answer): A => ({
    ...answer,
    coverage: combineCoverage(answer.coverage, {
      complete: true,
      note: `Read through scripts, so a preview may be empty. ${cause.message}`,
    }),
  }));

/** Has the refusal of a search that needs the files say why they are not read. */
export const explaining = <A, E>(cause: StoreUnavailable, search: Effect.Effect<A, E | InvalidInput>) =>
  Effect.mapError(search, (error) =>
    error instanceof InvalidInput ? new InvalidInput({ message: `${error.message} ${cause.message}` }) : error,
  );
