/** The one mapping from tagged errors to what a caller is told. A tag without a case here does not compile. */
import * as Schema from "effect/Schema";
import type { MailError } from "../domain/Errors.ts";
import { permissionSteps } from "../platform/PermissionSteps.ts";
import type { FailureCode } from "../tools/support/Tool.ts";

export const ErrorResult = Schema.Struct({
  ok: Schema.Literal(false),
  error_code: Schema.String,
  /** Starts with the code. */
  message: Schema.String,
  /** The next step. */
  suggestion: Schema.String,
  details: Schema.Record(Schema.String, Schema.Unknown),
});

export type ErrorResult = typeof ErrorResult.Type;

type Explanation = readonly [code: string, suggestion: string, details?: ErrorResult["details"]];

const PROFILE_SETTING = "APPLE_MAIL_MCP_SAFETY_PROFILE";
const ROOT_SETTING = "APPLE_MAIL_MCP_ALLOWED_ATTACHMENT_ROOT";
const SEARCH_AGAIN = "Search again and pass the new message_id unchanged. Do not edit an id.";
const PICK_ACCOUNT = "Use the address or id of one account in details.candidates.";
const PICK_MAILBOX = "Pass one of details.candidates, just as it is written there.";
const MAKE_MAILBOX =
  "To make the mailbox, call mail_organize with action: move, target_mailbox and create_target: true.";

const howToSet = (setting: string, value: string, labelInDesktop: string) =>
  `The user can allow this by setting ${setting} to ${value} in the "env" of this server's MCP configuration (in Claude Desktop: Settings > Extensions > Configure > ${labelInDesktop}) and restarting the client.`;

/** A list is empty when what was named has gone, or every account is hidden. */
const picking = (code: string, step: string, candidates: ReadonlyArray<string>): Explanation => [
  code,
  candidates.length > 0 ? step : "Call mail_list_mailboxes to see which accounts and mailboxes there are.",
  { candidates },
];

const STEPS_BY_REASON = {
  server_login:
    "Give the user the step in the message, to take in a terminal; never ask for the password. Then call mail_recheck_permissions.",
  server_unreachable: "Try again once the network is back; mail_recheck_permissions tries the account's servers.",
  server_refused: "Tell the user what the server said. If it is only busy, try again later.",
  server_unsupported:
    'Ask the user to do this in Mail, or to run "apple-mail-mcp disconnect" so that the account goes through Mail.',
  servers_file: "Ask the user to mend the servers file. Until then it is not known which accounts may go through Mail.",
  not_downloaded:
    "Ask the user to open the message in Mail while online, so that Mail downloads it. Then search for it and try again.",
  draft_gone:
    "Call mail_history and search in:sent to learn whether it was sent, before writing it again. A search of in:drafts lists the drafts that are there.",
  no_folder: howToSet(ROOT_SETTING, "an existing folder", "Mail attachment folder"),
};

const byReason = (code: string, reason: keyof typeof STEPS_BY_REASON, details = {}): Explanation => [
  code,
  STEPS_BY_REASON[reason],
  { ...details, reason },
];

