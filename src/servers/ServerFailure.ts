/** Turns what imapflow and nodemailer throw into tagged errors that name the server and the fix, never the password. */
import * as Predicate from "effect/Predicate";
import * as Redacted from "effect/Redacted";
import { describeCause, MailUnavailable, PermissionDenied } from "../domain/Errors.ts";
import type { Connection } from "./Connection.ts";
import { hostAndPort, type Protocol } from "./Endpoint.ts";

export type ServerError = MailUnavailable | PermissionDenied;

/** A login that is refused with one of these codes of RFC 5530 says nothing against the password. */
const BUSY_CODES = new Set(["UNAVAILABLE", "INUSE", "LIMIT", "SERVERBUG"]);
const LONGEST_REPLY = 300;

export const loginFix = ({ account, passwordCommand }: Connection): string =>
  passwordCommand === undefined
    ? `Run "apple-mail-mcp connect ${account}" in a terminal to store a new app password.`
    : "Check that the account's password_command prints a current app password.";

const field = (cause: unknown, name: string): string => {
  const value = Predicate.hasProperty(cause, name) ? cause[name] : undefined;
  return typeof value === "string" || typeof value === "number" || value === true ? String(value) : "";
};

const networkFix = (said: string): string => {
  if (/cert/i.test(said)) return "Its certificate must be valid for that name; NODE_EXTRA_CA_CERTS adds an authority.";
  return /tls|ssl|greeting/i.test(said)
    ? "Check the port, and whether it takes TLS (imaps:, smtps:) or STARTTLS (imap:, smtp:)."
    : "Check the network, and the host and port.";
};

export const serverFailures = (connection: Connection, protocol: Protocol, password?: Redacted.Redacted) => {
  const endpoint = connection[protocol];
  const server = `The ${protocol.toUpperCase()} server ${hostAndPort(endpoint)}`;
  const secret = password === undefined ? "" : Redacted.value(password);
  // A server may quote the command that it refuses, which carries the password plainly or in base64.
  const secrets = [`\0${endpoint.login}\0${secret}`, secret].map((text) => Buffer.from(text).toString("base64"));

  /** The library's own error is not kept, as it holds the command and the reply whole. */
  const scrubbed = (cause: unknown) => {
    const text = field(cause, "responseText") || field(cause, "reason") || describeCause(cause);
    const clean = secret === "" ? text : [...secrets, secret].reduce((rest, one) => rest.replaceAll(one, "…"), text);
    const said = clean.replace(/[\s\p{C}]+/gu, " ").trim();
    return Object.assign(new Error(said.slice(0, LONGEST_REPLY).replace(/\.$/, "")), { code: field(cause, "code") });
  };

  const unreachable = (what: string, thrown: unknown) => {
    const cause = scrubbed(thrown);
    const message = `${server} could not be reached to ${what}: ${cause.message}. ${networkFix(cause.message)}`;
    return new MailUnavailable({ reason: "server_unreachable", message, cause });
  };

  const refused = (what: string, thrown?: unknown) => {
    const cause = thrown === undefined ? undefined : scrubbed(thrown);
    const message = `${server} refused to ${what}${cause === undefined ? "" : `: ${cause.message}`}.`;
    return new MailUnavailable({ reason: "server_refused", message, cause });
  };

  const unsupported = (lack: string) =>
    new MailUnavailable({ reason: "server_unsupported", message: `${server} ${lack}.` });

  /** "Refused" means that the server answered no. After "unreachable", the command may have taken effect. */
  const ofCommand = (what: string, thrown: unknown): MailUnavailable =>
    /^(NO|BAD)$/.test(field(thrown, "responseStatus")) ||
    /^[45]/.test(field(thrown, "responseCode")) ||
    field(thrown, "serverResponseCode") === "APPENDLIMIT"
      ? refused(what, thrown)
      : unreachable(what, thrown);

  const ofLogin = (thrown: unknown): ServerError => {
    const isRejection =
      protocol === "imap"
        ? field(thrown, "authenticationFailed") === "true" && !BUSY_CODES.has(field(thrown, "serverResponseCode"))
        : field(thrown, "code") === "EAUTH" && field(thrown, "responseCode").startsWith("5");
    if (!isRejection)
      return field(thrown, "code") === "ETLS" ? unreachable("log in", thrown) : ofCommand("log in", thrown);
    const cause = scrubbed(thrown);
    const message = `${server} refused the login ${endpoint.login}: ${cause.message}. ${loginFix(connection)}`;
    return new PermissionDenied({ permission: "automation", reason: "server_login", message, cause });
  };

  return { unreachable, refused, unsupported, ofCommand, ofLogin };
};

export type ServerFailures = ReturnType<typeof serverFailures>;
