/** Proves an install on mail of its own, through the tools and under the user's policy, and learns how this Mac behaves. */
import * as Effect from "effect/Effect";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { Directory } from "../../domain/Mail.ts";
import { mailboxWithRole } from "../../domain/Names.ts";
import { Settings } from "../../domain/Settings.ts";
import { scratchFolder } from "../../platform/PrivateFiles.ts";
import { answerTrip } from "./AnswerTrip.ts";
import { failed, failedWith, note } from "./Check.ts";
import { draftTrip } from "./DraftTrip.ts";
import { sendTrip } from "./SendTrip.ts";
import { FILE, switchesShown, TEXT, type Trip } from "./Trip.ts";

const NAME = "Round trip";

/** A Gmail account comes last, since a move there may only add a label. */
const chooseAccount = (directory: Directory) =>
  directory.accounts
    .filter((account) => account.addresses.length > 0 && mailboxWithRole(directory, account, "drafts") !== undefined)
    .toSorted((a, b) => Number(a.usesLabels) - Number(b.usesLabels))[0];

const newSubject = () => `apple-mail-mcp check ${randomBytes(6).toString("hex")}`;

export const roundTrip = Effect.fnUntraced(
  function* (maySend: boolean) {
    const bridge = yield* MailBridge;
    const directory = yield* bridge.directoryFromMail;
    const account = chooseAccount(directory);
    const address = account?.addresses[0];
    if (account === undefined || address === undefined) {
      return [failed(NAME, "no account has an address and Drafts", "Set up an account in Mail.")];
    }
    const target = mailboxWithRole(directory, account, "archive") === undefined ? "inbox" : "archive";
    const trip: Trip = { account, address, subject: newSubject(), target, shown: {} };
    const attachmentRoot = yield* scratchFolder;
    yield* Effect.promise(() => writeFile(join(attachmentRoot, FILE), TEXT));

    const checks = yield* Effect.gen(function* () {
      const drafted = yield* draftTrip(trip);
      return [
        ...drafted,
        ...(drafted.at(-1)?.status === "ok"
          ? yield* answerTrip(trip)
          : [note("Not checked", "replying and forwarding")]),
        ...(maySend
          ? yield* sendTrip({ ...trip, subject: newSubject() })
          : [note("Not checked", "sending; --send does")]),
      ];
    }).pipe(
      Effect.provideService(Settings, { ...(yield* Settings), attachmentRoot, visibleDrafts: true }),
      // A copy of the bridge has no connected accounts, so everything goes through Mail.
      Effect.provideService(MailBridge, { ...bridge }),
    );
    return [...checks, ...switchesShown(trip)];
  },
  Effect.scoped,
  Effect.catch((error) => Effect.succeed([failedWith(NAME, error)])),
);
