/** The commands that scripts may send, and the call shapes that each accepts. */
import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { answer, appendContent, attachFile } from "../app/Compose.ts";
import { COST } from "../app/Costs.ts";
import { fail, HANDLER_FAILED, hang, refuse } from "../app/Errors.ts";
import type { AppleEvent } from "../app/Events.ts";
import { requestFetch } from "../app/Fetching.ts";
import { createMailbox, deleteMessage, moveMessage } from "../app/Filing.ts";
import { costsAtLeast, type Mail } from "../app/Mail.ts";
import { closeOutgoing, removeDraft, saveOutgoing, sendOutgoing } from "../app/Sending.ts";
import type { EventKind } from "../Switches.ts";
import { localBytes } from "./Messages.ts";
import {
  booleanArgument,
  type Entity,
  entity,
  type Fields,
  fieldsArgument,
  FilePath,
  textArgument,
  type Value,
} from "./Model.ts";
import { pathArgument } from "./Outgoing.ts";
import { click, pressKey } from "./SystemEvents.ts";

export interface Call {
  readonly mail: Mail;
  /** The direct parameter. */
  readonly subject: unknown;
  readonly fields: Fields;
  /** The one object that a specifier names. */
  readonly resolve: (specifier: unknown) => Entity;
}

export interface Command {
  readonly event: EventKind;
  /** Without a direct parameter, the named ones come first. */
  readonly hasSubject: boolean;
  readonly fields: ReadonlyArray<string>;
  readonly run: (call: Call) => Value | void;
}

const onSubject = (
  event: EventKind,
  fields: Command["fields"],
  run: (call: Call, target: Entity) => Value | void,
): Command => ({
  event,
  hasSubject: true,
  fields,
  run: (call) => run(call, call.resolve(call.subject)),
});

const bare = (event: EventKind, fields: Command["fields"], run: (call: Call) => void): Command => ({
  event,
  hasSubject: false,
  fields,
  run,
});

const cannot = (command: string, { kind }: Entity) => refuse(`No report shows ${command} working on a ${kind}.`);

const asAccount = (target: Entity) => (target.kind === "account" ? target.data : cannot("fetching", target));

const answerWith = (mode: "reply" | "forward", fields: Command["fields"]) =>
  onSubject("reply", fields, ({ mail, fields: { openingWindow = false, replyToAll = false } }, target) => {
    if (target.kind !== "message") return cannot(mode, target);
    const toAll = booleanArgument(replyToAll, "replyToAll");
    const visible = booleanArgument(openingWindow, "openingWindow");
    return entity("outgoingMessage", answer(mail, target.data.row, toAll ? "reply-all" : mode, visible));
  });

const MAIL: Readonly<Record<string, Command>> = {
  reply: answerWith("reply", ["openingWindow", "replyToAll"]),
  forward: answerWith("forward", ["openingWindow"]),
  send: onSubject("send", [], ({ mail }, target) =>
    target.kind === "outgoingMessage" ? sendOutgoing(mail, target.data) : cannot("send", target),
  ),
  save: onSubject("save", ["in"], ({ mail, fields: { in: file } }, target) => {
    if (target.kind === "outgoingMessage" && file === undefined) return saveOutgoing(mail, target.data);
    if (target.kind !== "mailAttachment") return cannot("this save", target);
    costsAtLeast(mail, COST.saveAttachment);
    const path = file instanceof FilePath && existsSync(dirname(file.path)) ? file.path : fail(HANDLER_FAILED);
    writeFileSync(path, localBytes(target.data, mail) ?? fail(HANDLER_FAILED));
  }),
  close: onSubject("close", ["saving"], ({ mail, fields: { saving = "ask" } }, target) => {
    // Closing the window object does nothing.
    if (target.kind === "window") return;
    if (target.kind !== "outgoingMessage") return cannot("close", target);
    if (saving === "ask") hang();
    if (saving !== "yes" && saving !== "no") refuse("saving is yes, no or ask.");
    closeOutgoing(mail, target.data, saving === "yes");
    if (saving === "no" && target.data.visible && mail.switches.draftRemovedBy === "close")
      removeDraft(mail, target.data);
  }),
  move: onSubject("move", ["to"], ({ mail, fields, resolve }, target) => {
    const to = resolve(fields["to"]);
    if (target.kind !== "message") return cannot("move", target);
    return to.kind === "mailbox"
      ? moveMessage(mail, target.data, to.data)
      : refuse("move needs an account's own mailbox.");
  }),
  delete: onSubject("delete", [], ({ mail }, target) => {
    if (target.kind === "message") return deleteMessage(mail, target.data);
    if (target.kind === "outgoingMessage") return closeOutgoing(mail, target.data, true);
    return target.kind === "mailbox" ? fail(HANDLER_FAILED) : cannot("delete", target);
  }),
  make: bare("make", ["new", "at", "withData", "withProperties"], ({ mail, fields, resolve }) => {
    const at = fields["at"] === undefined ? undefined : resolve(fields["at"]);
    if (fields["new"] === "paragraph" && at?.kind === "richText")
      return appendContent(at.data, textArgument(fields["withData"], "withData"));
    if (fields["new"] === "attachment" && at?.kind === "endOfText") {
      const { fileName } = fieldsArgument(fields["withProperties"], "A new attachment", ["fileName"]);
      return attachFile(mail, at.data, pathArgument(fileName), false);
    }
    if (fields["new"] !== "mailbox" || at !== undefined)
      refuse("make works for a local mailbox, a paragraph at content, or an attachment after the last paragraph.");
    const { name } = fieldsArgument(fields["withProperties"], "A new mailbox", ["name"]);
    createMailbox(mail, mail.disk.localId, textArgument(name, "A mailbox's name"));
  }),
  activate: bare("set", [], ({ mail }) => {
    mail.screen.frontmost = true;
  }),
  checkForNewMail: bare("get", ["for"], ({ mail, fields, resolve }) =>
    requestFetch(mail, "checkForNewMail", "for" in fields ? asAccount(resolve(fields["for"])) : undefined),
  ),
  synchronize: bare("get", ["with"], ({ mail, fields, resolve }) =>
    requestFetch(mail, "synchronize", asAccount(resolve(fields["with"]))),
  ),
};

export const COMMANDS: Readonly<Record<AppleEvent["to"], Readonly<Record<string, Command>>>> = {
  Mail: MAIL,
  "System Events": {
    click: onSubject("set", [], ({ mail }, target) => click(mail, target)),
    keyCode: { event: "set", hasSubject: true, fields: [], run: ({ mail, subject }) => pressKey(mail, subject) },
  },
};

export const CONSTRUCTORS = ["OutgoingMessage", "ToRecipient", "CcRecipient", "BccRecipient", "Attachment", "Mailbox"];
