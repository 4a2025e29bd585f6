/** Subjects without the prefixes that replying and forwarding add, in any language. */
const PREFIX =
  /^\s*(?:(?:re|fwd?|aw|wg|sv|vs|vb|antw|doorst|tr|rv|res|enc|odp|ynt|ответ|отв|回复|回覆|答复|答覆|转发|轉發|轉寄|返信|転送|답장|회신|전달)\s*(?:\[\d+\]|\(\d+\))?\s*[:：]\s*)+/iu;

const FORWARD_PREFIX = /^\s*(?:fwd?|wg|vb|doorst|tr|rv|enc|转发|轉發|轉寄|転送|전달)\s*[:：]/iu;

export const isForward = (subject: string): boolean => FORWARD_PREFIX.test(subject);

export const normalizeSubject = (subject: string): string =>
  subject.normalize("NFC").replace(PREFIX, "").replace(/\s+/g, " ").trim();

/** The form in which two readings of one subject are compared: Mail's database and scripting differ in spacing. */
export const subjectKey = (subject: string): string => subject.normalize("NFC").replace(/\s+/g, "").toLowerCase();

/** What a message and the replies to it have in common. */
export const topicOf = (subject: string): string => subjectKey(normalizeSubject(subject));
