/** Frozen. Every public union, member by member: one that gains or loses a member does not compile. */
import type * as Mail from "effect-apple-mail-mcp";
import type * as Effect from "effect/Effect";

export const unreachable = (value: never): never => {
  throw new Error(`The release has no ${JSON.stringify(value)}.`);
};

export const explain = (error: Mail.MailError): string => {
  switch (error._tag) {
    case "InvalidInput":
    case "InvalidMessageId":
    case "MessageNotFound":
    case "MailUnavailable":
    case "JournalUnavailable":
    case "OperationNotFound":
      return error._tag;
    case "AccountNotFound":
    case "AccountAmbiguous":
    case "MailboxNotFound":
    case "MailboxAmbiguous":
    case "UnknownTool":
      return `${error._tag} among ${error.candidates.join()}`;
    case "TargetNotFound":
    case "TargetAmbiguous":
      return `${error._tag} ${error.target}`;
    case "AttachmentRefused":
      return `${error._tag} ${error.path}`;
    case "SafetyPolicyBlock":
      return `${error._tag} ${error.requiredProfile ?? error.message}`;
    case "PermissionDenied":
      return `${error._tag} ${error.permission}`;
    case "ScriptTimeout":
      return `${error._tag} ${error.mayHaveChanged}`;
    case "NativeError":
      return `${error._tag} ${error.errorNumber}`;
    case "SendStatusUnknown":
      return `${error._tag} ${typeof error.operationId}`;
    case "ComposeMismatch":
      return `${error._tag} ${error.field}`;
    case "DuplicateSend":
      return `${error._tag} ${error.status}`;
    case "ChangeNotConfirmed":
      return `${error._tag} ${error.nowIn.join()} ${error.labelAdded}`;
    case "PartialFailure":
      return `${error._tag} ${error.done.length} ${error.failed.length} ${error.notAttempted.length}`;
    default:
      return unreachable(error);
  }
};

type Bridge = Mail.MailBridgeShape;
type Status = Effect.Success<Bridge["status"]>;
type OverviewItem = Effect.Success<ReturnType<Bridge["overview"]>>["items"][number];
type Tagged<Union, Tag> = Extract<Union, { readonly _tag: Tag }>;

/** True only if the two unions have the same members. */
type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;
type Holds<Claim extends true> = Claim;

export type Released = [
  Holds<
    Same<
      Mail.Action,
      "draft" | "send" | "reply" | "forward" | "mark" | "flag" | "move" | "archive" | "delete" | "undo" | "save_file"
    >
  >,
  Holds<Same<Mail.ProposedSend["action"], "send" | "reply" | "forward">>,
  Holds<Same<Mail.Verdict["_tag"], "Send" | "KeepDraft">>,
  Holds<Same<Mail.SafetyProfile, "safe_readonly" | "safe_manage" | "full_access">>,
  Holds<Same<Mail.ReplyRule, "send" | "known" | "draft">>,
  Holds<Same<Mail.SettingsValues["transport"], "stdio" | "streamable-http">>,
  Holds<Same<Mail.SettingsValues["index"], boolean>>,
  Holds<Same<Mail.Change["_tag"], "Mark" | "Flag" | "Move" | "Delete">>,
  Holds<Same<Mail.Outcome["_tag"], "Done" | "Failed" | "NotAttempted">>,
  Holds<
    Same<
      Tagged<Mail.Outcome, "Failed">["error"]["_tag"],
      "MessageNotFound" | "InvalidInput" | "ChangeNotConfirmed" | "NativeError"
    >
  >,
  Holds<Same<Mail.Composition["_tag"], "New" | "Reply" | "Forward">>,
  Holds<Same<Effect.Success<ReturnType<Bridge["send"]>>["status"], "sent" | "queued">>,
  Holds<Same<Mail.Mailbox["role"], "inbox" | "sent" | "drafts" | "trash" | "junk" | "archive" | undefined>>,
  Holds<
    Same<Mail.Message["flagColor"], "red" | "orange" | "yellow" | "green" | "blue" | "purple" | "gray" | undefined>
  >,
  Holds<Same<Tagged<Mail.Filter, "Text">["field"], "any" | "from" | "to" | "cc" | "subject" | "body" | "filename">>,
  Holds<Same<Tagged<Mail.Filter, "Address">["field"], "from" | "to" | "cc">>,
  Holds<Same<Tagged<Mail.Filter, "Is">["state"], "unread" | "read" | "flagged">>,
  Holds<
    Same<
      Parameters<Bridge["overview"]>[0]["view"],
      "summary" | "new" | "needs_reply" | "waiting_on" | "senders" | "people"
    >
  >,
  Holds<Same<OverviewItem["_tag"], "Mail" | "Sender" | "Person">>,
  Holds<Same<Tagged<OverviewItem, "Mail">["section"], "new" | "needs_reply" | "waiting_on">>,
  Holds<Same<Status["store"]["state"], "ready" | "off" | "denied" | "missing" | "unsupported" | "unreadable">>,
  Holds<Same<Status["index"]["state"], "ready" | "building" | "off" | "unavailable">>,
  Holds<
    Same<
      Status["automation"]["state"],
      "granted" | "denied" | "not_asked" | "mail_not_running" | "unavailable" | "unknown"
    >
  >,
  Holds<Same<Mail.PermissionDenied["permission"], "automation" | "full_disk_access" | "accessibility">>,
  Holds<
    Same<Mail.ComposeMismatch["field"], "sender" | "recipients" | "subject" | "body" | "attachments" | "threading">
  >,
  Holds<Same<Mail.TargetNotFound["target"], "account" | "mailbox">>,
];
