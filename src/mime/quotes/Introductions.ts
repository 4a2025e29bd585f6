/** Recognises the lines that mailers write above a quote: "On …, X wrote:" and blocks of From, To and Subject. */

const FROM = "from|von|de|da|van|发件人|發件人|寄件者|寄件人|差出人|보낸사람";
const SUBJECT = "subject|betreff|objet|asunto|oggetto|onderwerp|主题|主題|主旨|件名|제목";
const OTHER =
  "sent|date|to|b?cc|reply-to|importance|attachments|gesendet|datum|an|kopie|envoyé|à|enviado(?:el)?|fecha|para|" +
  "inviato|a|verzonden|aan|发送时间|发送日期|时间|日期|收件人|抄送人?|密送人?|重要性|附件|發送時間|寄件日期|收件者|副本|" +
  "送信日時|宛先|보낸날짜|받는사람|참조";
// NetEase writes the block as a table, so a bar can stand for the colon.
const FIELD = new RegExp(`^\\|?(?:(${FROM})|(${SUBJECT})|${OTHER})[:：|]`, "i");

/** A rule, or a few words between dashes. */
const RULE = /^[-_=—]{5,}$|^[-—]{3,}[^-—]{1,40}[-—]{3,}$/;
const BANNER =
  /^(?:[-—]{2,}(?:originalmessage|original|forwardedmessage|repliedmessage|ursprünglichenachricht|messaged'origine|mensajeoriginal|(?:原始|回复的原|转发的?原?|轉寄的?)[邮郵]件(?:信息)?)[-—]{2,}|(?:beginforwardedmessage|anfangderweitergeleitetennachricht|下面是被转发的邮件)[:：])$/i;

const VERB = /(?:wrote|writes|schrieb.{0,120}|a écrit|escribió|ha scritto|schreef.{0,120}|写道|寫道|작성|>) ?[:：]$/;
const DATED = /^(?:(?:On|At|Am|Le|El|Il|Op) |[在於于] ?\d|\d{4} ?[-/年년])/;
const MOMENT = /\d{4}|\d:\d\d|\d\/\d/;
/** No more than a name, or a name and an address, so that a sentence of the sender's own is not taken for one. */
const NAMED =
  /^(?:[^<>.!?。！？，]{0,40}<[^<>]+@[^<>]+>(?: ?[于於].{0,40})?|(?:\p{Lu}\S* ){1,3}|\S+@\S+ ) ?(?:wrote|writes|写道|寫道) ?[:：]$/u;

const MAX_LINE = 400;
const MAX_WRAPPED = 3;

const squeezed = (line: string | undefined): string => (line ?? "").slice(0, MAX_LINE).replace(/[\s*]/g, "");

/** The number of lines of an attribution that starts at `start`, or 0. */
const attributionAt = (lines: ReadonlyArray<string>, start: number): number => {
  let text = lines[start] ?? "";
  if (text.length > MAX_LINE) return 0;
  if (NAMED.test(text)) return 1;
  if (!DATED.test(text) || !MOMENT.test(text)) return 0;
  for (let count = 1; count <= MAX_WRAPPED; count++) {
    if (VERB.test(text)) return count;
    const next = lines[start + count];
    if (!next || next.length > MAX_LINE || DATED.test(next) || /[.!?。！？]$/.test(text)) break;
    if (!next.includes("@") && !VERB.test(next)) break;
    text += ` ${next}`;
  }
  return 0;
};

/** A journey's From, To and Date are not a header block: one has a subject or an address. */
const headerBlockAt = (lines: ReadonlyArray<string>, start: number): number => {
  const seen = new Set<string>();
  let end = start;
  let hasSender = false;
  let isMail = false;
  for (let at = start; at < lines.length && at - end <= MAX_WRAPPED; at++) {
    const line = squeezed(lines[at]);
    const field = FIELD.exec(line);
    if (field === null) {
      // Between fields there may be a blank line or the rest of a wrapped list of addresses, and nothing else.
      if (at === start || !/^$|[@;<>]/.test(line)) break;
      continue;
    }
    const afterGap = lines[at - 1] === "" && at > start;
    if (seen.has(field[0]) || (afterGap && seen.has("subject"))) break;
    seen.add(field[0]);
    if (field[2] !== undefined) seen.add("subject");
    hasSender ||= field[1] !== undefined;
    isMail ||= field[2] !== undefined || line.includes("@");
    end = at + 1;
  }
  return hasSender && isMail && seen.size >= 2 ? end - start : 0;
};

const ANY_FIELD = /^\|?[\p{L}\p{M}.'’-]{1,24}[:：|]/u;
const MOST_FIELDS = 12;

const hasDateAndTime = (line: string): boolean => /\p{Nd}{4}/u.test(line) && /\p{Nd}[:.]\p{Nd}{2}/u.test(line);

/** What a thread knows of the lines. */
interface Thread {
  /** Whether an earlier message begins with this line. */
  readonly opensMessage: (line: string) => boolean;
  /** For each line, the number of its quote marks. */
  readonly depths: ReadonlyArray<number>;
}

/** The first line with text from `at` on, past at most two blank ones. */
const nextText = (lines: ReadonlyArray<string>, at: number): number =>
  lines[at] ? at : lines[at + 1] ? at + 1 : at + 2;

/**
 * A header block in any language: four or more labelled lines that start with a sender or have a date second. The details
 * of a meeting can look the same, so it must have Outlook's very form, or head a copy of an earlier message as Outlook's does.
 */
const headerShapeAt = (lines: ReadonlyArray<string>, start: number, { opensMessage, depths }: Thread): number => {
  const fields: Array<string> = [];
  let end = start;
  for (; end < lines.length && end - start < MAX_WRAPPED * MOST_FIELDS && fields.length < MOST_FIELDS; end++) {
    const line = squeezed(lines[end]);
    if (ANY_FIELD.test(line)) fields.push(line);
    else if (end === start || !/[;<>]/.test(line) || !line.includes("@")) break;
  }
  if (fields.length < 4 || !fields.some(hasDateAndTime)) return 0;
  const [first = "", second = ""] = fields;
  const isDatedSecond = hasDateAndTime(second);
  if (isDatedSecond && /@[^<>[\]]+[>\]]$/.test(first) && RULE.test(above(lines, start))) return end - start;
  const below = nextText(lines, end);
  const headsCopy = depths[below] === depths[start] && opensMessage(lines[below] ?? "");
  return (isDatedSecond || first.includes("@")) && headsCopy ? end - start : 0;
};

/** "On …, Ann wrote:" in any language: a time, an address and a colon, right above the start of an earlier message. */
const attributionShapeAt = (lines: ReadonlyArray<string>, at: number, { opensMessage }: Thread): number => {
  const line = lines[at] ?? "";
  const hasShape = line.length <= MAX_LINE && /@[^<>]+>[^<>.!?]{0,30}[:：]$/.test(line) && hasDateAndTime(line);
  return hasShape && opensMessage(lines[nextText(lines, at + 1)] ?? "") ? 1 : 0;
};

const above = (lines: ReadonlyArray<string>, at: number): string => lines[at - 1] || lines[at - 2] || "";

/** For each line (trimmed, and without its quote marks), whether it is part of an introduction. */
export const findIntroductions = (
  lines: ReadonlyArray<string>,
  thread: Thread = { opensMessage: () => false, depths: [] },
): Array<boolean> => {
  const marks = lines.map(() => false);
  let previous = -1;
  for (let at = 0; at < lines.length; at++) {
    if (lines[at] === "") continue;
    const count = BANNER.test(squeezed(lines[at]))
      ? 1
      : attributionAt(lines, at) ||
        attributionShapeAt(lines, at, thread) ||
        Math.max(headerBlockAt(lines, at), headerShapeAt(lines, at, thread));
    if (count > 0) {
      if (RULE.test(lines[previous] ?? "")) marks[previous] = true;
      marks.fill(true, at, at + count);
      at += count - 1;
    }
    previous = at;
  }
  return marks;
};
