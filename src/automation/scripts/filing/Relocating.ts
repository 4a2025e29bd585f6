/** Gives the commands to move and delete. Mail answers neither, so the caller watches. Nothing is copied and deleted. */
import { roleByName } from "../../../domain/Roles.ts";
import type { JxaMailbox, JxaMessage } from "../lib/Jxa.ts";
import { findMailbox, type FoundMailbox, isStillThere, type MailboxAddress, mailboxesWhere } from "../lib/Mailboxes.ts";
import { leafOf } from "../lib/Paths.ts";
import { ErrorNumber } from "../lib/Protocol.ts";
import { attempt, errorNumberOf, type Session } from "../lib/Session.ts";
import { member } from "../lib/Table.ts";
import { childrenOf } from "../lib/Unified.ts";
import type { ChangeInput, ChangeOutput, Refusal, Relocation, Report } from "./ChangeProtocol.ts";
import { commanded, type Found, survey } from "./Survey.ts";

/** How the messages of one mailbox are moved or deleted. */
interface Way {
  /** The report for a message that must get no command, or else the command. */
  readonly forMessage: (found: Found) => Report | ((message: JxaMessage) => void);
  readonly facts?: Pick<ChangeOutput, "trash" | "mayBeExchange">;
}

const refusing = (reason: Refusal): Way => ({ forMessage: () => ({ _tag: "Refused", reason }) });

/** A mailbox is named by position, which shifts when another is made or removed. This one follows it. */
const tracked = (session: Session, address: MailboxAddress, first: FoundMailbox): (() => JxaMailbox) => {
  let found = first;
  return () => {
    const current = isStillThere(found) ? found : findMailbox(session, address);
    if (current === undefined) throw new Error(`The mailbox "${address.path}" has disappeared.`);
    found = current;
    return found.mailbox;
  };
};

/** On some Macs `move` fails on a draft, and only setting its mailbox moves it. */
const moveTo = (session: Session, target: () => JxaMailbox, mayBeDraft: boolean) => (message: JxaMessage) => {
  try {
    session.mail.move(message, { to: target() });
  } catch (error) {
    if (!mayBeDraft || errorNumberOf(error) !== ErrorNumber.handlerFailed) throw error;
    message.mailbox = target();
  }
};

const moving = (session: Session, place: FoundMailbox, to: MailboxAddress, drafts: ReadonlySet<number>): Way => {
  const target = findMailbox(session, to);
  if (target === undefined) return refusing("no-target");
  if (target.owner.id === place.owner.id && target.position === place.position) {
    return { forMessage: ({ before }) => ({ _tag: "AsAsked", before }) };
  }
  const { account } = target.owner;
  const type = account && (attempt(() => account.accountType()) ?? "");
  const mailbox = tracked(session, to, target);
  return {
    forMessage: ({ identity }) => moveTo(session, mailbox, drafts.has(identity.number)),
    facts: { mayBeExchange: type !== undefined && !["imap", "iCloud", "pop"].includes(type) },
  };
};

const trashOf = (session: Session, { owner }: FoundMailbox) => {
  const announced = childrenOf(session.mail.trashMailbox).find(({ accountId }) => accountId === owner.id);
  if (announced !== undefined) return { name: announced.name, mailbox: () => announced.mailbox };
  if (owner.account !== undefined) return undefined;
  // On My Mac is no account, so Mail may not name its Trash.
  const isTrash = (path: string) => roleByName(path) === "trash";
  const [local] = mailboxesWhere(session, owner, isTrash, isTrash);
  if (local === undefined) return undefined;
  const name = (owner.names[local.position] ?? "").normalize("NFC");
  return { name, mailbox: tracked(session, { accountId: owner.id, path: name }, local) };
};

const deleting = (session: Session, place: FoundMailbox, from: MailboxAddress, drafts: ReadonlySet<number>): Way => {
  const trash = trashOf(session, place);
  if (trash === undefined) return refusing("no-trash");
  if (from.path.split("/").slice(0, -1).includes(leafOf(trash.name))) return refusing("in-trash");
  const isNamedAsTrash = leafOf(place.owner.names[place.position] ?? "").normalize("NFC") === leafOf(trash.name);
  const isInTrash = (id: number) => isNamedAsTrash && trash.mailbox().messages.whose({ id }).length > 0;
  const keepsDeleted = attempt(() => place.owner.account?.moveDeletedMessagesToTrash());
  return {
    forMessage: ({ identity: { number } }) => {
      // Deleting what Trash holds erases it.
      if (isInTrash(number)) return { _tag: "Refused", reason: "in-trash" };
      // `delete` can ignore a draft. It erases where the account is set to, and nothing says what it does On My Mac.
      if (drafts.has(number) || !keepsDeleted) return moveTo(session, trash.mailbox, drafts.has(number));
      return (message) => session.mail.delete(message);
    },
    facts: { trash: trash.name },
  };
};

export const relocate = (session: Session, place: FoundMailbox, change: Relocation, input: ChangeInput) => {
  const { mailbox, messages, budgetMillis } = input;
  const { mostCommands } = change;
  const drafts = new Set(change.drafts);
  const [way, { confirm }] = session.beforeActing(
    () =>
      [
        change._tag === "Move"
          ? moving(session, place, change.target, drafts)
          : deleting(session, place, mailbox, drafts),
        survey(session, place, input, Math.min(messages.length, mostCommands)),
      ] as const,
  );
  const source = tracked(session, mailbox, place);
  const reports: Array<Report> = [];
  let commands = 0;
  const reading = <A>(steps: () => A): A => (commands > 0 ? steps() : session.beforeActing(steps));

  for (const known of messages) {
    if (commands >= mostCommands || (reports.length > 0 && session.elapsedMillis() >= budgetMillis)) break;
    const found = reading(() => confirm(known));
    const next = found && reading(() => way.forMessage(found));
    if (found === undefined || typeof next !== "function") {
      reports.push(typeof next === "object" ? next : { _tag: "NotFound" });
      continue;
    }
    commands++;
    const report = commanded(found, () => {
      // Through All Mail, the command would leave the named label alone.
      const { messages: held } = source();
      next(found.direct ? held.byId(known.number) : member(held, known.number));
    });
    reports.push(report);
    if (report.thrown !== null) break;
  }
  return { reports, ...way.facts };
};
