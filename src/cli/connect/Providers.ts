/** The providers that need more than the account's own password, and their servers for when Mail records none. */
export interface Provider {
  /** Of its servers and of its addresses. */
  readonly domains: ReadonlyArray<string>;
  readonly imap: string;
  readonly smtp: string;
  /** Where its app passwords are issued. */
  readonly advice: string;
}

const netEase = (domain: string): Provider => ({
  domains: [domain],
  imap: `imap.${domain}:993`,
  smtp: `smtp.${domain}:465`,
  advice: `${domain} takes an authorisation code (授权码), not your password. At https://mail.${domain}, open 设置 > POP3/SMTP/IMAP, turn on IMAP/SMTP and add a code.`,
});

const GMAIL: Provider = {
  domains: ["gmail.com", "googlemail.com"],
  imap: "imap.gmail.com:993",
  smtp: "smtp.gmail.com:465",
  advice:
    "Gmail takes an app password, which needs 2-Step Verification. Make one at https://myaccount.google.com/apppasswords.",
};

export const ICLOUD: Provider = {
  domains: ["icloud.com", "me.com", "mac.com"],
  imap: "imap.mail.me.com:993",
  smtp: "smtp.mail.me.com:587",
  advice:
    "iCloud takes an app-specific password. Make one at https://account.apple.com, under Sign-In and Security. If the IMAP login is refused, try --imap imaps://NAME@imap.mail.me.com, where NAME is the part of your iCloud address before the @.",
};

const PROVIDERS: ReadonlyArray<Provider> = [
  GMAIL,
  ICLOUD,
  {
    domains: ["fastmail.com", "fastmail.fm", "messagingengine.com"],
    imap: "imap.fastmail.com:993",
    smtp: "smtp.fastmail.com:465",
    advice:
      "Fastmail takes an app password. Make one with access to IMAP and SMTP at https://app.fastmail.com, under Settings > Privacy & Security.",
  },
  {
    domains: ["qq.com", "foxmail.com"],
    imap: "imap.qq.com:993",
    smtp: "smtp.qq.com:465",
    advice:
      "QQ Mail takes an authorisation code (授权码), not your password. At https://mail.qq.com, open 设置 > 账号与安全, turn on IMAP/SMTP and generate a code.",
  },
  netEase("163.com"),
  netEase("126.com"),
];

const MICROSOFT =
  /(?:^|[.@])(?:office365\.com|office\.com|(?:outlook|hotmail|live|msn)\.(?:com|[a-z]{2}|com?\.[a-z]{2}))$/i;

/** `name` is a host or an address. */
export const belongsTo = ({ domains }: Provider, name: string): boolean =>
  domains.some((domain) => [`.${domain}`, `@${domain}`].some((end) => name.toLowerCase().endsWith(end)));

/** The first of these hosts or addresses that tells. */
export const providerOf = (names: ReadonlyArray<string>): Provider | undefined =>
  names.flatMap((name) => PROVIDERS.filter((provider) => belongsTo(provider, name)))[0];

export const isMicrosoft = (name: string): boolean => MICROSOFT.test(name);
