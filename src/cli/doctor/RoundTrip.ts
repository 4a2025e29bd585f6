/** Proves an install on one draft of its own, through the tools and under the user's policy. It sends nothing. */
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { type MailError, MessageNotFound } from "../../domain/Errors.ts";
import type { Account, Directory } from "../../domain/Mail.ts";
import { mailboxWithRole } from "../../domain/Names.ts";
import { Settings } from "../../domain/Settings.ts";
import { scratchFolder } from "../../platform/PrivateFiles.ts";
import { mailComposeDraft } from "../../tools/catalog/MailComposeDraft.ts";
import { mailDeleteMessage } from "../../tools/catalog/MailDeleteMessage.ts";
import { mailGetAttachment } from "../../tools/catalog/MailGetAttachment.ts";
import { mailGetMessage } from "../../tools/catalog/MailGetMessage.ts";
import { mailMarkMessage } from "../../tools/catalog/MailMarkMessage.ts";
import { mailMoveMessage } from "../../tools/catalog/MailMoveMessage.ts";
import { mailOrganize } from "../../tools/catalog/MailOrganize.ts";
import { mailSearchMessages } from "../../tools/catalog/MailSearchMessages.ts";
import { checkIdentity } from "./Assumptions.ts";
import { type Check, failed, failedWith, note, ok, REPORT_IT } from "./Check.ts";

const TEXT = `Quotes " and \\, 中文 and 🙂 arrive unchanged.`;
const FILE = "检查.txt";

const expect = (name: string, holds: boolean, what: string) =>
  holds ? ok(name, what) : failed(name, `expected: ${what}`, REPORT_IT);

const step = <R>(name: string, work: Effect.Effect<Check, MailError, R>) =>
  Effect.catch(work, (error) => Effect.succeed(failedWith(name, error)));

/** A Gmail account comes last, since a move there may only add a label. */
const chooseAccount = (directory: Directory) =>
  directory.accounts
    .filter((account) => account.addresses.length > 0 && mailboxWithRole(directory, account, "drafts") !== undefined)
    .toSorted((a, b) => Number(a.usesLabels) - Number(b.usesLabels))[0];

const stepsOn = Effect.fnUntraced(function* (directory: Directory, account: Account, subject: string) {
  const bridge = yield* MailBridge;
  // Looked up before each step: Mail can save a draft again under a new id, and its files lag behind it.
  const idIn = (mailbox: string) =>
    mailSearchMessages.run({ query: `subject:"${subject}"`, account: account.id, mailbox }).pipe(
      Effect.flatMap(({ results }) => Effect.fromNullishOr(results.find((result) => result.subject === subject))),
      Effect.retry({ while: ({ _tag }) => _tag === "NoSuchElementError", schedule: Schedule.spaced(500), times: 20 }),
      Effect.catchTag("NoSuchElementError", () => new MessageNotFound({ message: "The draft is not listed." })),
      Effect.map(({ message_id }) => message_id),
    );
  const onDraft = <R>(name: string, check: (message_id: string) => Effect.Effect<Check, MailError, R>) =>
    step(name, Effect.flatMap(idIn("drafts"), check));

  const found = yield* onDraft("Find it", () => Effect.succeed(ok("Find it", "listed in Drafts")));
  if (found.status === "failed") return [{ ...found, fix: `Delete the test draft in Mail by hand. ${REPORT_IT}` }];

  const target = mailboxWithRole(directory, account, "archive") === undefined ? "inbox" : "archive";
  let place = "drafts";
  return [
    found,
    yield* onDraft("Message identity", (id) => Effect.flatMap(bridge.find(id), checkIdentity)),
    yield* onDraft("Read it", (message_id) =>
      Effect.map(mailGetMessage.run({ message_id, include: ["html"] }), ({ body_text, html }) => {
        const wrapped = html?.includes('type="cite"') ? "Mail wraps it as a quotation" : "Mail does not wrap it";
        return expect("Read it", body_text.includes(TEXT), `the text is whole; ${wrapped}`);
      }),
    ),
    yield* onDraft("Read its file", (message_id) =>
      Effect.map(mailGetAttachment.run({ message_id, attachment: FILE }), ({ text }) =>
        expect("Read its file", text === TEXT, "the file is whole"),
      ),
    ),
    yield* onDraft(
      "Mark it",
      Effect.fnUntraced(function* (message_id) {
        const { isRead } = yield* bridge.find(message_id);
        yield* mailMarkMessage.run({ message_id, is_read: !isRead });
        yield* mailOrganize.run({ action: "flag", flag_color: "green", message_ids: [message_id] });
        const marked = yield* Effect.repeat(bridge.find(message_id), {
          until: (now) => now.isRead !== isRead && now.flagColor === "green",
          schedule: Schedule.spaced(500),
          times: 6,
        });
        return marked.isRead !== isRead && marked.flagColor !== "green"
          ? note("Mark it", "the read state shows, but not the flag's colour")
          : expect("Mark it", marked.isRead !== isRead, "the read state and the flag's colour show");
      }),
    ),
    yield* onDraft("Move it", (message_id) =>
      mailMoveMessage.run({ message_id, target_mailbox: target }).pipe(
        Effect.map(() => ok("Move it", `it left Drafts and reached the ${(place = target)}`)),
        Effect.catchIf(
          (error) => error._tag === "ChangeNotConfirmed" && account.usesLabels,
          () => Effect.succeed(note("Move it", "on Gmail, Mail does not take the old label off")),
        ),
      ),
    ),
    yield* step(
      "Delete it",
      Effect.flatMap(idIn(place), (message_id) =>
        Effect.as(mailDeleteMessage.run({ message_id }), ok("Delete it", "it went to Trash")),
      ),
    ),
  ];
});

const NAME = "Make a draft";

export const roundTrip = Effect.gen(function* () {
  const directory = yield* (yield* MailBridge).directoryFromMail;
  const account = chooseAccount(directory);
  if (account === undefined)
    return [failed(NAME, "no account has an address and Drafts", "Set up an account in Mail.")];
  const subject = `apple-mail-mcp check ${randomBytes(6).toString("hex")}`;
  const attachmentRoot = yield* scratchFolder;
  yield* Effect.promise(() => writeFile(join(attachmentRoot, FILE), TEXT));
  yield* Effect.provideService(
    mailComposeDraft.run({
      to: account.addresses.slice(0, 1),
      subject,
      body: TEXT,
      attachments: [FILE],
      from_account: account.id,
    }),
    Settings,
    { ...(yield* Settings), attachmentRoot, visibleDrafts: false },
  );
  return [ok(NAME, "Mail kept its sender, recipient, text and file"), ...(yield* stepsOn(directory, account, subject))];
}).pipe(
  Effect.scoped,
  Effect.catch((error) => Effect.succeed([failedWith(NAME, error)])),
);
