/** Turns a query and the arguments beside it into a `Search`: parsed once, with its names resolved. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { InvalidInput, type NameError } from "../domain/Errors.ts";
import { Limits } from "../domain/Limits.ts";
import type { Account, Directory, Mailbox } from "../domain/Mail.ts";
import { mailboxesOf, nameKey, ownAddresses, resolveAccount, resolveMailboxes } from "../domain/Names.ts";
import type { Filter, Search } from "../domain/Search.ts";
import { withWholeNumbers } from "./GroupedNumbers.ts";
import { type Circumstances, operatorFilter, refusalOf, textFilter } from "./Operators.ts";
import { type Clause, parse, type Syntax } from "./Syntax.ts";
import { OPERATORS } from "./Tokens.ts";

export interface QueryInput {
  readonly query: string;
  readonly account?: string | undefined;
  readonly mailbox?: string | undefined;
  readonly unreadOnly?: boolean | undefined;
  /** For choosing mail to change: what may be a typing error is refused, not dropped or taken as text. */
  readonly strict?: boolean | undefined;
}

export interface CompiledSearch extends Search {
  /** The Trash and Junk mailboxes that were not searched because nothing named them. */
  readonly leftOut: ReadonlyArray<Mailbox>;
  /** What was dropped or taken as text though it may be a typing error. */
  readonly doubts: ReadonlyArray<string>;
}

interface Names extends Circumstances {
  readonly directory: Directory;
  /** The accounts in which `in:` looks. */
  readonly accounts: ReadonlyArray<Account>;
  /** Collects the mailboxes that the query asks for. */
  readonly named: Set<Mailbox>;
}

type Compiled = Effect.Effect<Filter, InvalidInput | NameError>;

const EVERYTHING: Filter = { _tag: "And", filters: [] };

const invalid = (message: string) => Effect.fail(new InvalidInput({ message }));

const isAnywhere = ({ operator, value }: Clause) => operator === "in" && nameKey(value?.text ?? "") === "anywhere";

const compileClause = (clause: Clause, names: Names, negated: boolean): Compiled => {
  const { operator, value } = clause;
  const { directory } = names;
  if (operator === undefined) return Effect.succeed(value?.text ? textFilter("any", value) : EVERYTHING);
  if (value === undefined || value.text === "") return invalid(refusalOf(operator, value));
  if (operator === "account") {
    return Effect.map(resolveAccount(directory.accounts, value.text), (account) => ({
      _tag: "In",
      mailboxes: mailboxesOf(directory, account),
    }));
  }
  if (operator === "in") {
    const found: Effect.Effect<ReadonlyArray<Mailbox>, NameError> = isAnywhere(clause)
      ? Effect.succeed(directory.mailboxes)
      : resolveMailboxes(directory, names.accounts, value.text);
    return Effect.map(found, (mailboxes) => {
      if (!negated) for (const mailbox of mailboxes) names.named.add(mailbox);
      return isAnywhere(clause) ? EVERYTHING : { _tag: "In", mailboxes };
    });
  }
  const filter = operatorFilter(operator, value, names);
  return filter === undefined ? invalid(refusalOf(operator, value)) : Effect.succeed(filter);
};

const anyOf = (filters: ReadonlyArray<Filter>): Filter =>
  filters.every((filter) => filter._tag === "In")
    ? { _tag: "In", mailboxes: [...new Set(filters.flatMap((filter) => filter.mailboxes))] }
    : { _tag: "Or", filters };

const allOf = (given: ReadonlyArray<Filter>): Filter => {
  const filters = withWholeNumbers(given.filter((filter) => filter !== EVERYTHING));
  return filters.length > 1 ? { _tag: "And", filters } : (filters[0] ?? EVERYTHING);
};

const compile = (syntax: Syntax, names: Names, negated: boolean): Compiled => {
  if (syntax._tag === "Clause") return compileClause(syntax, names, negated);
  if (syntax._tag === "Not") {
    const inner = Effect.suspend(() => compile(syntax.part, names, !negated));
    return Effect.map(inner, (filter) => (filter._tag === "Not" ? filter.filter : { _tag: "Not", filter }));
  }
  const parts = Effect.forEach(syntax.parts, (part) => compile(part, names, negated));
  return Effect.map(parts, syntax._tag === "And" ? allOf : anyOf);
};

const parseQuery = (
  query: string,
  strict: boolean,
): Effect.Effect<{ syntax: Syntax; doubts: ReadonlyArray<string> }, InvalidInput> => {
  if (query.length > Limits.queryCharacters) {
    return invalid(`The query has ${query.length} characters; the limit is ${Limits.queryCharacters}.`);
  }
  const { syntax, terms, doubts } = parse(query);
  if (syntax === undefined) return invalid("The query is empty. Use * to match every message.");
  if (terms > Limits.queryTerms) return invalid(`The query has ${terms} terms; the limit is ${Limits.queryTerms}.`);
  return strict && doubts.length > 0
    ? invalid(
        `This query may select other mail than was meant: ${doubts[0]}. Put text in quotes to search for it as it ` +
          `is. The operators are ${OPERATORS.map((name) => `${name}:`).join(" ")}`,
      )
    : Effect.succeed({ syntax, doubts });
};

const accountNamedBy = (part: Syntax): string | undefined =>
  part._tag === "Clause" && part.operator === "account" ? part.value?.text || undefined : undefined;

export const compileSearch = Effect.fnUntraced(function* (
  input: QueryInput,
  directory: Directory,
): Effect.fn.Return<CompiledSearch, InvalidInput | NameError> {
  const strict = input.strict === true;
  const { syntax, doubts } = yield* parseQuery(input.query, strict);
  const parts = syntax._tag === "And" ? syntax.parts : [syntax];
  // Clients send an empty string for an argument that they mean to leave out.
  const isGiven = (name: string | undefined): name is string => name !== undefined && (strict || name.trim() !== "");

  const chosen = yield* Effect.forEach([input.account, ...parts.map(accountNamedBy)].filter(isGiven), (name) =>
    resolveAccount(directory.accounts, name),
  );
  const names: Names = {
    directory,
    accounts: chosen.length > 0 ? [...new Set(chosen)] : directory.accounts,
    ownAddresses: ownAddresses(directory),
    nowMillis: yield* Clock.currentTimeMillis,
    named: new Set(),
  };
  const filters: Array<Filter> = input.unreadOnly === true ? [{ _tag: "Is", state: "unread" }] : [];
  let within: ReadonlyArray<Mailbox> | undefined;
  if (isGiven(input.mailbox)) {
    within = yield* resolveMailboxes(directory, names.accounts, input.mailbox);
    for (const mailbox of within) names.named.add(mailbox);
  }
  for (const part of parts.filter((candidate) => accountNamedBy(candidate) === undefined)) {
    const filter = yield* compile(part, names, false);
    // A second mailbox stays a filter: Gmail keeps one message under several labels.
    if (filter._tag === "In" && within === undefined) within = filter.mailboxes;
    else filters.push(filter);
  }

  const reachable = (within ?? directory.mailboxes).filter(({ account }) =>
    chosen.every(({ id }) => id === account.id),
  );
  const isLeftOut = (mailbox: Mailbox) =>
    (mailbox.role === "trash" || mailbox.role === "junk") && !names.named.has(mailbox);
  return {
    filter: allOf(filters),
    scope: reachable.filter((mailbox) => !isLeftOut(mailbox)),
    leftOut: reachable.filter(isLeftOut),
    doubts,
  };
});
