/** Frozen. The errors and services in each released tool's type: a host may handle and provide exactly those. */
import type * as Mail from "effect-apple-mail-mcp";
import type * as Effect from "effect/Effect";

type Access = "MailUnavailable" | "NativeError" | "PermissionDenied" | "ScriptTimeout";
type Lookup = "InvalidMessageId" | "MessageNotFound";
type Accounts = "AccountAmbiguous" | "AccountNotFound";
type Changing = "JournalUnavailable" | "SafetyPolicyBlock";
type Sending = "ComposeMismatch" | "DuplicateSend" | "SendStatusUnknown";
type All = "Journal" | "MailBridge" | "SafetyPolicy" | "Settings";

interface Released {
  getToolInfo: ["UnknownTool", never];
  mailArchiveThread: [
    Access | Lookup | Changing | "ChangeNotConfirmed" | "PartialFailure" | "TargetAmbiguous" | "TargetNotFound",
    All,
  ];
  mailComposeDraft: [Access | Accounts | Changing | "AttachmentRefused" | "ComposeMismatch" | "MessageNotFound", All];
  mailDeleteMessage: [Access | Lookup | Changing | "ChangeNotConfirmed" | "TargetNotFound", All];
  mailForwardMessage: [Access | Lookup | Accounts | Changing | Sending, All];
  mailGetAttachment: [
    Access | Lookup | "AttachmentRefused" | "SafetyPolicyBlock",
    "MailBridge" | "SafetyPolicy" | "Settings",
  ];
  mailGetMessage: [Access | Lookup, "MailBridge"];
  mailGetPrompt: [never, never];
  mailGetThread: [Access | Lookup, "MailBridge"];
  mailHealth: [never, "Journal" | "MailBridge" | "Settings"];
  mailHistory: [Access | "JournalUnavailable" | "OperationNotFound", "Journal" | "MailBridge" | "Settings"];
  mailListMailboxes: [Access | Accounts, "MailBridge"];
  mailListPrompts: [never, never];
  mailMarkMessage: [Access | Lookup | Changing | "ChangeNotConfirmed" | "TargetNotFound", All];
  mailMoveMessage: [Access | Lookup | Changing | "ChangeNotConfirmed" | "TargetAmbiguous" | "TargetNotFound", All];
  mailOrganize: [
    (
      | Access
      | Lookup
      | Accounts
      | Changing
      | "ChangeNotConfirmed"
      | "MailboxAmbiguous"
      | "MailboxNotFound"
      | "OperationNotFound"
      | "PartialFailure"
      | "TargetAmbiguous"
      | "TargetNotFound"
    ),
    All,
  ];
  mailOverview: [Access | Accounts | "MailboxAmbiguous" | "MailboxNotFound", "MailBridge"];
  mailPermissionGuide: [never, never];
  mailRecheckPermissions: [never, "Journal" | "MailBridge" | "Settings"];
  mailReplyLatestInThread: [Access | Lookup | Accounts | Changing | Sending | "AttachmentRefused", All];
  mailReplyMessage: [Access | Lookup | Accounts | Changing | Sending | "AttachmentRefused", All];
  mailSearchMessages: [Access | Accounts | "MailboxAmbiguous" | "MailboxNotFound", "MailBridge" | "Settings"];
  mailSendMessage: [Access | Accounts | Changing | Sending | "AttachmentRefused" | "MessageNotFound", All];
  mailUndo: [
    (
      | Access
      | Changing
      | "ChangeNotConfirmed"
      | "MessageNotFound"
      | "OperationNotFound"
      | "PartialFailure"
      | "TargetNotFound"
    ),
    All,
  ];
  searchTools: [never, never];
}

type Run<Name extends keyof Released> = ReturnType<(typeof Mail)[Name]["run"]>;
type KeyOf<Service> = Service extends { readonly key: `effect-apple-mail-mcp/${infer Key}` } ? Key : "another service";

/** Names each error or service that a tool has gained. */
type Gained = {
  [Name in keyof Released]: [
    Exclude<Effect.Error<Run<Name>>["_tag"], Released[Name][0] | "InvalidInput">,
    Exclude<KeyOf<Effect.Services<Run<Name>>>, Released[Name][1]>,
  ];
}[keyof Released][number];

export const nothingGained: Record<Gained, never> = {};
