/** An IMAP server in this process, on loopback with TLS, that plays one provider and can break at any command. */
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createSecureContext, TLSSocket } from "node:tls";
import { cert, key } from "./Certificate.ts";
import { converse } from "./imap/Commands.ts";
import { Folders, labelOf } from "./imap/Folders.ts";
import { type Provider, type ProviderName, PROVIDERS } from "./imap/Providers.ts";
import { flagsOf } from "./imap/Queries.ts";
import { headerValues, tokenize } from "./imap/Syntax.ts";
import { PASSWORD } from "./ServerAccount.ts";

/**
 * `before` drops the connection instead of acting, and `after` acts and drops it instead of answering. `refuse`
 * answers NO, `ignore` answers OK without acting, and `hang` never answers.
 */
export type Cut = "before" | "after" | "refuse" | "ignore" | "hang";

/** `command` is as in the log. */
export type CutRule = (command: string) => Cut | undefined;

export interface FakeImapOptions {
  readonly provider?: ProviderName;
  /** Listens in the clear and offers STARTTLS, or with `"never"` does not even offer it. */
  readonly starttls?: boolean | "never";
  readonly password?: string;
}

export interface NewMail {
  readonly flags?: ReadonlyArray<string>;
  /** Further Gmail labels, such as `\Inbox` or `Travel`. */
  readonly labels?: ReadonlyArray<string>;
  readonly date?: Date;
  /** On Gmail, the one in All Mail. */
  readonly uid?: number;
}

const secureContext = createSecureContext({ cert, key });

/** Calls `handle` with each whole command, literals included. */
const readCommands = (socket: Socket, handle: (command: string) => void) => {
  let [pending, scanned] = ["", 0];
  socket.on("data", (chunk: Buffer) => {
    pending += chunk.toString("latin1");
    for (let end; scanned < pending.length && (end = pending.indexOf("\r\n", scanned)) >= 0;) {
      const [, length, unprompted] = /\{(\d+)(\+?)\}$/.exec(pending.slice(scanned, end)) ?? [];
      if (length === undefined) {
        const command = pending.slice(0, end);
        [pending, scanned] = [pending.slice(end + 2), 0];
        handle(command);
      } else {
        scanned = end + 2 + Number(length);
        if (!unprompted) socket.write("+ Go on\r\n");
      }
    }
  });
};

export const startFakeImap = async ({
  provider: name = "plain",
  starttls,
  password = PASSWORD,
}: FakeImapOptions = {}) => {
  const provider: Provider = PROVIDERS[name];
  const host = { provider, folders: new Folders(provider), password };
  const sockets = new Set<Socket>();
  /** The first line of each command, without its tag or a password. */
  const commands: Array<string> = [];
  let rule: CutRule | undefined;

  const serve = (plain: Socket) => {
    let socket = plain;
    const { answer, greeting } = converse(host, () => socket !== plain || starttls === "never");
    const handle = (text: string) => {
      if (socket.destroyed) return;
      const [tag, ...tokens] = tokenize(text);
      const command = tokens[0] === "LOGIN" ? "LOGIN" : text.slice(text.indexOf(" ") + 1).split("\r\n", 1)[0]!;
      commands.push(command);
      const cut = rule?.(command);
      if (cut === "hang") return;
      if (cut === "refuse") return void socket.write(`${String(tag)} NO [UNAVAILABLE] Try again later\r\n`);
      if (cut === "ignore") return void socket.write(`${String(tag)} OK Done\r\n`);
      const reply = cut === "before" ? "" : answer(String(tag), tokens);
      if (cut !== undefined) return void socket.destroy();
      socket.write(reply, "latin1");
      if (command === "LOGOUT") socket.end();
      if (command === "STARTTLS") encrypt();
    };
    const encrypt = () => {
      plain.removeAllListeners("data");
      socket = new TLSSocket(plain, { isServer: true, secureContext }).on("error", () => plain.destroy());
      readCommands(socket, handle);
    };
    sockets.add(plain.on("error", () => plain.destroy()).on("close", () => sockets.delete(plain)));
    if (starttls) readCommands(plain, handle);
    else encrypt();
    socket.write(starttls ? greeting : "* OK Ready\r\n");
  };

  const server = createServer({ noDelay: true }, serve).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const disconnect = () => sockets.forEach((socket) => socket.destroy());

  return {
    port,
    url: `${starttls ? "imap" : "imaps"}://127.0.0.1:${port}`,
    commands,
    openConnections: () => sockets.size,
    createMailbox: (path: string) => void host.folders.create(path),

    /** Makes the mailbox if need be. Gives the UID that Mail would record, which on Gmail is All Mail's. */
    add: (
      path: string,
      raw: string | Uint8Array,
      { flags = [], labels = [], date = new Date(), uid }: NewMail = {},
    ) => {
      const { folders } = host;
      const bytes = Buffer.from(Buffer.from(raw).toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
      const [mail, folder] = [folders.newMail(bytes, flags, date), folders.create(path)];
      (folders.allMail ?? folder).put(mail, uid);
      const inFolder = folders.file(mail, folder);
      for (const label of labels) folders.file(mail, folders.forLabel(label));
      if (mail.flags.delete("\\Deleted")) folder.doomed.add(mail);
      return folders.allMail?.uidOf.get(mail) ?? inFolder;
    },

    /** Takes a message out of a mailbox, as another client would. */
    remove: (path: string, uid: number) => {
      const folder = host.folders.find(path)!;
      host.folders.expunge(folder.byUid.get(uid)!, folder);
    },

    messages: (path: string) => {
      const folder = host.folders.find(path)!;
      return [...folder.byUid].map(([uid, mail]) => ({
        uid,
        raw: mail.raw,
        date: mail.date,
        headerId: headerValues(mail.raw, "message-id")[0]?.replace(/^<|>$/g, ""),
        flags: flagsOf(mail, folder),
        labels: host.folders.allMail ? host.folders.labels(mail).map(labelOf) : [],
      }));
    },

    /** Applies from now on, until the next call. */
    cut: (next?: CutRule) => void (rule = next),
    setPassword: (next: string) => void (host.password = next),
    disconnect,

    /** Back to how it started, on the same port. */
    reset: () => {
      disconnect();
      Object.assign(host, { folders: new Folders(provider), password });
      commands.length = 0;
      rule = undefined;
    },

    close: async () => {
      disconnect();
      await new Promise((resolve) => server.close(resolve));
    },
  };
};

export type FakeImap = Awaited<ReturnType<typeof startFakeImap>>;
