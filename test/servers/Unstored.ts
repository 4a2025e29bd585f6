/** A library with one connected account, whose mail Mail lists and only the server holds. */
import { createLibrary, type LibrarySpec, type NewMessage } from "../../src/simulator/Library.ts";
import { buildMessage } from "../../src/simulator/message/Build.ts";
import type { FakeImap } from "./support/FakeImap.ts";
import { serverAccount } from "./support/ServerAccount.ts";

const ME = "me@work.example";

export interface Unstored extends NewMessage {
  /** In place of its true UID. */
  readonly remoteId?: number;
  readonly onServer?: boolean;
}

/** The first message is the oldest. Gives the value for the setting `servers`; its SMTP server is never dialled. */
export const unstoredLibrary = (
  folder: string,
  server: FakeImap,
  messages: ReadonlyArray<Unstored>,
  { kind = "imap", ...spec }: Partial<LibrarySpec> & { readonly kind?: "imap" | "gmail" } = {},
) => {
  const accounts = [
    { name: "Work", address: ME, kind },
    { name: "Home", address: "me@home.example" },
  ];
  const library = createLibrary(folder, { accounts, ...spec });
  library.transaction(() => {
    for (const [at, message] of messages.entries()) {
      const date = new Date(Date.UTC(2025, 0, 1, 0, at));
      const raw = buildMessage({ from: "ann@example.com", to: ME, messageId: `${at}@example.com`, ...message }, date);
      const remoteId = message.onServer === false ? 99_999 : server.add("INBOX", raw, { date });
      library.addMessage({ storage: "absent", remoteId, size: raw.length, ...message, raw, receivedAt: date });
    }
  });
  library.close();
  return [serverAccount(ME, server.url, server.url.replace("imap", "smtp"))];
};
