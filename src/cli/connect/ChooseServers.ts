/** Decides which servers to connect to: as given, else as in Mail, else the provider's own. */
import * as Result from "effect/Result";
import { type Endpoint, parseEndpoint, type Protocol, USUAL_PORTS } from "../../servers/Endpoint.ts";
import type { MailSettings } from "./MailSettings.ts";
import { belongsTo, ICLOUD, isMicrosoft, type Provider, providerOf } from "./Providers.ts";

/** Each server is a URL, or `host` or `host:port`. */
export interface Overrides {
  readonly imap?: string | undefined;
  readonly smtp?: string | undefined;
  readonly login?: string | undefined;
}

export interface Choice {
  readonly imap: Endpoint;
  readonly smtp: Endpoint;
  readonly provider: Provider | undefined;
}

const STAYS = "The account stays on the Mail route, which sends through Mail.";
const NEEDS_OAUTH = `Microsoft and Exchange accounts need OAuth, which this server does not do. ${STAYS}`;

/** The usual ports say which kind of TLS they take; for another, Mail's setting does. */
const urlOf = (protocol: Protocol, server: string, directTls = protocol === "imap") => {
  if (server.includes("://")) return server;
  const port = Number(/:(\d+)$/.exec(server)?.[1]);
  const { direct, starttls } = USUAL_PORTS[protocol];
  return `${protocol}${port === direct || (port !== starttls && port !== 25 && directTls) ? "s" : ""}://${server}`;
};

/** The failure is what to tell the user. */
export const chooseServers = (mail: MailSettings, given: Overrides): Result.Result<Choice, string> => {
  const [address = ""] = mail.addresses;
  if (mail.kind === "pop") return Result.fail(`This is a POP account, whose mailboxes are not on a server. ${STAYS}`);
  if (given.imap === undefined && (mail.kind === "exchange" || isMicrosoft(mail.imap.host || address))) {
    return Result.fail(NEEDS_OAUTH);
  }
  // An address that another provider hosts says nothing of its servers, so Mail's host counts first.
  const provider = providerOf([mail.imap.host, address]);
  // Mail's login for iCloud is the Apple ID, which can be any address. The servers take the iCloud one.
  const iCloudLogin =
    provider === ICLOUD ? [mail.imap.login, ...mail.addresses].find((one) => belongsTo(ICLOUD, one)) : undefined;

  const endpoint = (protocol: Protocol): Result.Result<Endpoint, string> => {
    const { host, port, login, directTls } = mail[protocol];
    const inMail = host === "" ? undefined : urlOf(protocol, port > 0 ? `${host}:${port}` : host, directTls);
    const server = given[protocol]?.normalize("NFKC").trim() ?? inMail ?? provider?.[protocol];
    if (server === undefined) {
      return Result.fail(
        `Mail names no ${protocol.toUpperCase()} server for this account; give it with --${protocol} host:port. If it is a Microsoft account, it needs OAuth and cannot be connected.`,
      );
    }
    return Result.mapBoth(
      parseEndpoint(protocol, urlOf(protocol, server), iCloudLogin ?? (login || mail.imap.login || address)),
      {
        onSuccess: (parsed) => ({ ...parsed, login: given.login?.trim() || parsed.login }),
        onFailure: (fault) => `The ${protocol.toUpperCase()} server ${fault}.`,
      },
    );
  };

  return Result.flatMap(Result.all({ imap: endpoint("imap"), smtp: endpoint("smtp") }), ({ imap, smtp }) =>
    isMicrosoft(imap.host)
      ? Result.fail(NEEDS_OAUTH)
      : Result.succeed({ imap, smtp, provider: providerOf([imap.host]) ?? provider }),
  );
};
