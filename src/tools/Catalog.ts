/** Every tool. It feeds `tools/list`, discovery, the AI toolkit and the reference page. */
import * as Effect from "effect/Effect";
import type { MailError } from "../domain/Errors.ts";
import { findTool } from "./support/Discovery.ts";
import { getToolInfoIn } from "./catalog/GetToolInfo.ts";
import { mailArchiveThread } from "./catalog/MailArchiveThread.ts";
import { mailComposeDraft } from "./catalog/MailComposeDraft.ts";
import { mailDeleteMessage } from "./catalog/MailDeleteMessage.ts";
import { mailForwardMessage } from "./catalog/MailForwardMessage.ts";
import { mailGetAttachment } from "./catalog/MailGetAttachment.ts";
import { mailGetMessage } from "./catalog/MailGetMessage.ts";
import { mailGetPrompt } from "./catalog/MailGetPrompt.ts";
import { mailGetThread } from "./catalog/MailGetThread.ts";
import { mailHealth } from "./catalog/MailHealth.ts";
import { mailHistory } from "./catalog/MailHistory.ts";
import { mailListMailboxes } from "./catalog/MailListMailboxes.ts";
import { mailListPrompts } from "./catalog/MailListPrompts.ts";
import { mailMarkMessage } from "./catalog/MailMarkMessage.ts";
import { mailMoveMessage } from "./catalog/MailMoveMessage.ts";
import { mailOrganize } from "./catalog/MailOrganize.ts";
import { mailOverview } from "./catalog/MailOverview.ts";
import { mailPermissionGuide } from "./catalog/MailPermissionGuide.ts";
import { mailRecheckPermissions } from "./catalog/MailRecheckPermissions.ts";
import { mailReplyLatestInThread } from "./catalog/MailReplyLatestInThread.ts";
import { mailReplyMessage } from "./catalog/MailReplyMessage.ts";
import { mailSearchMessages } from "./catalog/MailSearchMessages.ts";
import { mailSendDraft } from "./catalog/MailSendDraft.ts";
import { mailSendMessage } from "./catalog/MailSendMessage.ts";
import { mailUndo } from "./catalog/MailUndo.ts";
import { mailUpdateDraft } from "./catalog/MailUpdateDraft.ts";
import { searchToolsIn } from "./catalog/SearchTools.ts";
import type { Tool, ToolInfo } from "./support/Tool.ts";

export const searchTools = searchToolsIn((): ReadonlyArray<ToolInfo> => catalog);

export const getToolInfo = getToolInfoIn((): ReadonlyArray<ToolInfo> => catalog);

const mailTools = [
  mailHealth,
  mailRecheckPermissions,
  mailPermissionGuide,
  mailListMailboxes,
  mailOverview,
  mailSearchMessages,
  mailGetMessage,
  mailGetThread,
  mailGetAttachment,
  mailComposeDraft,
  mailUpdateDraft,
  mailSendMessage,
  mailSendDraft,
  mailReplyMessage,
  mailReplyLatestInThread,
  mailForwardMessage,
  mailMarkMessage,
  mailMoveMessage,
  mailDeleteMessage,
  mailArchiveThread,
  mailOrganize,
  mailHistory,
  mailUndo,
  mailListPrompts,
  mailGetPrompt,
] as const;

/** The services that the tools need between them. */
export type MailServices = Effect.Services<ReturnType<(typeof mailTools)[number]["call"]>>;

export type AnyTool = Tool<string, never, object, MailError, MailServices>;

export const catalog: ReadonlyArray<AnyTool> = [...mailTools, searchTools, getToolInfo];

/** Runs a tool by name, with arguments as a client or a model sent them. */
export const callTool = (name: string, args: unknown): Effect.Effect<object, MailError, MailServices> =>
  Effect.flatMap(findTool(catalog, name), (tool) => tool.call(args));
