/** Decides whether a finished message may leave: our own doubts, then the policy, then the user if they are to be asked. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { addressKey, keysOf } from "../../domain/Address.ts";
import { type Envelope, everyone, recipientsOf } from "../../domain/Changes.ts";
import { Confirmation, type SendToConfirm } from "../../domain/Confirmation.ts";
import { ownFiles } from "../../domain/Content.ts";
import type { Directory } from "../../domain/Mail.ts";
import { Settings } from "../../domain/Settings.ts";
import { orWarned } from "../../platform/Dropped.ts";
import type { Gate } from "../Gate.ts";
import { ACTION_OF, originalOf, type Outgoing } from "./Outgoing.ts";

const sentMailTo =
  (bridge: MailBridge["Service"], { mailboxes }: Directory) =>
  (written: string) => {
    const address = addressKey(written);
    return bridge
      .search({
        filter: { _tag: "Or", filters: (["to", "cc"] as const).map((field) => ({ _tag: "Address", field, address })) },
        scope: mailboxes.filter(({ role }) => role === "sent"),
        limit: 1,
        selecting: true,
      })
      .pipe(
        // Compared again, since a host's search may ignore accents and so pass a look-alike.
        Effect.map(({ messages }) => messages.some(({ to, cc }) => keysOf([...to, ...cc]).includes(address))),
        orWarned("Sent could not be searched", false),
      );
  };

const namesAndSizes = (files: SendToConfirm["files"]) => files.map(({ name, sizeBytes }) => ({ name, sizeBytes }));

const allFilesOf = Effect.fnUntraced(function* ({ composition, draft, files }: Outgoing) {
  if (draft !== undefined) return draft.files;
  if (composition._tag !== "Forward") return files;
  return [...ownFiles(yield* MailBridge.use((bridge) => bridge.read(composition.original))), ...files];
});

const refusalByUser = Effect.fnUntraced(function* (outgoing: Outgoing, send: Omit<SendToConfirm, "files">) {
  const files = namesAndSizes(yield* allFilesOf(outgoing));
  const consent = yield* Confirmation.use((ask) => ask({ ...send, files }));
  return consent._tag === "Yes" ? undefined : consent.reason;
});

/** Why the message stays a draft; undefined when it may leave. A person may take minutes over this. */
export const reasonToKeep = Effect.fnUntraced(function* (
  gate: Gate,
  outgoing: Outgoing,
  envelope: Envelope,
  textForUser: Effect.Effect<string, never, MailBridge>,
) {
  const { composition, thread, own } = outgoing;
  const others = everyone(envelope).filter(({ address }) => !own.has(addressKey(address)));
  const added = new Set(keysOf(everyone(recipientsOf(composition))));
  const doubt = thread?.chosen?.doubt(others.filter(({ address }) => !added.has(addressKey(address))));
  if (doubt !== undefined) return doubt;
  if (envelope.subject.trim() === "") return "it has no subject";

  const proposed = { ...envelope, action: ACTION_OF[composition._tag] };
  const verdict = yield* gate.reviewSend({
    ...proposed,
    body: outgoing.draft?.wholeText ?? outgoing.text,
    files: namesAndSizes(outgoing.files),
    original: originalOf(outgoing),
    others,
    outsiders: others.filter(({ address }) => !thread?.members.has(addressKey(address))),
    hasWrittenTo: sentMailTo(yield* MailBridge, outgoing.directory),
  });
  if (verdict._tag !== "Send") return verdict.reason;
  if ((yield* Settings).confirmSends !== true) return undefined;
  return yield* refusalByUser(outgoing, { ...proposed, text: yield* textForUser });
});
