/** A message on its way out, as the tools describe it to `dispatch`. */
import type { Address } from "../../domain/Address.ts";
import type { Identity, Recipients } from "../../domain/Changes.ts";
import type { Message } from "../../domain/Mail.ts";
import type { CheckedFile } from "../../safety/AttachmentRoot.ts";

export interface Reply {
  readonly _tag: "Reply";
  readonly original: Message;
  readonly replyAll: boolean;
  /** Everyone whom the original names, so everyone whom Mail could choose. Undefined without its headers. */
  readonly named: ReadonlySet<string> | undefined;
  /** The addresses that count as in the thread. */
  readonly inThread: ReadonlySet<string>;
  /** Set when the server, not the caller, chose the original. */
  readonly chosen:
    | {
        /** Messages by which a retry is recognised, even if it would answer a newer one. */
        readonly landmarks: ReadonlyArray<Message>;
        /** Why the choice cannot be trusted with these recipients, if it cannot. */
        readonly doubt: (others: ReadonlyArray<Address>) => string | undefined;
      }
    | undefined;
}

export type Kind =
  | (Recipients & { readonly _tag: "New"; readonly subject: string })
  | Reply
  | { readonly _tag: "Forward"; readonly original: Message; readonly to: ReadonlyArray<Address> };

export interface Outgoing {
  readonly tool: string;
  readonly kind: Kind;
  readonly sender: Identity | undefined;
  readonly body: string;
  readonly files: ReadonlyArray<CheckedFile>;
  /** The user's addresses, as `addressKey` gives them. */
  readonly own: ReadonlySet<string>;
  readonly allowDuplicate: boolean;
}
