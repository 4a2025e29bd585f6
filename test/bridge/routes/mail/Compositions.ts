/** Plain messages to prepare, which a test changes where it matters. */
import type { Composition } from "../../../../src/domain/Changes.ts";
import type { Message } from "../../../../src/domain/Mail.ts";

type Given<Tag> = Partial<Extract<Composition, { _tag: Tag }>>;

export const person = (address: string, name = "") => ({ name, address });
export const BOB = person("bob@example.com");

export const fresh = (given: Given<"New"> = {}): Composition => ({
  _tag: "New",
  sender: undefined,
  subject: "Plan",
  body: "See you at ten.",
  files: [],
  to: [BOB],
  cc: [],
  bcc: [],
  ...given,
});

const answering = (original: Message) => ({
  original,
  sender: { account: original.mailbox.account, address: original.mailbox.account.addresses[0] ?? "me@home.example" },
  files: [],
});
export const reply = (original: Message, given: Given<"Reply"> = {}): Composition => ({
  _tag: "Reply",
  ...answering(original),
  body: "Agreed.",
  replyAll: false,
  ...given,
});
export const forward = (original: Message, body = "", given: Given<"Forward"> = {}): Composition => ({
  _tag: "Forward",
  ...answering(original),
  body,
  to: [BOB],
  ...given,
});
