/** A message on its way out: what to write, and all that the policy and the duplicate guard need to know of it. */
import * as Effect from "effect/Effect";
import type { Sender } from "../../bridge/routes/Routes.ts";
import type { Address } from "../../domain/Address.ts";
import type { Composition, Format, Identity } from "../../domain/Changes.ts";
import type { SendToConfirm } from "../../domain/Confirmation.ts";
import type { Directory, Message } from "../../domain/Mail.ts";
import type { Marks } from "../../journal/DraftRecords.ts";
import type { CheckedFile } from "../../safety/CheckFiles.ts";

/** Who a message leaves from, and by which route. */
export interface Departure {
  /** Undefined leaves the choice to Mail. */
  readonly identity: Identity | undefined;
  readonly sender: Sender;
  readonly directory: Directory;
  /** The user's addresses, as `addressKey` gives them. */
  readonly own: ReadonlySet<string>;
}

/** What is known of the thread that a reply joins. */
export interface ThreadFacts {
  /** Everyone whom the original names, so everyone whom a route could choose. Undefined without its headers. */
  readonly named: ReadonlySet<string> | undefined;
  /** Those of them in its Reply-To. */
  readonly replyTo?: ReadonlyArray<string> | undefined;
  /** The addresses that count as in the thread. */
  readonly members: ReadonlySet<string>;
  /** Set when this server, not the caller, chose the original. */
  readonly chosen?: {
    /** Messages by which a retry is recognised, even if it would answer a newer one. */
    readonly landmarks: ReadonlyArray<Message>;
    /** Why the choice cannot be trusted with these recipients, if it cannot. */
    readonly doubt: (others: ReadonlyArray<Address>) => string | undefined;
  };
}

export interface Outgoing extends Departure {
  readonly tool: string;
  readonly composition: Composition;
  /** The writer's own words as plain text. */
  readonly text: string;
  readonly files: ReadonlyArray<Omit<CheckedFile, "path">>;
  readonly thread?: ThreadFacts | undefined;
  /** The saved draft that this message is made from. The composition then names all its recipients. */
  readonly draft?: {
    readonly id: string;
    readonly subject: string;
    readonly origin: Marks["origin"];
    readonly saved: NonNullable<Marks["replaced"]>;
    /** All that it carries, a forwarded message's included. */
    readonly files: SendToConfirm["files"];
    /** The text of its account's signature, which a route leaves out of `text`. */
    readonly signature?: string | undefined;
    /** Set when `text` leaves out a quotation, and no original is known to account for it. */
    readonly wholeText?: string | undefined;
  };
  readonly allowDuplicate: boolean;
}

export const ACTION_OF = { New: "send", Reply: "reply", Forward: "forward" } as const;

export const originalOf = ({ composition }: Outgoing): Message | undefined =>
  composition._tag === "New" ? undefined : composition.original;

export const plainTextOf = (body: string, format: Format): Effect.Effect<string> =>
  format === "text"
    ? Effect.succeed(body)
    : Effect.promise(() => import("../../mime/compose/Markdown.ts").then(({ markdownToText }) => markdownToText(body)));
