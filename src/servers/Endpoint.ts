/** Where one IMAP or SMTP server is and who logs in to it, to and from its URL. Every endpoint is encrypted. */
import * as Result from "effect/Result";
import { unescape } from "node:querystring";

export type Protocol = "imap" | "smtp";

export interface Endpoint {
  readonly protocol: Protocol;
  readonly host: string;
  readonly port: number;
  readonly login: string;
  /** TLS from the first byte. Otherwise STARTTLS is required. */
  readonly directTls: boolean;
}

export const USUAL_PORTS = { imap: { direct: 993, starttls: 143 }, smtp: { direct: 465, starttls: 587 } } as const;

/** The failure says what is wrong without quoting the URL, in which someone may have put a password. */
export const parseEndpoint = (
  protocol: Protocol,
  text: string,
  defaultLogin: string,
): Result.Result<Endpoint, string> => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const directTls = url?.protocol === `${protocol}s:`;
  if (url === undefined || url.hostname === "" || !(directTls || url.protocol === `${protocol}:`)) {
    return Result.fail(`is not of the form ${protocol}s://login@host:port, or ${protocol}://… for STARTTLS`);
  }
  if (url.password !== "") return Result.fail("holds a password, which belongs in the Keychain or a password_command");
  const login = unescape(url.username) || defaultLogin;
  if (/^$|\p{Cc}/u.test(login)) return Result.fail("has no usable login");
  return Result.succeed({
    protocol,
    host: url.hostname.toLowerCase().replace(/^\[|\]$/g, ""),
    port: Number(url.port) || USUAL_PORTS[protocol][directTls ? "direct" : "starttls"],
    login,
    directTls,
  });
};

export const hostAndPort = ({ host, port }: Pick<Endpoint, "host" | "port">): string =>
  `${host.includes(":") ? `[${host}]` : host}:${port}`;

export const endpointUrl = (endpoint: Endpoint): string =>
  `${endpoint.protocol}${endpoint.directTls ? "s" : ""}://${encodeURIComponent(endpoint.login)}@${hostAndPort(endpoint)}`;
