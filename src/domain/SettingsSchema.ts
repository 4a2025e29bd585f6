/**
 * Decodes settings, which the command gives as text and a host as values. A bad one never stops an instance: it takes
 * a safe value and leaves a warning.
 */
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import * as SchemaGetter from "effect/SchemaGetter";
import {
  type GivenSettings,
  REPLY_RULES,
  SAFETY_PROFILES,
  type ServerAccount,
  type SettingsValues,
  TRANSPORTS,
  withDefaults,
} from "./Settings.ts";

export interface Rule<A> {
  readonly schema: Schema.Decoder<A>;
  readonly expected: string;
  /** What a bad value of a setting that restricts gives, in place of the default, and how the warning names it. */
  readonly strictest?: readonly [value: A, name: string];
}

const fromText = <A>(schema: Schema.Decoder<A>, parse: (trimmed: string) => unknown): Schema.Decoder<A> =>
  Schema.String.pipe(
    Schema.decodeTo(schema, {
      decode: SchemaGetter.transform((text: string) => parse(text.trim())),
      encode: SchemaGetter.forbidden(() => "Settings are only read."),
    }),
  );

export const oneOf = <const Word extends string>(words: ReadonlyArray<Word>): Rule<Word> => ({
  schema: fromText(Schema.Literals(words), (word) => word.toLowerCase()),
  expected: `one of ${words.join(", ")}`,
});

export const wholeNumber = (minimum: number, maximum = Number.MAX_SAFE_INTEGER): Rule<number> => ({
  schema: fromText(
    Schema.Int.check(Schema.isBetween({ minimum, maximum })),
    (text) => /^\d+$/.test(text) && Number(text),
  ),
  expected: `a whole number from ${minimum}${maximum === Number.MAX_SAFE_INTEGER ? " up" : ` to ${maximum}`}`,
});

/** A host may give any positive number, such as a short timeout in its tests. */
const amount = (leastAsText: number): Rule<number> => {
  const { schema, expected } = wholeNumber(leastAsText);
  return { schema: Schema.Union([Schema.Number.check(Schema.isGreaterThan(0)), schema]), expected };
};

const SWITCH_WORDS = new Map(
  Object.entries({ on: true, off: false, true: true, false: false, yes: true, no: false, 1: true, 0: false }),
);

const SWITCH: Rule<boolean> = {
  schema: Schema.Union([Schema.Boolean, fromText(Schema.Boolean, (word) => SWITCH_WORDS.get(word.toLowerCase()))]),
  expected: "on or off",
};

const TEXT: Rule<string> = { schema: Schema.String, expected: "text" };
const Texts = Schema.Array(Schema.String);

const RULES: { readonly [Name in keyof SettingsValues]-?: Rule<NonNullable<SettingsValues[Name]>> } = {
  safetyProfile: { ...oneOf(SAFETY_PROFILES), strictest: ["safe_readonly", "safe_readonly"] },
  replies: { ...oneOf(REPLY_RULES), strictest: ["draft", "draft"] },
  confirmSends: { ...SWITCH, strictest: [true, "on"] },
  visibleDrafts: SWITCH,
  attachmentRoot: TEXT,
  scriptTimeoutSeconds: amount(5),
  defaultSearchLimit: amount(1),
  accounts: {
    schema: Schema.Union([
      Texts,
      fromText(Texts, (names) => names.split(/[,，]/).flatMap((name) => name.trim() || [])),
    ]),
    expected: "a list of names",
    strictest: [[], "no account"],
  },
  // The defaults of these two would lead to the user's real mail.
  library: { ...TEXT, strictest: ["/var/empty", "an empty folder"] },
  osascript: { ...TEXT, strictest: ["/usr/bin/false", "a program that always fails"] },
  stateDir: TEXT,
  store: SWITCH,
  index: SWITCH,
  indexAttachments: SWITCH,
  // The entries are checked where those of the file are, so that a bad one is refused and never sends through Mail.
  servers: {
    schema: Schema.Union([
      Schema.String,
      Schema.declare((value): value is ReadonlyArray<ServerAccount> => Array.isArray(value)),
    ]),
    expected: "a path or a list of accounts",
    strictest: [[{ account: "", imap: "", smtp: "" }], "a list that is refused"],
  },
  dailyFetchMegabytes: { ...amount(0), schema: Schema.Union([Schema.Literal(0), amount(0).schema]) },
  keychain: TEXT,
  transport: oneOf(TRANSPORTS),
  demo: SWITCH,
  safetyModeWarning: TEXT,
  warnings: { schema: Texts, expected: "a list of texts" },
};

/** The value, or what stands in for a bad one, with a warning. An object is never shown, as it may hold a secret. */
export const decodeSetting = <A>(
  label: string,
  given: unknown,
  { schema, expected, strictest }: Rule<A>,
): { readonly value?: A | undefined; readonly warning?: string } => {
  if (given === undefined || given === null) return {};
  const decoded = Schema.decodeUnknownOption(schema)(given);
  if (Option.isSome(decoded)) return { value: decoded.value };
  const shown = ["string", "number", "boolean"].includes(typeof given)
    ? JSON.stringify(given)
    : `of type ${typeof given}`;
  const [value, name = "the default"] = strictest ?? [];
  return { value, warning: `${label} is ${shown}, which is not ${expected}; ${name} is used.` };
};

/** `labelOf` gives the name under which the user knows a setting. */
export const decodeSettings = (
  home: string,
  given: object,
  labelOf = (name: string) => `The setting ${name}`,
): SettingsValues => {
  const decoded: GivenSettings = {};
  const warnings = new Map<string, string>();
  for (const [name, rule] of Object.entries<Rule<unknown>>(RULES)) {
    const { value, warning } = decodeSetting(labelOf(name), Reflect.get(given, name), rule);
    Object.assign(decoded, { [name]: value });
    if (warning !== undefined) warnings.set(name, warning);
  }
  for (const name of Object.keys(given))
    if (!Object.hasOwn(RULES, name)) warnings.set(name, `${labelOf(name)} does not exist, and is ignored.`);
  return withDefaults(home, {
    ...decoded,
    safetyModeWarning: warnings.get("safetyProfile") ?? decoded.safetyModeWarning,
    warnings: [...warnings.values(), ...(decoded.warnings ?? [])],
  });
};
