import { expect, it } from "vitest";
import { questionIn } from "../../src/mime/Questions.ts";

const ATTRIBUTION = "On 3 Mar 2026, at 10:00, Ann Lee <ann@x.example> wrote:";

it.each([
  ["a question", "Hi Ann,\n\nThanks. Is Friday fine? Lin", "Is Friday fine?"],
  [
    "a wrapped question",
    "Is there any chance that the\nfiles arrive today?",
    "Is there any chance that the files arrive today?",
  ],
  ["a request", "Attached. Please confirm by Monday.", "Please confirm by Monday."],
  ["a question after a greeting", "How are you? Did it arrive?", "Did it arrive?"],
  ["a question in brackets", "I sent it (did it arrive?)", "I sent it (did it arrive?)"],
  ["a Chinese question", "条款已看过。首付款能提高吗？谢谢。", "首付款能提高吗？"],
  ["a Chinese question with an ASCII mark", "周五行不行?谢谢", "周五行不行?"],
  ["a Chinese question with no mark", "你周五有空吗", "你周五有空吗"],
  ["a Chinese request", "合同见附件，请尽快确认。", "合同见附件，请尽快确认。"],
  ["a request before a closing offer", "请确认金额，如有问题请告知。", "请确认金额，如有问题请告知。"],
  ["scripted mail", `> Can we meet?\n>\n> ${ATTRIBUTION}\n> > Ready?`, "Can we meet?"],
  ["a question below a quote", `${ATTRIBUTION}\n> Ready?\n\nAlmost. Which room?`, "Which room?"],
  ["a long question", `${"why ".repeat(40)}not?`, `${"why ".repeat(25)}…`],
])("finds %s", (_, text, question) => {
  expect(questionIn(text)).toBe(question);
});

it.each([
  "If you have any time tomorrow, could you call me?",
  "I was charged twice in error, can you refund me?",
  "如果有问题请告诉我，没问题的话能今天签字吗？",
  "I need the signed contract by Friday.",
  "Need your approval on this.",
  "Send me a few photos of the damage.",
  "Give me some time slots for Tuesday.",
  "Can you help me with any details on the March invoice.",
  "Please sign the contract and let me know if you have any questions.",
  "Please see the attached draft and send comments.",
  "Please find attached the contract for your signature.",
  "Let me know if you have any availability next week.",
  "Still waiting for the tracking number.",
  "Hoping you can send the form this week.",
  "请尽快付款。",
  "请查收附件并于周五前回复。",
  "请查一下这笔款到账没有。",
  "合同盖好章寄给我。",
  "款项到了跟我说一声。",
  "希望贵司本周内提供报价。",
])("takes for a request: %s", (text) => {
  expect(questionIn(text)).toBe(text);
});

it.each([
  "Please reach out with any questions.",
  "Please contact me if anything is unclear.",
  "Give me a day or two.",
  "I need a holiday.",
  "We need a bigger room, so I booked one for tomorrow.",
  "Thanks for your approval.",
  "It was great to get your feedback.",
  "Thanks for checking in on me.",
  "Still waiting on legal, will update you.",
  "RSVP: yes.",
  "请放心我们会跟进并及时反馈。",
  "请您耐心等待支付结果。",
  "希望贵公司发展越来越好。",
  "谢谢你跟我说一声。",
  "If you have received this message in error, please delete it.",
  "谢谢你帮我处理这件事。",
  "详情请看附件。",
  "还有什么问题吗？",
])("takes for no request: %s", (text) => {
  expect(questionIn(text)).toBeUndefined();
});

it.each([
  ["a quoted question", `Yes.\n\n${ATTRIBUTION}\n> Can you come?`],
  ["a quoted question in scripted mail", `> Yes.\n>\n> ${ATTRIBUTION}\n> > Can you come?`],
  ["a reply that only quotes", `> ${ATTRIBUTION}\n>\n> Can you come?`],
  [
    "an Outlook quote",
    "Yes.\n\n________________\nFrom: Ann <ann@x.example>\nSent: Monday\nSubject: Lunch?\n\nCan you come?",
  ],
  [
    "a QQ quote",
    "好的。\n------------------ 原始邮件 ------------------\n发件人: 王伟 <w@x.example>\n主题: 合同\n\n可以吗？",
  ],
  ["a NetEase quote", "好的。\n在 2026-03-01 10:00:00，王伟 <w@x.example> 写道：\n可以吗？"],
  ["a forward", "FYI\n\nBegin forwarded message:\n\nFrom: Ann <ann@x.example>\nSubject: Hi\n\nCan you come?"],
  ["a link", "See https://x.example/page?id=4 and https://x.example/发票?页=2"],
  ["a signature", "Done.\n-- \nNeed a website?"],
  ["a closing offer", "Here it is. Please let me know if you have any questions."],
  ["a Chinese closing offer", "文件见附件，请查收。如有问题请告知。"],
  ["a word that holds 请", "申请确认单已经寄出。"],
  ["an empty body", ""],
])("finds none in %s", (_, text) => {
  expect(questionIn(text)).toBeUndefined();
});
