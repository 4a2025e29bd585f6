/** The messages that the user has selected. Null when Mail is not running, since asking would launch it. */
import { ON_MY_MAC } from "../../domain/Mail.ts";
import type { JxaMessage } from "./lib/Jxa.ts";
import { attempt, entry, ifExists } from "./lib/Session.ts";

export interface SelectionInput {
  readonly most: number;
  /** Mail's database knows where a message is; without it, Mail is asked. */
  readonly withPlaces: boolean;
}

export interface SelectedRow {
  readonly number: number;
  /** The name is a leaf or a whole path. On Gmail it is All Mail, or missing, as Mail cannot always reach that by name. */
  readonly accountId?: string | undefined;
  readonly mailboxName?: string | undefined;
}

export interface SelectionOutput {
  readonly rows: ReadonlyArray<SelectedRow>;
  /** With those that were not read. */
  readonly count: number;
}

const placeOf = ({ mailbox }: JxaMessage) => ({
  accountId: attempt(() => mailbox.account()?.id() ?? ON_MY_MAC.id),
  mailboxName: attempt(() => mailbox.name().normalize("NFC")),
});

export const run = entry(({ most, withPlaces }: SelectionInput, session): SelectionOutput | null => {
  if (!session.mail.running()) return null;
  // Unlike a viewer's `selectedMessages`, this needs no window.
  const selected = ifExists(() => session.mail.selection()) ?? [];
  const rows = selected.slice(0, most).flatMap((message) => {
    session.checkDeadline();
    const number = attempt(() => message.id());
    return number === undefined ? [] : { number, ...(withPlaces && placeOf(message)) };
  });
  return { rows, count: selected.length };
});
