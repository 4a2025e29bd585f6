/** The sample's Exchange account, whose mailboxes and mail are in Chinese. */
import type { AccountSpec } from "../Library.ts";
import { docx, pdf } from "./Documents.ts";
import { type Ago, conversation, person, type SampleMessage } from "./Story.ts";

const me = person("陈琳", "chenlin@huaxin.example");

export const COMPANY = {
  name: "华信设计",
  kind: "exchange",
  address: me.address,
  fullName: me.name,
  signature: { name: "华信设计", html: "<b>陈琳</b><br>华信设计" },
  mailboxes: ["收件箱", "草稿", "已发送邮件", "垃圾邮件", "已删除邮件", "存档", "收件箱/财务"],
} satisfies AccountSpec;

const wangWei = person("王伟", "wangwei@dongfang.example");
const wangWeiming = person("王伟明", "weiming.wang@nanshan.example");
const liNa = person("李娜", "lina@huaxin.example");
const zhangMin = person("张敏", "zhangmin@huaxin.example");

const toMe = { to: me, read: true };
const fromMe = { from: me, mailbox: "sent", read: true };

const invoice = (receivedAt: Date, number: string, amount: string): SampleMessage => {
  const [year, month] = [receivedAt.getFullYear(), receivedAt.getMonth() + 1];
  const lines = [
    "增值税电子普通发票",
    `发票号码：${number}`,
    `开票日期：${year}年${month}月${receivedAt.getDate()}日`,
    "购买方：华信设计有限公司",
    "销售方：云帆科技有限公司",
    "项目：云服务器租赁",
    `价税合计：${amount}元`,
  ];
  return {
    ...toMe,
    from: person("云帆科技", "billing@yunfan.example"),
    receivedAt,
    subject: `您的${month}月电子发票已开具`,
    text: `尊敬的客户：\n\n您${month}月的云服务发票已开具，金额请见附件。\n\n云帆科技财务部`,
    files: [{ name: `发票-${number}.pdf`, content: pdf(lines) }],
  };
};

const invoices = (now: Date): ReadonlyArray<SampleMessage> => {
  const inMarch = (year: number) => new Date(year, 2, 12, 10, 30);
  const year = now.getFullYear() - (inMarch(now.getFullYear()) <= now ? 0 : 1);
  return [
    invoice(inMarch(year), "04418826", "12,800.00"),
    { ...invoice(new Date(year, 0, 12, 10, 30), "03927415", "9,600.00"), mailbox: "收件箱/财务" },
  ];
};

const correspondence = (ago: Ago): ReadonlyArray<SampleMessage> => [
  ...conversation("contract", "东方商贸品牌升级合同", [
    {
      ...toMe,
      from: wangWei,
      receivedAt: ago(8, 2),
      answered: true,
      text: "陈琳你好：\n\n合同初稿见附件，请看一下付款条款。\n\n王伟",
      files: [
        {
          name: "合同初稿.docx",
          content: docx(["品牌升级服务合同", "合同总额：人民币二十八万元。", "签约后支付百分之三十，验收后支付余款。"]),
        },
      ],
    },
    {
      ...fromMe,
      to: wangWei,
      receivedAt: ago(7, 6),
      text: "王总：\n\n条款已看过。首付款能否提高到百分之四十？\n\n陈琳",
    },
    { ...toMe, from: wangWei, receivedAt: ago(6, 7), answered: true, text: "百分之四十可以，但交付时间要提前一周。" },
    { ...fromMe, to: wangWei, receivedAt: ago(5, 3), text: "没问题，我们提前一周交付。" },
    {
      ...toMe,
      from: wangWei,
      receivedAt: ago(0, 3),
      read: false,
      text: "好的。请把盖章后的合同发给我，本周五之前可以吗？",
    },
  ]),
  ...conversation("expenses", "差旅报销进度", [
    { ...fromMe, to: zhangMin, receivedAt: ago(7, 1), text: "张敏你好，请问上个月去深圳的差旅费什么时候能报销" },
    // Chinese mail services often mark an automatic answer in its subject alone.
    {
      ...toMe,
      from: zhangMin,
      receivedAt: ago(7),
      subject: "自动回复：差旅报销进度",
      text: "您好，我正在休假，返岗后会尽快处理您的邮件。",
    },
  ]),
  {
    ...fromMe,
    to: wangWei,
    receivedAt: ago(60),
    subject: "很高兴在展会上认识您",
    text: "王总，很高兴认识您。我们的作品集稍后寄到贵公司。",
  },
  {
    ...toMe,
    from: wangWeiming,
    mailbox: "archive",
    receivedAt: ago(35),
    subject: "南山印务新年报价单",
    text: "陈女士您好，我司今年的画册印刷价格保持不变。",
  },
  {
    from: liNa,
    to: me,
    receivedAt: ago(1, 4),
    storage: "absent",
    subject: "下周评审会的时间",
    text: "陈琳，下周的评审会定在周二下午三点，你方便参加吗？",
  },
  {
    ...toMe,
    from: liNa,
    to: zhangMin,
    cc: me,
    receivedAt: ago(4, 2),
    subject: "会议室预订",
    text: "张敏，请帮忙预订周二下午的大会议室。抄送陈琳。",
  },
  {
    from: person("人事系统", "noreply@huaxin.example"),
    to: me,
    receivedAt: ago(2, 6),
    subject: "年假余额提醒",
    text: "您今年还有五天年假未使用。此邮件由系统自动发送，请勿回复。",
  },
  {
    from: person("优惠快讯", "promo@youhui.example"),
    to: me,
    mailbox: "junk",
    junk: true,
    receivedAt: ago(3, 9),
    subject: "代开各类发票，价格优惠",
    text: "长期代开各类发票，欢迎咨询。",
  },
  {
    ...toMe,
    from: liNa,
    mailbox: "trash",
    receivedAt: ago(15),
    subject: "下午茶到了",
    text: "下午茶放在前台，大家自取。",
  },
];

export const chineseMail = (ago: Ago): ReadonlyArray<SampleMessage> =>
  [...invoices(ago(0)), ...correspondence(ago)].map((message) => ({ account: COMPANY.name, ...message }));
