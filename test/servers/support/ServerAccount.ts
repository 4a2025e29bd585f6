import type { ServerAccount } from "../../../src/domain/Settings.ts";

/** What every test server accepts, for any login. */
export const PASSWORD = "secret";

/** An entry for the setting `servers`. The URLs need no login: it defaults to the address. */
export const serverAccount = (address: string, imap: string, smtp: string): ServerAccount => ({
  account: address,
  imap,
  smtp,
  password_command: ["echo", PASSWORD],
});
