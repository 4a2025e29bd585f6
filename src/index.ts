/** The library. Importing it starts nothing and reads no environment. Every export is a promise to later releases. */
export { layer, liveBridge, type Options } from "./Services.ts";
export {
  type GivenSettings,
  type ReplyRule,
  type SafetyProfile,
  type ServerAccount,
  Settings,
  type SettingsValues,
  type Transport,
} from "./domain/Settings.ts";
export { Confirmation, type Consent, type SendToConfirm } from "./domain/Confirmation.ts";
export { Progress } from "./domain/Progress.ts";

export {
  type Action,
  forProfile as policyForProfile,
  type ProposedChanges,
  type ProposedSend,
  SafetyPolicy,
  type SafetyPolicyShape,
  type Verdict,
} from "./safety/SafetyPolicy.ts";

export { MailBridge, type MailBridgeShape, type Selection, type Thread } from "./bridge/MailBridge.ts";
export type { Permit } from "./bridge/Permit.ts";
export type { Address } from "./domain/Address.ts";
export type {
  Change,
  Composition,
  Identity,
  KeptDraft,
  Outcome,
  Prepared,
  Queued,
  Recipients,
  Sent,
} from "./domain/Changes.ts";
export type { AttachmentInfo, Header, Link, MessageContent, MessageHeaders } from "./domain/Content.ts";
export type {
  Account,
  Coverage,
  Directory,
  FlagColor,
  Mailbox,
  Message,
  MessageRef,
  MessageState,
  Role,
} from "./domain/Mail.ts";
export { messageIdOf } from "./domain/MessageId.ts";
export type { Filter, Position, Search, SearchPage, SearchRequest, TextField } from "./domain/Search.ts";
export type { AutomationStatus, BridgeStatus, IndexStatus, StoreStatus } from "./domain/Status.ts";
export type { MailItem, Overview, OverviewRequest, PersonItem, SenderItem } from "./domain/triage/Overview.ts";

export {
  AccountAmbiguous,
  AccountNotFound,
  AttachmentRefused,
  ChangeNotConfirmed,
  ComposeMismatch,
  DuplicateSend,
  InvalidInput,
  InvalidMessageId,
  JournalUnavailable,
  MailboxAmbiguous,
  MailboxNotFound,
  MailUnavailable,
  MessageNotFound,
  NativeError,
  OperationNotFound,
  PartialFailure,
  PermissionDenied,
  SafetyPolicyBlock,
  ScriptTimeout,
  SendStatusUnknown,
  TargetAmbiguous,
  TargetNotFound,
  UnknownTool,
  type AccessError,
  type LookupError,
  type MailError,
} from "./domain/Errors.ts";
export { ErrorResult } from "./mcp/ErrorResult.ts";

export { answer } from "./mcp/Answer.ts";
export { INSTRUCTIONS as instructions } from "./mcp/Instructions.ts";
export { callTool, catalog, getToolInfo, type MailServices, searchTools } from "./tools/Catalog.ts";
export { mailForwardMessage, mailGetMessage } from "./tools/ReleasedTypes.ts";
export { Summary } from "./tools/support/Summary.ts";
export type { Tool, ToolInfo } from "./tools/support/Tool.ts";
export { mailArchiveThread } from "./tools/catalog/MailArchiveThread.ts";
export { mailComposeDraft } from "./tools/catalog/MailComposeDraft.ts";
export { mailDeleteMessage } from "./tools/catalog/MailDeleteMessage.ts";
export { mailGetAttachment } from "./tools/catalog/MailGetAttachment.ts";
export { mailGetPrompt } from "./tools/catalog/MailGetPrompt.ts";
export { mailGetThread } from "./tools/catalog/MailGetThread.ts";
export { mailHealth } from "./tools/catalog/MailHealth.ts";
export { mailHistory } from "./tools/catalog/MailHistory.ts";
export { mailListMailboxes } from "./tools/catalog/MailListMailboxes.ts";
export { mailListPrompts } from "./tools/catalog/MailListPrompts.ts";
export { mailMarkMessage } from "./tools/catalog/MailMarkMessage.ts";
export { mailMoveMessage } from "./tools/catalog/MailMoveMessage.ts";
export { mailOrganize } from "./tools/catalog/MailOrganize.ts";
export { mailOverview } from "./tools/catalog/MailOverview.ts";
export { mailPermissionGuide } from "./tools/catalog/MailPermissionGuide.ts";
export { mailRecheckPermissions } from "./tools/catalog/MailRecheckPermissions.ts";
export { mailReplyLatestInThread } from "./tools/catalog/MailReplyLatestInThread.ts";
export { mailReplyMessage } from "./tools/catalog/MailReplyMessage.ts";
export { mailSearchMessages } from "./tools/catalog/MailSearchMessages.ts";
export { mailSendDraft } from "./tools/catalog/MailSendDraft.ts";
export { mailSendMessage } from "./tools/catalog/MailSendMessage.ts";
export { mailUndo } from "./tools/catalog/MailUndo.ts";
export { mailUpdateDraft } from "./tools/catalog/MailUpdateDraft.ts";
