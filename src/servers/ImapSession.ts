/** One logged-in IMAP connection, with its commands bounded in time and its failures tagged. */
import * as Effect from "effect/Effect";
import type { ImapFlow, MailboxObject } from "imapflow";
import type { MailUnavailable } from "../domain/Errors.ts";
import type { Mailbox, Role } from "../domain/Mail.ts";
import { type ImapPaths, imapPaths } from "./ImapPaths.ts";
import { within } from "./Patience.ts";
import type { ServerFailures } from "./ServerFailure.ts";

type Path = Effect.Effect<string | undefined, MailUnavailable>;

export interface ImapSession {
  readonly isGmail: boolean;
  /**
   * `what` completes "refused to…". The reason `server_refused` means that the server said no. After
   * `server_unreachable` the command may have taken effect, and the session is over. imapflow answers both with
   * `false` for some commands, which becomes the right one of the two.
   */
  readonly run: <A>(
    what: string,
    command: (client: ImapFlow) => Promise<A | false | undefined>,
  ) => Effect.Effect<A, MailUnavailable>;
  /** Selects the mailbox afresh, so that what follows sees it as it is now. */
  readonly open: (
    path: string,
    options?: { readonly readOnly?: boolean },
  ) => Effect.Effect<MailboxObject, MailUnavailable>;
  /** The server's path for one of Mail's mailboxes. */
  readonly pathOf: (mailbox: Mailbox) => Path;
  /** As the server announces it, else as Mail has it among `mailsOwn`, else by name. Gmail's archive is All Mail. */
  readonly rolePath: (role: Role, mailsOwn?: ReadonlyArray<Mailbox>) => Path;
  /** Where a mailbox's messages are stored, and so where Mail's UIDs for them hold: All Mail, for a Gmail label. */
  readonly homeOf: (mailbox: Mailbox) => Path;
  /** Since the connection was opened. */
  readonly receivedBytes: () => number;
  /** Comes before any delete or move. Without UIDPLUS, both expunge all that any client has marked as deleted. */
  readonly requireUidPlus: Effect.Effect<void, MailUnavailable>;
}

export const makeImapSession = (client: ImapFlow, failures: ServerFailures, timeoutSeconds: number): ImapSession => {
  const isGmail = client.capabilities.has("X-GM-EXT-1");
  let known: ImapPaths | undefined;

  const run: ImapSession["run"] = (what, command) =>
    within(
      Effect.tryPromise({ try: () => command(client), catch: (cause) => failures.ofCommand(what, cause) }),
      timeoutSeconds,
      (fault) => failures.unreachable(what, fault),
    ).pipe(
      Effect.flatMap((answer) => {
        if (answer !== false && answer !== undefined) return Effect.succeed(answer);
        return Effect.fail(client.usable ? failures.refused(what) : failures.unreachable(what, "the connection broke"));
      }),
      Effect.tapError(({ reason }) =>
        Effect.sync(() => {
          known = undefined;
          if (reason === "server_unreachable") client.close();
        }),
      ),
      // The command is still in flight, and the next one would wait behind it.
      Effect.onInterrupt(() => Effect.sync(() => client.close())),
    );

  const list = Effect.map(
    run("list its mailboxes", () => client.list({ listOnly: true })),
    (listed) => (known = imapPaths(listed, client.namespace?.prefix ?? "", isGmail)),
  );

  /** The list is read again for a mailbox that it lacks, which may have been made since. */
  const lookUp = (pick: (paths: ImapPaths) => string | undefined): Path =>
    Effect.suspend(() => {
      const path = known && pick(known);
      return path === undefined ? Effect.map(list, pick) : Effect.succeed(path);
    });

  const pathOf = (mailbox: Mailbox) => lookUp((paths) => paths.pathOf(mailbox));
  const rolePath: ImapSession["rolePath"] = (role, mailsOwn = []) => lookUp((paths) => paths.rolePath(role, mailsOwn));

  return {
    isGmail,
    run,
    open: (path, options) => run(`open "${path}"`, () => client.mailboxOpen(path, options)),
    pathOf,
    rolePath,
    homeOf: (mailbox) =>
      isGmail && mailbox.role !== "trash" && mailbox.role !== "junk" ? rolePath("archive") : pathOf(mailbox),
    receivedBytes: () => client.stats().received,
    requireUidPlus: client.capabilities.has("UIDPLUS")
      ? Effect.void
      : Effect.fail(failures.unsupported("lacks UIDPLUS, without which removing one message can erase others")),
  };
};
