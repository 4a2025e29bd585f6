/** `smtp-server` in this process, on loopback with TLS, made to break at any command. */
import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { SMTPServer } from "smtp-server";
import { cert, key } from "./Certificate.ts";
import { PASSWORD } from "./ServerAccount.ts";

export interface Accepted {
  readonly from: string;
  readonly to: ReadonlyArray<string>;
  readonly raw: Buffer;
}

/**
 * `before` drops the connection instead of acting, and `after` acts and drops it instead of answering. `refuse`
 * answers 451, and `hang` acts and never answers.
 */
export type SmtpCut = "before" | "after" | "refuse" | "hang";

/** `command` is its verb, `CONNECT`, `BODY` for the first bytes of the message, or `.` for its end. */
export type SmtpCutRule = (command: string) => SmtpCut | undefined;

/** The library has no hook for every command, so its connections are wrapped. */
interface Connection {
  readonly _socket: Socket;
  _onCommand: (line: Buffer, done?: () => void) => void;
  connectionReady: () => void;
  send: (...reply: ReadonlyArray<unknown>) => void;
  readonly session: { id: string };
}

const failure = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode });

/** It refuses every recipient whose address starts with `refused`, and defers those that start with `later`. */
export const startFakeSmtp = async (options: { readonly pipelining?: boolean; readonly size?: number } = {}) => {
  const accepted: Array<Accepted> = [];
  let rule: SmtpCutRule | undefined;
  let onAccepted: ((mail: Accepted) => void) | undefined;

  const at = (connection: Connection, command: string, act: () => void, refuse: () => void) => {
    if (connection._socket.destroyed) return;
    const cut = rule?.(command);
    if (cut === "before") return void connection._socket.destroy();
    if (cut === "refuse") return refuse();
    if (cut !== undefined) connection.send = () => cut === "after" && connection._socket.destroy();
    act();
  };

  const connections = () => [...server.connections] as unknown as ReadonlyArray<Connection>;

  const server: SMTPServer = new SMTPServer({
    secure: true,
    cert,
    key,
    disableReverseLookup: true,
    closeTimeout: 1,
    hidePIPELINING: options.pipelining === false,
    ...(options.size !== undefined && { size: options.size }),
    onAuth: ({ username, password }, _, done) =>
      password === PASSWORD ? done(null, { user: username }) : done(failure(535, "Wrong password")),
    onRcptTo: ({ address }, _, done) =>
      done(
        address.startsWith("refused")
          ? failure(550, "No such user")
          : address.startsWith("later")
            ? failure(450, "Try again later")
            : undefined,
      ),
    onData: (stream, { id, envelope }, done) => {
      const connection = connections().find(({ session }) => session.id === id)!;
      const chunks: Array<Buffer> = [];
      const from = envelope.mailFrom ? envelope.mailFrom.address : "";
      const accept = () => {
        const mail = { from, to: envelope.rcptTo.map(({ address }) => address), raw: Buffer.concat(chunks) };
        accepted.push(mail);
        onAccepted?.(mail);
        done();
      };
      stream.on("data", (chunk: Buffer) => {
        if (chunks.push(chunk) === 1 && rule?.("BODY") !== undefined) connection._socket.destroy();
      });
      stream.on("end", () => at(connection, ".", accept, () => done(failure(451, "Try again later"))));
    },
  });
  // A connection that is cut on purpose is reported here.
  server.on("error", () => {});

  const connect = server.connect.bind(server);
  server.connect = (socket, socketOptions) => {
    connect(socket.setNoDelay(), socketOptions);
    const connection = connections().at(-1)!;
    const [greet, handle] = [connection.connectionReady.bind(connection), connection._onCommand.bind(connection)];
    connection._onCommand = (line, done) =>
      at(
        connection,
        line.toString().split(" ")[0]!,
        () => handle(line, done),
        () => (connection.send(451, "Try again later"), done?.()),
      );
    // It would wait 100 ms before its greeting, to catch clients that talk too soon.
    connection.connectionReady = () => {};
    setImmediate(() => at(connection, "CONNECT", greet, () => connection.send(421, "Try again later")));
  };

  await once(server.listen(0, "127.0.0.1"), "listening");
  const disconnect = () => connections().forEach(({ _socket }) => _socket.destroy());

  return {
    url: `smtps://127.0.0.1:${(server.server.address() as AddressInfo).port}`,
    accepted,
    /** Applies from now on, until the next call. */
    cut: (next?: SmtpCutRule) => void (rule = next),
    /** For playing a provider that files its own copy. */
    onAccepted: (next?: (mail: Accepted) => void) => void (onAccepted = next),
    reset: () => {
      disconnect();
      accepted.length = 0;
      rule = onAccepted = undefined;
    },
    close: () => (disconnect(), new Promise<void>((resolve) => server.close(resolve))),
  };
};

export type FakeSmtp = Awaited<ReturnType<typeof startFakeSmtp>>;
