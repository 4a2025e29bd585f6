/** Where mail may be moved to. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { InvalidInput, TargetAmbiguous, TargetNotFound } from "../../domain/Errors.ts";
import type { Intent } from "../../domain/Item.ts";
import {
  type Account,
  accountWithId,
  type Directory,
  isOnlyOnServer,
  listedIn,
  type Mailbox,
  type MessageRef,
  unlistedMailbox,
} from "../../domain/Mail.ts";
import {
  describeMailbox,
  mailboxWithRole,
  placeOfTarget,
  resolveTarget,
  resolveTargetAccount,
} from "../../domain/Names.ts";
import type { Gate } from "../Gate.ts";
import { servesAs } from "../ThreadCopies.ts";

export interface Move extends Intent {
  readonly change: { readonly _tag: "Move"; readonly target: Mailbox };
}

export interface TargetRequest {
  /** Undefined means the archive. */
  readonly mailbox: string | undefined;
  /** Undefined means the message's own account. */
  readonly account: string | undefined;
  readonly create?: boolean;
}

/** A mistyped name must not wait out a permission prompt. */
const ASK_MILLIS = 15_000;

/** Replies go to whoever is on mail in Sent, so an agent that could put mail there could plant a recipient. */
const refuseSent = (target: Pick<Mailbox, "role" | "path">) =>
  servesAs(target, "sent")
    ? Effect.fail(new InvalidInput({ message: `"${target.path}" is for sent mail, and only undo moves mail there.` }))
    : Effect.void;

const withoutSent = ({ target, message, candidates }: TargetNotFound, { mailboxes }: Directory) => {
  const sent = new Set(mailboxes.filter((mailbox) => servesAs(mailbox, "sent")).map(describeMailbox));
  return new TargetNotFound({ target, message, candidates: candidates.filter((name) => !sent.has(name)) });
};

const newPath = (name: string) => {
  const parts = name
    .normalize("NFC")
    .split("/")
    .map((part) => part.trim());
  return parts.every((part) => /^(?!\.{1,2}$)\P{Cc}{1,200}$/u.test(part))
    ? Effect.succeed(parts.join("/"))
    : Effect.fail(new InvalidInput({ message: `${JSON.stringify(name.slice(0, 200))} cannot be a mailbox's name.` }));
};

/** Mail's database may have no row for a new, empty mailbox. If Mail cannot be asked, the directory stands. */
const askMail = (directory: Directory) =>
  MailBridge.use((bridge) => bridge.directoryFromMail).pipe(
    Effect.timeout(ASK_MILLIS),
    Effect.orElseSucceed(() => directory),
  );

/** The move that the request means for mail of this account, going by the directory alone. */
const moveIn = Effect.fnUntraced(function* (directory: Directory, home: Account, request: TargetRequest) {
  const chosen = request.account === undefined ? home : yield* resolveTargetAccount(directory, request.account);
  const { account, path: name } = yield* placeOfTarget(directory, chosen, request.mailbox ?? "Archive");
  if (request.account !== undefined && account.id !== chosen.id) {
    const message = `The target "${request.mailbox}" names another account than "${request.account}". Give only one.`;
    return yield* new TargetAmbiguous({ target: "account", message, candidates: [account.name, chosen.name] });
  }
  const byRole = request.mailbox === undefined ? mailboxWithRole(directory, account, "archive") : undefined;
  const existing =
    byRole ??
    (yield* Effect.catchTag(resolveTarget(directory, account, name), "TargetNotFound", (error) =>
      request.create === true ? Effect.undefined : Effect.fail(withoutSent(error, directory)),
    ));
  const target = existing ?? unlistedMailbox(account, yield* newPath(name));
  yield* refuseSent(target);
  return { change: { _tag: "Move", target }, createsTarget: existing === undefined } satisfies Move;
});

/** The move that the request means for mail of this account. Mail is asked about a target that the directory lacks. */
export const moveFor = (directory: Directory, home: Account, request: TargetRequest) =>
  Effect.catchTag(moveIn(directory, home, { ...request, create: false }), "TargetNotFound", () =>
    Effect.flatMap(askMail(directory), (fuller) => moveIn(fuller, home, request)),
  );

/** The same for a preview, which asks Mail nothing. */
export const previewedMoveFor: typeof moveFor = (directory, home, request) =>
  Effect.catchTag(moveIn(directory, home, request), "TargetNotFound", (error) => {
    const { target, candidates } = error;
    const message = `${error.message} If it is new and still empty, or is to be made, pass create_target: true.`;
    return Effect.fail(target === "mailbox" ? new TargetNotFound({ target, message, candidates }) : error);
  });

/** A server can have mailboxes that the directory lacks. */
export const hasNoMailbox = (directory: Directory, message: MessageRef): boolean =>
  !isOnlyOnServer(message) && listedIn(directory, message.mailbox) === undefined;

/** A recorded change with its target as things stand now, created if the move says so. */
export const withTarget = Effect.fnUntraced(function* (gate: Gate, known: Directory, intent: Intent) {
  const { change, createsTarget } = intent;
  if (change._tag !== "Move") return change;
  const { account: owner, path } = change.target;
  const directory = listedIn(known, change.target) ? known : yield* askMail(known);
  const account = accountWithId(directory.accounts, owner.id);
  const target =
    listedIn(directory, change.target) ??
    (createsTarget && account ? yield* gate.createMailbox(account, path) : undefined);
  if (target === undefined) {
    const message = `The mailbox "${path}" no longer exists.`;
    return yield* new TargetNotFound({ target: "mailbox", message, candidates: [] });
  }
  if (gate.action !== "undo") yield* refuseSent(target);
  return { ...change, target };
});
