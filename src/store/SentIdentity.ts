/** The user's addresses and name as the newest mail in Sent shows them, for accounts that do not record them. */
import { addressKey } from "../domain/Address.ts";
import type { Account } from "../domain/Mail.ts";
import { integer, text } from "../platform/Sqlite.ts";
import type { EnvelopeIndex } from "./EnvelopeIndex.ts";
import type { MailboxRow } from "./MailboxRows.ts";
import { FLAGS } from "./MessageRows.ts";

export type Identity = Pick<Account, "addresses" | "fullName">;

const SAMPLE = 300;
/** How much mail makes an address the user's although it goes under another name, as `support@` does. */
const HABIT = 3;

const readSample = (index: EnvelopeIndex, sent: MailboxRow) => {
  const newest =
    sent.source === undefined
      ? "SELECT ROWID AS id FROM messages WHERE mailbox = ? ORDER BY date_received DESC"
      : "SELECT message_id AS id FROM labels WHERE mailbox_id = ? ORDER BY message_id DESC";
  return index
    .statement(
      `SELECT a.address, a.comment, m.flags & ${FLAGS.redirected} AS redirected,
         (SELECT group_concat(lower(b.address), ' ') FROM recipients r JOIN addresses b ON b.ROWID = r.address
          WHERE r.message = m.ROWID) AS recipients
       FROM (${newest} LIMIT ${SAMPLE}) n CROSS JOIN messages m ON m.ROWID = n.id
       JOIN addresses a ON a.ROWID = m.sender WHERE +m.deleted = 0`,
    )
    .all(sent.rowId)
    .filter((row) => integer(row["redirected"]) === 0 && text(row["address"]).includes("@"))
    .map((row) => ({
      address: addressKey(text(row["address"])),
      name: text(row["comment"]),
      recipients: text(row["recipients"]).split(" "),
    }));
};

const commonest = (values: ReadonlyArray<string>): string | undefined => {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].toSorted((a, b) => b[1] - a[1])[0]?.[0];
};

/**
 * Other people's mail can be filed in Sent too, so a sender there is not the user's for that alone. An alias writes
 * to others and not to the user, and either bears the user's name or is in steady use and never written to.
 */
export const completeFromSent = (index: EnvelopeIndex, sent: MailboxRow, recorded: Identity): Identity => {
  const sample = readSample(index, sent);
  const main =
    recorded.addresses.length > 0 ? recorded.addresses : [commonest(sample.map((mail) => mail.address)) ?? []].flat();
  const known = new Set(main.map(addressKey));
  const own = sample.filter((mail) => known.has(mail.address));
  const names = new Set([recorded.fullName, ...own.map((mail) => mail.name)].filter(Boolean));
  const writtenTo = new Set(own.flatMap((mail) => mail.recipients));
  const others = sample.filter((mail) => !known.has(mail.address) && !mail.recipients.some((to) => known.has(to)));
  const aliases = [...new Set(others.map((mail) => mail.address))].filter((address) => {
    const uses = others.filter((mail) => mail.address === address);
    return uses.some((mail) => names.has(mail.name)) || (uses.length >= HABIT && !writtenTo.has(address));
  });
  return {
    addresses: [...main, ...aliases.toSorted()],
    fullName: recorded.fullName || (commonest(own.map((mail) => mail.name).filter(Boolean)) ?? ""),
  };
};
