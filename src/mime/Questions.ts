/** Whether a sentence asks its reader for something, in English or Chinese, with or without a question mark. */
import { ownSentences } from "./OwnSentences.ts";
import { shortened } from "./Paging.ts";

/** Without the `u` flag, which makes a case-blind `\b` many times slower. */
export const anyOf = (...patterns: ReadonlyArray<string>): RegExp => new RegExp(patterns.join("|"), "i");

/** The start of a clause, where a verb is an order and an auxiliary opens a question. */
const OPENING = String.raw`(?:^|[,;:] |\s[-–—] |@\w+ )(?:(?:and|also|so|then|just|but|now) )?`;
const ORDERS = String.raw`(?:send|e-?mail|text|call|ring|tell|give|get|show|forward|drop|shoot|ping|remind) (?:me|us)(?! (?:(?:a|a few|a couple of) (?:day|week|hour|minute|moment|sec)|some time\b(?! slots)|until))|(?:send|share) (?:over|back|it|them|the|your)|rsvp by|get back to|(?:confirm|approve|sign|pick|choose|review|fill (?:in|out)) (?:the|your|this|that|it|a|one|which|whether)|(?:take|have) a look|keep (?:me|us) (?:posted|updated)`;
const DEADLINE = String.raw`(?:by|before|back|today|tomorrow|asap|urgently|this week)`;
/** After "please", these only point at something or wish the reader well. */
const NO_TASK = String.raw`find|see|note|be|feel|do not|don't|ignore|disregard|accept|excuse|forgive|enjoy|keep|consider the env|(?:give|pass|send)(?: on| along)? (?:my|our)|say|thank|use|refer|do\b`;

const ENGLISH = anyOf(
  String.raw`\b(?:please|pls|plz|kindly),? (?!${NO_TASK})[a-z]|, please\W*$`,
  String.raw`\bplease .{1,100} and (?:send|sign|return|confirm|review|approve|reply|advise|share)\b|\b(?:attached|enclosed|here is)\b[^,]{0,80}\bfor your (?:signature|approval|sign-off)\b`,
  String.raw`${OPENING}(?:${ORDERS})\b`,
  String.raw`\b(?:could|can|would|will) you\b|${OPENING}(?:(?:are|do|did) you|have you (?:got|had|heard|seen|been)|(?:can|could|shall) (?:we|i)|is there|(?:what|when|where|how) (?:do|does|did|is|are|can|should|will|would) (?:you|we|i|the))\b`,
  String.raw`\blet (?:me|us) (?:know|have)\b|\blmk\b|\bany (?:chance|updates?|news|word|thoughts)\b`,
  String.raw`\b(?:i|we)(?:'m| am| was| were)? wonder(?:ing|ed)? (?:if|whether|what|when|how)\b|\bhoping (?:that )?you (?:can|could)\b`,
  String.raw`\b(?:grateful|appreciate it|great|helpful) if you\b|(?:\bwould|'d) be great to (?:get|have) your\b|(?:\bwould|'d) (?:\w+ )?(?:appreciate|be (?:\w+ )?appreciated|(?:like|love) (?:to (?:know|hear)|your))\b`,
  String.raw`(?:(?<!if )\b(?:i|we)(?:'ll| will)? |${OPENING})(?:still |just |also |really )?need (?:you to|your|to know|.{1,60} from you|(?:an?|the|it|this|them) (?:[^,]{1,60} )?${DEADLINE})\b`,
  String.raw`^(?:(?:i|we)(?:'m|'re| am| are) )?still waiting (?:for|on) (?:the|an?|my)\b[^,]*$|^(?:just )?(?:checking in on|following up on my (?:last|previous|earlier))\b`,
  String.raw`\b(?:await(?:ing)?|waiting (?:for|on)) your?\b|\bforward to (?:hearing|receiving|your (?:reply|response|answer|feedback|thoughts|comments|confirmation))`,
);

const CHINESE_TASKS =
  "确认|確認|回复|回覆|告知|提供|审批|審批|审核|審核|审阅|批准|答复|反馈|安排|处理|處理|签|簽|盖章|填|补|補|发|發|寄|提交|核对|付款|支付|打款|汇款|修改|回电|过目|[看查]一?下|看看|把|将|將|给|給";

