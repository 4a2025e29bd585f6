/** Adds to a failure of Mail's what only the operation knows: what the failure means for the caller. */
import { type AccessError, MailUnavailable, NativeError, PermissionDenied, ScriptTimeout } from "./Errors.ts";

export const withConsequence = (error: AccessError, words: string): AccessError => {
  const message = error.message.includes(words) ? error.message : `${error.message} ${words}`;
  switch (error._tag) {
    case "ScriptTimeout":
      return new ScriptTimeout({ message, mayHaveChanged: error.mayHaveChanged });
    case "NativeError":
      return new NativeError({ message, ...(error.errorNumber !== undefined && { errorNumber: error.errorNumber }) });
    case "MailUnavailable":
      return new MailUnavailable({ message, cause: error, ...(error.reason && { reason: error.reason }) });
    case "PermissionDenied":
      return new PermissionDenied({
        message,
        cause: error,
        permission: error.permission,
        ...(error.reason && { reason: error.reason }),
      });
  }
};

export const NOT_SENT = "Nothing was sent.";

export const notSent = (error: AccessError): AccessError => withConsequence(error, NOT_SENT);

export const ACCESS_ERRORS = ["PermissionDenied", "MailUnavailable", "ScriptTimeout", "NativeError"] as const;
