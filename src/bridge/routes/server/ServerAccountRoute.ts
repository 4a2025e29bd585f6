/** All that one connected account does through its servers, in one module so that it is loaded when first needed. */
import * as Effect from "effect/Effect";
import type { MailStoreShape } from "../../../store/MailStore.ts";
import type { Route, Sender } from "../Routes.ts";
import { makeServerFiler } from "./filing/ServerFiler.ts";
import * as ServerSender from "./sending/ServerSender.ts";
import type { ServerContext } from "./ServerContext.ts";
import { makeServerReader } from "./ServerReader.ts";
import { wantedFrom } from "./WantedOnServer.ts";

export const make = Effect.fnUntraced(function* (
  given: Omit<ServerContext, "wanted">,
  store: MailStoreShape,
  identities: Sender["identities"],
) {
  const context: ServerContext = { ...given, wanted: wantedFrom(store) };
  const sender = yield* ServerSender.make(context, identities);
  const filerOver = yield* makeServerFiler(context, store);
  return {
    reader: makeServerReader(context),
    route: (mail: Route): Route => ({ sender, filer: filerOver(mail.filer) }),
  };
});

export type ServerAccountRoute = Effect.Success<ReturnType<typeof make>>;
