/** Stages a message through any MailBridge. */
import * as Effect from "effect/Effect";
import { addressKey } from "../../../domain/Address.ts";
import type { Composition, Prepared } from "../../../domain/Changes.ts";
import type { Account } from "../../../domain/Mail.ts";
import type { MailBridgeShape } from "../../MailBridge.ts";
import type { Permit } from "../../Permit.ts";
import type { Staged } from "../Routes.ts";
import { NOTHING, plainBody, signatureText } from "./PlainBody.ts";

export const stagedIn = (
  bridge: MailBridgeShape,
  permit: Permit,
  prepared: Prepared,
  more: ReadonlyArray<string>,
): Staged => {
  const { from, to, cc, bcc, subject, notes } = prepared;
  return {
    envelope: { from, to, cc, bcc, subject },
    headerId: undefined,
    notes: [...more, ...notes],
    send: Effect.suspend(() => bridge.send(permit, prepared)),
    callOff: () => false,
    keep: (options) => bridge.keepDraft(permit, prepared, options),
    discard: Effect.suspend(() => bridge.discard(permit, prepared)),
  };
};

export const stage = Effect.fnUntraced(function* (bridge: MailBridgeShape, permit: Permit, asked: Composition) {
  const { format, signature, ...composition } = asked;
  // Any text would cost a forward its formatting.
  const signs = signature === true && !(asked._tag === "Forward" && asked.body.trim() === "");
  const bodyFor = Effect.fnUntraced(function* (account: Account | undefined) {
    const ending = signs ? yield* signatureText(bridge, account) : NOTHING;
    return { ...(yield* plainBody(asked.body, format, ending)), signature: ending.text };
  });
  const staged = (prepared: Prepared, body: Effect.Success<ReturnType<typeof bodyFor>>): Staged => ({
    ...stagedIn(bridge, permit, prepared, body.notes),
    signature: body.signature,
  });

  // Mail's default account shows only in the finished message. It is usually the first.
  const { accounts } = signs && asked.sender === undefined ? yield* bridge.directory : { accounts: [] };
  const body = yield* bodyFor(asked.sender?.account ?? accounts[0]);
  const prepared = yield* bridge.prepare(permit, { ...composition, body: body.text });
  if (!signs || asked.sender !== undefined) return staged(prepared, body);
  const account = accounts.find(({ addresses }) =>
    addresses.map(addressKey).includes(addressKey(prepared.from.address)),
  );
  const right = yield* bodyFor(account);
  if (account === undefined || right.text === body.text) return staged(prepared, { ...body, notes: right.notes });

  yield* bridge.discard(permit, prepared);
  const sender = { account, address: prepared.from.address };
  return staged(yield* bridge.prepare(permit, { ...composition, sender, body: right.text }), right);
});