const explain = (error: MailError, nativeCode: string): Explanation => {
  switch (error._tag) {
    case "InvalidInput":
      return ["INVALID_INPUT", "Correct the arguments and call again. get_tool_info shows the schema and examples."];
    case "AttachmentRefused":
      if (error.reason !== undefined)
        return byReason("INVALID_INPUT", error.reason, { path: error.path, setting: ROOT_SETTING });
      return [
        "INVALID_INPUT",
        `Give a plain path inside the folder that ${ROOT_SETTING} names, such as invoices/march.pdf. To attach a file from elsewhere, ask the user to copy it there.`,
        { path: error.path },
      ];
    case "InvalidMessageId":
      return ["INVALID_MESSAGE_ID", SEARCH_AGAIN];
    case "MessageNotFound":
      if (error.reason !== undefined) return byReason("MESSAGE_NOT_FOUND", error.reason);
      return ["MESSAGE_NOT_FOUND", SEARCH_AGAIN];
    case "SafetyPolicyBlock":
      return error.requiredProfile === undefined
        ? ["SAFETY_POLICY_BLOCK", "Nothing was changed. Ask the user how to go on."]
        : [
            "SAFETY_POLICY_BLOCK",
            `Nothing was changed. ${howToSet(PROFILE_SETTING, error.requiredProfile, "Mail safety mode")}`,
            { setting: PROFILE_SETTING, required_profile: error.requiredProfile },
          ];
    case "AccountNotFound":
      return picking("ACCOUNT_NOT_FOUND", PICK_ACCOUNT, error.candidates);
    case "AccountAmbiguous":
      return ["ACCOUNT_AMBIGUOUS", PICK_ACCOUNT, { candidates: error.candidates }];
    case "MailboxNotFound":
      return picking("MAILBOX_NOT_FOUND", PICK_MAILBOX, error.candidates);
    case "MailboxAmbiguous":
      return ["MAILBOX_AMBIGUOUS", PICK_MAILBOX, { candidates: error.candidates }];
    case "TargetNotFound":
      return error.target === "account"
        ? picking("TARGET_ACCOUNT_NOT_FOUND", PICK_ACCOUNT, error.candidates)
        : picking("TARGET_MAILBOX_NOT_FOUND", `${PICK_MAILBOX} ${MAKE_MAILBOX}`, error.candidates);
    case "TargetAmbiguous":
      return error.target === "account"
        ? ["TARGET_ACCOUNT_AMBIGUOUS", PICK_ACCOUNT, { candidates: error.candidates }]
        : ["TARGET_MAILBOX_AMBIGUOUS", PICK_MAILBOX, { candidates: error.candidates }];
    case "PermissionDenied":
      if (error.reason !== undefined) return byReason("PERMISSION_DENIED", error.reason);
      return [
        "PERMISSION_DENIED",
        `${permissionSteps()[error.permission]} Then call mail_recheck_permissions.`,
        { permission: error.permission },
      ];
    case "MailUnavailable":
      if (error.reason !== undefined) return byReason("MAIL_UNAVAILABLE", error.reason);
      return ["MAIL_UNAVAILABLE", "Call mail_health to see what is in reach. If Mail is busy, wait and try again."];
    case "ScriptTimeout":
      return [
        "SCRIPT_TIMEOUT",
        `Ask the user whether a permission prompt or a dialog is waiting in Mail. ${
          error.mayHaveChanged
            ? "A change may have happened: look at the messages before trying again."
            : "Nothing was sent or changed, so it is safe to try again."
        }`,
        { may_have_changed: error.mayHaveChanged },
      ];
    case "SendStatusUnknown":
      return [
        "SEND_STATUS_UNKNOWN",
        "The message may have been sent. Do not send it again yet: call mail_history, or check Sent and the Outbox, and ask the user if it is in neither.",
        { operation_id: error.operationId },
      ];
    case "ComposeMismatch":
      return [
        "COMPOSE_MISMATCH",
        "Nothing was sent. Tell the user what differed, and search in:drafts for what is left, to read it or let the user finish it in Mail.",
        { field: error.field },
      ];
    case "DuplicateSend":
      return [
        "DUPLICATE_SEND",
        "Nothing was sent this time. Pass allow_duplicate: true only if the user wants a second message.",
        { operation_id: error.operationId, status: error.status },
      ];
    case "ChangeNotConfirmed":
      return [
        "CHANGE_NOT_CONFIRMED",
        `Search for the message, since its id may have changed, and tell the user where it is. If a Gmail label stayed on, trying again will not help: the user can finish in Mail or Gmail, or run "apple-mail-mcp connect <account>" in a terminal.`,
        { now_in: error.nowIn, label_added: error.labelAdded, operation_id: error.operationId },
      ];
    case "PartialFailure":
      return [
        "PARTIAL_FAILURE",
        "Tell the user what was done. Once the cause is mended, pass the ids that are left to mail_organize, or repeat its plan_id. mail_undo with details.operation_id takes back what was done.",
        {
          operation_id: error.operationId,
          done: error.done,
          failed: error.failed.map(({ messageId, reason }) => ({ message_id: messageId, reason })),
          not_attempted: error.notAttempted,
        },
      ];
    case "UnknownTool":
      return [
        "UNKNOWN_TOOL",
        `The nearest names are ${error.candidates.join(", ")}. search_tools finds a tool by intent.`,
        { candidates: error.candidates },
      ];
    case "JournalUnavailable":
      return [
        "JOURNAL_UNAVAILABLE",
        "Nothing is changed or sent without the journal. Ask the user to mend the cause; the journal must not be deleted.",
      ];
    case "OperationNotFound":
      return ["OPERATION_NOT_FOUND", "mail_history lists the operations. For a plan, preview the query again."];
    case "NativeError":
      return [
        nativeCode,
        "Ask the user to check that Mail is open and responding, and look at the mail before trying again.",
        { error_number: error.errorNumber },
      ];
  }
};

const resultOf = (cause: string, [code, suggestion, details = {}]: Explanation): ErrorResult => ({
  ok: false,
  error_code: code,
  message: `${code}: ${cause}`,
  suggestion,
  details,
});

export const errorResult = (error: MailError, failureCode?: FailureCode): ErrorResult =>
  resultOf(error.message, explain(error, failureCode ?? "INTERNAL_ERROR"));

export const defectResult = (cause: string): ErrorResult =>
  resultOf(cause, [
    "INTERNAL_ERROR",
    "This is a bug in the server; please report it. If the call could send or change mail, check mail_history before trying again.",
  ]);
