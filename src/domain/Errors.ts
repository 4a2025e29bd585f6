/** Every failure that a caller can act on. Each `message` states the cause; `mcp/ErrorResult` adds code and next step. */
import * as Data from "effect/Data";
import type { SafetyProfile } from "./Settings.ts";

interface Cause {
  readonly message: string;
}

interface WithCandidates extends Cause {
  readonly candidates: ReadonlyArray<string>;
}

export class InvalidInput extends Data.TaggedError("InvalidInput")<Cause> {}

export class AttachmentRefused extends Data.TaggedError("AttachmentRefused")<
  Cause & {
    readonly path: string;
    /** Given when the fault is not the file's: no attachment folder is set, or it cannot be opened. */
    readonly reason?: "no_folder";
  }
> {}

export class InvalidMessageId extends Data.TaggedError("InvalidMessageId")<Cause> {}

export class MessageNotFound extends Data.TaggedError("MessageNotFound")<
  Cause & {
    /** Given for a `draft_id`, whose draft may have been sent. */
    readonly reason?: "draft_gone";
  }
> {}

export class SafetyPolicyBlock extends Data.TaggedError("SafetyPolicyBlock")<
  Cause & {
    /** The least profile that allows the action. A host's own policy may leave it out. */
    readonly requiredProfile?: SafetyProfile;
  }
> {}

export class AccountNotFound extends Data.TaggedError("AccountNotFound")<WithCandidates> {}

export class AccountAmbiguous extends Data.TaggedError("AccountAmbiguous")<WithCandidates> {}

export class MailboxNotFound extends Data.TaggedError("MailboxNotFound")<WithCandidates> {}

export class MailboxAmbiguous extends Data.TaggedError("MailboxAmbiguous")<WithCandidates> {}

interface AboutTarget extends WithCandidates {
  readonly target: "account" | "mailbox";
}

export class TargetNotFound extends Data.TaggedError("TargetNotFound")<AboutTarget> {}

export class TargetAmbiguous extends Data.TaggedError("TargetAmbiguous")<AboutTarget> {}

export class PermissionDenied extends Data.TaggedError("PermissionDenied")<
  Cause & {
    readonly permission: "automation" | "full_disk_access" | "accessibility";
    /** A connected account's password is missing or refused. No macOS permission is at fault, whichever is named. */
    readonly reason?: "server_login";
    readonly cause?: unknown;
  }
> {}

export class MailUnavailable extends Data.TaggedError("MailUnavailable")<
  Cause & {
    /** Given when waiting for Mail would not help: a server, the file that lists them, or what Mail holds is at fault. */
    readonly reason?:
      | "server_unreachable"
      | "server_refused"
      | "server_unsupported"
      | "servers_file"
      | "not_downloaded";
    readonly cause?: unknown;
  }
> {}

export class ScriptTimeout extends Data.TaggedError("ScriptTimeout")<
  Cause & {
    /** True when the script could have changed mail before it was stopped. A send never ends this way. */
    readonly mayHaveChanged: boolean;
  }
> {}

export class SendStatusUnknown extends Data.TaggedError("SendStatusUnknown")<
  Cause & { readonly operationId?: string }
> {}

export class ComposeMismatch extends Data.TaggedError("ComposeMismatch")<
  Cause & { readonly field: "sender" | "recipients" | "subject" | "body" | "attachments" | "threading" }
> {}

export class DuplicateSend extends Data.TaggedError("DuplicateSend")<
  Cause & {
    /** The earlier send, and its status as far as Sent and Outbox show it now. A hidden account's has no id. */
    readonly operationId?: string;
    readonly status: string;
  }
> {}

export class ChangeNotConfirmed extends Data.TaggedError("ChangeNotConfirmed")<
  Cause & {
    /** The paths of the mailboxes in which the message was seen afterwards. */
    readonly nowIn: ReadonlyArray<string>;
    readonly labelAdded: boolean;
    readonly operationId?: string;
  }
> {}

export class PartialFailure extends Data.TaggedError("PartialFailure")<
  Cause & {
    readonly operationId: string;
    /** Message ids, as the caller knew them. */
    readonly done: ReadonlyArray<string>;
    readonly failed: ReadonlyArray<{ readonly messageId: string; readonly reason: string }>;
    readonly notAttempted: ReadonlyArray<string>;
  }
> {}

export class UnknownTool extends Data.TaggedError("UnknownTool")<WithCandidates> {}

/** Mail or osascript failed in a way that has no tag of its own. */
export class NativeError extends Data.TaggedError("NativeError")<Cause & { readonly errorNumber?: number }> {}

/** The journal cannot be opened or written, so nothing may be changed or sent. */
export class JournalUnavailable extends Data.TaggedError("JournalUnavailable")<Cause & { readonly cause?: unknown }> {}

/** No such operation or plan in the journal. */
export class OperationNotFound extends Data.TaggedError("OperationNotFound")<Cause> {}

/** What any contact with Mail can raise. */
export type AccessError = PermissionDenied | MailUnavailable | ScriptTimeout | NativeError;

export type LookupError = InvalidMessageId | MessageNotFound | AccessError;

export type NameError = AccountNotFound | AccountAmbiguous | MailboxNotFound | MailboxAmbiguous;

export type MailError =
  | InvalidInput
  | AttachmentRefused
  | LookupError
  | SafetyPolicyBlock
  | NameError
  | TargetNotFound
  | TargetAmbiguous
  | SendStatusUnknown
  | ComposeMismatch
  | DuplicateSend
  | ChangeNotConfirmed
  | PartialFailure
  | UnknownTool
  | JournalUnavailable
  | OperationNotFound;

/** The text of whatever a library threw. */
export const describeCause = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));
