/** What triage takes from a message's own text: what it asks, whether it only closes, and whether a program wrote it. */
import type { Gist } from "../domain/triage/Overview.ts";
import { ownSentences } from "./OwnSentences.ts";
import { anyOf, asks, firstQuestion } from "./Questions.ts";

/** What only a program says of its own mail. */
const AUTOMATIC = anyOf(
  String.raw`\bthis (?:is an? (?:automat|system)|(?:e-?mail|message) (?:was|is|has been) (?:sent |generated )?automat)`,
  String.raw`\bdo(?: not|n't) (?:reply|respond) (?:directly )?to this|\b(?:mailbox|inbox|address) is (?:not |un)monitored`,
  String.raw`(?:^|\bto |[|·] ?)unsubscribe(?: here| from (?:these|this|our)|\W*$|[:,])|\byou(?: are|'re) receiving this`,
  String.raw`^i(?: am|'m| will be) (?:currently )?(?:out of (?:the )?office|on (?:annual |parental )?leave) (?:until|from|and)`,
  "(?:系[统統]|[邮郵]件)[为由是]?自[动動](?:[发發][送出]|生成)|[请請]?勿(?:直接)?回[复覆](?!全部|所有)|[点點](?:此|击|擊).{0,6}退[订訂]",
);

/** What no program asks, unlike "Need help?". */
const FAVOUR = anyOf(String.raw`\b(?:could|can|would|will) you\b.*\?`, "(?:能|可以).*[吗嗎][？?]");

/** How a program reports on an order, an account or a ticket. People write so too, but rarely with nothing to ask. */
const NOTICE = anyOf(
  String.raw`\byour (?:\S+ ){0,2}(?:order|parcel|package|shipment|payment|receipt|statement|subscription|booking|reservation|request|ticket|account|password|code|id)\b.{0,40}\b(?:has|have|is|was|will)\b`,
  String.raw`^dear (?:valued )?(?:customer|user|member)|\bno (?:further )?action is (?:required|needed)`,
  "尊敬的(?:用[户戶]|客[户戶]|[会會][员員])|[验驗][证證][码碼]|您(?:[^，。]{0,4}的[^，。]{0,20}已|已成功|[于於][^，。]{0,40}成功(?:[购購][买買]|[预預][订訂]|支付))",
);

/** Thanks, agreement, praise, farewell, or a promise of the writer's own. */
const CLOSING = anyOf(
  String.raw`\b(?:thanks?|thx|cheers|appreciated?|grateful|perfect|great|wonderful|brilliant|excellent|awesome|lovely|fantastic|loves?|noted|received|understood|agreed|confirmed|done|paid|sorted|worked)\b`,
  String.raw`^(?:ok(?:ay)?|sure|cool|nice|good|fine|yes|yep|ta)\W*$|^(?:👍|🙏|👌)\W*$|\b(?:got it|will do|all (?:good|set)|no (?:problem|worries)|(?:sounds|looks?|that's|is) (?:good|fine)|works for|that works|makes sense|you're welcome|you too)\b`,
  String.raw`\b(?:see you|(?:talk|speak) (?:soon|then)|have a (?:good|nice)|take care|looking forward)\b|^(?:i|we)(?:'ll| will) `,
  "[谢謝]|辛苦|收到|收悉|明白|了解|知道了|[没沒][问問][题題]|好的|好嘞|^(?:好|行|可以|嗯+)[。！!~ ]*$|[满滿]意|不错|很棒|太好了|不客[气氣]|期待|祝|[见見][。！!~ ]*$|^已[经經]?.{1,6}$",
);

/** Anything that may turn thanks into a complaint or a task. */
const RESERVATION = anyOf(
  String.raw`\b(?:but|however|though|although|except|unfortunately|sorry|wrong|missing|still|yet|only|never|not|needs?|instead|if|once)\b|n't\b`,
  "但|不[过過]|可是|另外|[还還]|需要|[没沒](?![问問])|未|不(?![错客])",
);

