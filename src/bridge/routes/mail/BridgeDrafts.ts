/** Opens a saved draft through any MailBridge. No script can edit or send one, so it is made again and then removed. */
import * as Effect from "effect/Effect";
import { type AttachmentInfo, ownFiles } from "../../../domain/Content.ts";
import { type AccessError, ChangeNotConfirmed, type MessageNotFound } from "../../../domain/Errors.ts";
import { Limits } from "../../../domain/Limits.ts";
import type { Message, MessageRef } from "../../../domain/Mail.ts";
import { FORWARDED } from "../../../mime/compose/Quoting.ts";
import { offloaded } from "../../../mime/Offload.ts";
import { withoutSignature } from "../../../mime/compose/SignedText.ts";
import type { HeldDraft, MailBridgeShape } from "../../MailBridge.ts";
import type { Permit } from "../../Permit.ts";
import type { DraftOrigin, OpenDraft } from "../Routes.ts";
import { restage } from "./Restaging.ts";
import { signatureText } from "./PlainBody.ts";

const readPlain = offloaded("plainDraft");

/** For a bridge that cannot follow a draft: its copy stays where it is, and is deleted like any message. */
const heldAsItIs = (bridge: MailBridgeShape, permit: Permit, copy: MessageRef): HeldDraft => ({
  copy,
  follow: Effect.succeed(copy),
  remove: () =>
    Effect.map(
      bridge.change(permit, { _tag: "Delete" }, [copy], Limits.answerWithinMillis),
      ([outcome]) => outcome?._tag === "Done",
    ),
});

export const openDraft = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  permit: Permit,
  listed: Message,
  origin: DraftOrigin | undefined,
) {
  const held = yield* bridge.holdDraft?.(permit, listed) ?? Effect.succeed(heldAsItIs(bridge, permit, listed));
  let message = held.copy.number === listed.number ? listed : { ...listed, ...held.copy, sender: listed.sender };

  /** Mail can give the copy a new id at any moment, and only reading is repeated. */
  const following = <A, R>(
    read: (copy: Message) => Effect.Effect<A, AccessError | MessageNotFound, R>,
    triesLeft = 2,
  ): Effect.Effect<A, AccessError | MessageNotFound, R> =>
    Effect.suspend(() => read(message)).pipe(
      Effect.catchTag(["MailUnavailable", "MessageNotFound"], (error) =>
        Effect.flatMap(held.follow, (copy) => {
          if (triesLeft === 0 || copy.number === message.number) return error;
          message = { ...message, ...copy, sender: listed.sender };
          return following(read, triesLeft - 1);
        }),
      ),
    );
  const stageFile = (file: AttachmentInfo) => following((copy) => bridge.stageAttachment(copy, file));

  const content = yield* following((copy) => bridge.read(copy));
  const introduction = origin && (origin._tag === "Forward" ? FORWARDED : (origin.original?.sender.address ?? ""));
  const parts = yield* Effect.promise(() => readPlain({ content, introduction }));
  const { account } = listed.mailbox;
  const signature = yield* signatureText(bridge, account);
  const words = parts.words.text;
  const unsigned = withoutSignature(words, signature.text);
  const saved = { account, origin, content, parts, signature, unsigned, stageFile };

  let replacement: MessageRef | undefined;
  const stillThere = new ChangeNotConfirmed({
    message: "It was not seen to go.",
    nowIn: [listed.mailbox.path],
    labelAdded: false,
  });

  return {
    content,
    text: [unsigned ?? words, parts.answers].filter(Boolean).join("\n\n"),
    files: ownFiles(content),
    stageFile,
    stage: (revision) =>
      Effect.map(restage(bridge, permit, saved, revision), (staged) => ({
        ...staged,
        keep: (options) => Effect.tap(staged.keep(options), ({ draft }) => Effect.sync(() => (replacement = draft))),
      })),
    remove: Effect.flatMap(
      Effect.suspend(() => held.remove(replacement)),
      (isGone) => (isGone ? Effect.void : stillThere),
    ),
  } satisfies OpenDraft;
});