const CHINESE = anyOf(
  "请问|請問|请教|請教|想(?:问|問|了解|知道|咨询)|(?:问|問|咨询)一下|烦请|煩請|劳烦|勞煩|劳驾|拜托|盼[复覆]|望(?:回复|告知)",
  "能否|可否|[你您]们?是否|是否(?:可以|方便|有空|同意)",
  // A verb, 不 and the verb again, as in 行不行.
  String.raw`(?<verb>[能可行要是有好对對方来來去在会會])[不没沒]\k<verb>`,
  "(?:^|[，,；：那就还得要再也]|另外)麻[烦煩](?![你您]?了|[。！]|$)|麻[烦煩][你您](?!了)",
  "辛苦[你您]?(?:把|帮|再|尽快|[^，。！了]{1,8}(?:一下|一份))",
  `(?<![申邀聘])[请請](?![知放见見勿假]|[你您]?耐心)(?:(?!查[收看阅閱])|[^，。！]{1,12}[并並])[^，。！]{0,6}?(?:${CHINESE_TASKS})`,
  `希望(?:[你您]|[贵貴])[^，。！]{0,8}?(?:提供|确认|確認|回复|回覆|安排|付款|支付)|方便的[话話]，?[^，。！]{0,8}?(?:${CHINESE_TASKS})|(?:^|[，,])[你您]们?(?:看一?下|看看)`,
  "(?:^|[，,]|(?<![谢謝亏虧])[你您])(?:[帮幫](?:我|忙)|[给給]我)|(?<![谢謝][你您])[跟和]我[说說]一[声聲下]",
  "(?:[发發寄][给給]?|告[诉訴]|回复|通知)我们?(?:一[下份声聲]|吧|[，。！]|$)",
  "(?:期待|等待?|静候)[你您]们?的?(?:回[复覆音]|答复|消息|反馈|确认|意见)",
  "(?:什[么麼]时候|什麼時候|啥时候|何[时時]|几点|哪天)(?:能|可以|方便|有空)(?![^，。]{0,12}[都也])",
  "[吗嗎][。！!]*$",
);

const QUESTION_MARK = /[?？]["”’)）!！]*$/;

/** Nobody waits for the answer to a greeting or a legal footer, even with a question mark. */
const COURTESY = anyOf(
  String.raw`\bhow(?: are (?:you|things)(?: doing)?|'s it going| have you been| was your \w+)(?: today)?\W*$|\bhope you(?:'re| are)(?: doing)? well\W*$`,
  String.raw`^(?:any )?questions\?$|\breceived .{0,40}in error\b|\bintended recipient`,
  "[你您](?:最近)?还?好[吗嗎]|^[你您]?还?有(?:任何|什么|其他)?(?:问题|問題|疑问|疑問)[吗嗎]?[？?]?$",
);

/** An offer of help has the form of a request. */
const OFFER = anyOf(
  String.raw`\b(?:if|should) (?:you (?:have|need)|there(?: is| are|'s)) (?:(?:any|more|further|other|additional) )*(?:questions?|quer(?:y|ies)|concerns?|issues?|problems?|trouble|doubts?|help|assistance|info(?:rmation)?|details?|clarifications?)\b`,
  String.raw`\b(?:if|should) (?:(?:you (?:have|need)|there(?: is|'s)) )?anything|\bif i can help|\bwith any (?:questions|concerns)`,
);

// Chinese joins such an offer to the sentence before it with a comma.
const CHINESE_OFFER = /(?:[如若]果?[您你]?还?有(?:任何|其他)?|有(?:任何|什么))(?:问题|問題|疑问|疑問|需要).*/;

/** The offer goes with the clause that it stands in, as in "sign it and let me know if you have any questions". */
const beforeOffer = (sentence: string): string => {
  const offer = sentence.search(OFFER);
  return offer < 0 ? sentence : sentence.slice(0, Math.max(0, sentence.lastIndexOf(" and ", offer)));
};

export const asks = (sentence: string): boolean => {
  const said = sentence.replaceAll("’", "'");
  const isRequest = () => ENGLISH.test(beforeOffer(said)) || CHINESE.test(said.replace(CHINESE_OFFER, ""));
  return (QUESTION_MARK.test(said) || isRequest()) && !COURTESY.test(said);
};

const LONGEST_QUESTION = 100;

/** The first of the sentences that asks for something, shortened. */
export const firstQuestion = (sentences: ReadonlyArray<string>): string | undefined => {
  const question = sentences.find(asks);
  return question && shortened(question, LONGEST_QUESTION);
};

export const questionIn = (text: string): string | undefined => firstQuestion(ownSentences(text));