const NO_REPLY = anyOf(
  String.raw`\bno (?:need to (?:reply|respond|answer)|(?:reply|response) (?:is )?(?:needed|necessary|required))`,
  "(?:[无無]需|不用|不必)回",
);

const GREETING =
  /^(?:hi|hello|hey|dear|(?:good )?(?:morning|afternoon))\b[^,.!?]{0,30}[,.!]?$|^.{0,8}[你您]好\P{L}*$|^[^,，。]{1,20}[,，:：]$/iu;
const SIGN_OFF =
  /^(?:(?:best|kind|warm|warmest|all the)? ?(?:best|regards|wishes)|sincerely|yours \w+)\W*$|^sent from |^get outlook|^发自我的|^此致/i;
/** A few words with capitals, or no words at all. */
const NAME = /^\p{Lu}[\p{L}.'-]*(?: \p{Lu}[\p{L}.'-]*){0,3}!?$|^\P{L}*$/u;
const CHINESE_NAME = /^\p{sc=Han}{2,3}(?: ?敬上)?$/u;

/** Up to the sign-off or the writer's name, after which comes a signature. */
const beforeSignature = (sentences: ReadonlyArray<string>) => {
  const isName = (line: string) => !/[.!]$/.test(line) && (NAME.test(line) || CHINESE_NAME.test(line));
  const end = sentences.findIndex((line, at) => at > 0 && (SIGN_OFF.test(line) || isName(line)));
  return sentences.slice(0, end < 0 ? undefined : end);
};

/** A postscript or a numbered point, which no signature has. */
const MORE_TO_SAY = /^(?:p\.?s\b|又及|补充|補充|1[.、)](?!\d))/i;

/** Every clause must close, since mail that is wrongly left out costs more than mail that is wrongly listed. */
const onlyCloses = (sentences: ReadonlyArray<string>) => {
  if (sentences.some((sentence) => MORE_TO_SAY.test(sentence))) return false;
  const [first = "", ...rest] = sentences;
  const clauses = beforeSignature(GREETING.test(first) && !CLOSING.test(first) ? rest : sentences)
    .flatMap((sentence) => sentence.replaceAll("’", "'").split(/[,;，；]/))
    .map((clause) => clause.trim());
  const closes = (clause: string) => CLOSING.test(clause) && !RESERVATION.test(clause);
  return (
    clauses.some(closes) && clauses.every((clause) => closes(clause) || GREETING.test(clause) || NAME.test(clause))
  );
};

const MOST_REQUESTS = 8;
const LONGEST_REQUEST = 200;

/** A request that names nobody itself is put to whoever was last greeted. */
const requestsIn = (sentences: ReadonlyArray<string>): Gist["requests"] =>
  sentences
    .flatMap((sentence, at) => (asks(sentence) ? { sentence, at } : []))
    .slice(0, MOST_REQUESTS)
    .map(({ sentence, at }) => ({
      sentence: sentence.slice(0, LONGEST_REQUEST),
      greeting: sentences.slice(0, at).findLast((line) => GREETING.test(line)) ?? "",
    }));

const kindOf = (sentences: ReadonlyArray<string>, isAsking: boolean): Gist["kind"] => {
  const says = (pattern: RegExp) => sentences.some((sentence) => pattern.test(sentence));
  // People also write under their firm's footer, or while they are away.
  if (says(AUTOMATIC)) return says(FAVOUR) ? "notice" : "automatic";
  if (isAsking) return "other";
  if (says(NO_REPLY) || onlyCloses(sentences)) return "closing";
  return says(NOTICE) ? "notice" : "other";
};

/** `inSubject` is what the subject asks, which counts when the text asks nothing. */
export const gistOf = (text: string, inSubject: string | undefined): Gist => {
  const sentences = ownSentences(text);
  const requests = requestsIn(sentences);
  const question = requests.length > 0 ? firstQuestion(sentences) : inSubject;
  return { question, requests, kind: kindOf(sentences, question !== undefined) };
};
