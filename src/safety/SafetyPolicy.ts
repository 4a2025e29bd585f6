/** Decides what an agent may do. A host can supply its own, to ask a human say; every other guard stays in place. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Address } from "../domain/Address.ts";
import type { Change, Recipients } from "../domain/Changes.ts";
import { SafetyPolicyBlock } from "../domain/Errors.ts";
import type { Message, MessageRef } from "../domain/Mail.ts";
import { type ReplyRule, SAFETY_PROFILES, type SafetyProfile, Settings } from "../domain/Settings.ts";

export const ACTIONS = [
  "draft",
  "send",
  "reply",
  "forward",
  "mark",
  "flag",
  "move",
  "archive",
  "delete",
  "undo",
  "save_file",
] as const;

export type Action = (typeof ACTIONS)[number];

/** Changes that are about to be made. A target may be a mailbox that is still to be created. */
export interface ProposedChanges {
  readonly action: Action;
  readonly changes: ReadonlyArray<{ readonly message: MessageRef; readonly change: Change }>;
}

/** A message that is ready to leave. Sender, recipients and subject are what it really holds, not what was asked for. */
export interface ProposedSend extends Recipients {
  readonly action: "send" | "reply" | "forward";
  readonly from: Address;
  readonly subject: string;
  /** The new text, without the quoted original. */
  readonly body: string;
  /** Files from the attachment folder. A forward also carries those of its original. */
  readonly files: ReadonlyArray<{ readonly name: string; readonly sizeBytes: number }>;
  /** The message that is answered or forwarded. */
  readonly original: Message | undefined;
  /** Every recipient but the user. */
  readonly others: ReadonlyArray<Address>;
  /** Those of `others` who are not in the thread. For new mail and a forward, that is all of them. */
  readonly outsiders: ReadonlyArray<Address>;
  /** Whether mail in Sent went to this address. False when that cannot be told. */
  readonly hasWrittenTo: (address: string) => Effect.Effect<boolean>;
}

export type Verdict = { readonly _tag: "Send" } | { readonly _tag: "KeepDraft"; readonly reason: string };

export interface SafetyPolicyShape {
  /** Asked first, before Mail is read or touched. */
  readonly admit: (action: Action) => Effect.Effect<void, SafetyPolicyBlock>;
  /** Asked once for each call that marks, flags, moves, deletes or undoes, before anything changes. */
  readonly reviewChanges: (proposed: ProposedChanges) => Effect.Effect<void, SafetyPolicyBlock>;
  /** Asked when the message is ready. It may take minutes, and other changes go on. A block discards the message. */
  readonly reviewSend: (proposed: ProposedSend) => Effect.Effect<Verdict, SafetyPolicyBlock>;
}

export class SafetyPolicy extends Context.Service<SafetyPolicy, SafetyPolicyShape>()(
  "effect-apple-mail-mcp/SafetyPolicy",
) {}

const DOING: Readonly<Record<Action, string>> = {
  draft: "saving a draft",
  send: "sending new mail",
  reply: "replying",
  forward: "forwarding",
  mark: "marking mail",
  flag: "flagging mail",
  move: "moving mail",
  archive: "archiving mail",
  delete: "deleting mail",
  undo: "undoing a change",
  save_file: "saving a file",
};

/** Why `safe_manage` does not send this message, if it does not. */
const objection = Effect.fnUntraced(function* (proposed: ProposedSend, replies: ReplyRule) {
  if (proposed.action !== "reply") return "safe_manage sends only replies";
  // A host without types can pass any word.
  if (replies !== "send" && replies !== "known") return "APPLE_MAIL_MCP_REPLIES is draft";
  if (proposed.files.length > 0) return "safe_manage does not send a reply that carries files";
  const [outsider] = proposed.outsiders;
  if (outsider !== undefined) return `${outsider.address} is not in the thread`;
  for (const { address } of replies === "known" ? proposed.others : []) {
    if (!(yield* proposed.hasWrittenTo(address))) {
      return `APPLE_MAIL_MCP_REPLIES is known, and no mail to ${address} was found in Sent`;
    }
  }
  return undefined;
});

/** The policy of one of the three profiles. A host's policy can start from it. */
export const forProfile = (profile: SafetyProfile, replies: ReplyRule): SafetyPolicyShape => ({
  admit: (action) => {
    const requiredProfile = action === "send" ? "full_access" : "safe_manage";
    return SAFETY_PROFILES.indexOf(profile) >= SAFETY_PROFILES.indexOf(requiredProfile)
      ? Effect.void
      : Effect.fail(
          new SafetyPolicyBlock({
            message: `The safety profile ${profile} does not allow ${DOING[action]}.`,
            requiredProfile,
          }),
        );
  },
  reviewChanges: () => Effect.void,
  reviewSend: (proposed) =>
    Effect.map(profile === "full_access" ? Effect.undefined : objection(proposed, replies), (reason) =>
      reason === undefined ? { _tag: "Send" } : { _tag: "KeepDraft", reason },
    ),
});

export const layer: Layer.Layer<SafetyPolicy, never, Settings> = Layer.effect(
  SafetyPolicy,
  Effect.map(Settings, ({ safetyProfile, replies }) => forProfile(safetyProfile, replies)),
);
