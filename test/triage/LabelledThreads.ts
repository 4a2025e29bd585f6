/**
 * Invented threads in the mailbox of Lin Chen (陈琳), model-labelled with the view that should list each.
 * Those at even positions are for tuning the rules; those at odd positions are held out. Add new ones at the end.
 */
import type { NewMessage } from "../../src/simulator/Library.ts";

export const USER = { id: "WORK", name: "Work", address: "lin@studio.example", fullName: "Lin Chen" };
export const USER_ZH = { id: "HUAXIN", name: "华信", address: "chenlin@huaxin.example", fullName: "陈琳" };

export type Label = "needs_reply" | "waiting_on" | "neither";

export interface Turn extends NewMessage {
  readonly mine: boolean;
  /** The other party: who sent it, or who the user wrote to. */
  readonly other: string;
  /** Addressed to this person, with the user in copy. */
  readonly copyOf?: string;
}

export interface Thread {
  readonly label: Label;
  readonly subject: string;
  readonly turns: ReadonlyArray<Turn>;
  /** The user wrote to the other party months ago, in another thread. */
  readonly known?: boolean;
}

const they = (other: string, text: string, more: Partial<Turn> = {}): Turn => ({ mine: false, other, text, ...more });
const me = (other: string, text: string): Turn => ({ mine: true, other, text });
const labelled =
  (label: Label) =>
  (subject: string, ...turns: ReadonlyArray<Turn>): Thread => ({ label, subject, turns });
const [needs, waits, neither] = [labelled("needs_reply"), labelled("waiting_on"), labelled("neither")];
const known = (thread: Thread): Thread => ({ ...thread, known: true });

/** The user writes, and the same person answers. */
const answered = (other: string, mine: string, theirs: string) => [me(other, mine), they(other, theirs)];
/** Someone writes, and the user answers. */
const replied = (other: string, theirs: string, mine: string) => [they(other, theirs), me(other, mine)];

// oxfmt-ignore
export const THREADS: ReadonlyArray<Thread> = [
  // People who want an answer
  known(needs("Logo files", they("Maya Ortiz <maya@fernbakery.example>", "Hi Lin,\n\nCould you send the logo as an SVG? The sign maker can't open the PDF.\n\nMaya"))),
  needs("Website for a dental practice", they("Dr Omar Haddad <o.haddad@brightsmile.example>", "Hello,\n\nA friend recommended your studio. We are opening a second practice in March and need a new site. I would like to hear about your rates and availability.\n\nKind regards,\nOmar Haddad")),
  known(needs("Dinner Saturday", they("Dad <gchen1958@post.example>", "we're thinking 7 at the noodle place. let me know if that works\n\nSent from my iPad"))),
  needs("Revised quote", ...answered("Tom Becker <tom@beckerbuild.example>", "The revised quote is attached.", "Thanks! One more thing: does the price include the second round of changes?")),
  needs("Homepage draft", ...answered("Priya Nair <priya@lumenyoga.example>", "Here is the first draft of the homepage.", "Thanks Lin, looks great. Please swap the hero photo for the one from the retreat and send it back by Thursday.")),
  known(needs("Your laptop repair", they("Greg at MacFix <service@macfix.example>", "Hi Lin, the logic board is fine but the battery is swollen. It's 140 to replace. Want me to go ahead?\n\nGreg"))),
  needs("Guest lecture in the spring", they("Helen Marsh <h.marsh@artcollege.example>", "Dear Ms Chen,\n\nI run the second-year typography course and was wondering whether you might give a guest lecture in April. We can offer a modest fee.\n\nBest wishes,\nHelen")),
  known(needs("Invoice 2291 looks wrong", they("Carl Young <carl@youngandco.example>", "Lin, we were billed for 14 hours but agreed on 10. I can't pass this to finance as it is."))),
  known(needs("Launch checklist", they("Nina Kovac <nina@orbitapps.example>", "Sam, the DNS is yours.\n\nLin, can you confirm the favicon is final?\n\nNina", { copyOf: "sam@orbitapps.example" }))),
  known(needs("Trade fair stand", they("Ravi Shah <ravi@shahtextiles.example>", "Hi Joan,\n\nThe stand is booked for the 12th.\n@Lin could you get the banner artwork to Joan by Friday\n\nRavi", { copyOf: "joan@expo.example" }))),
  known(needs("Contract for signature", they("Alice Wong <alice@wonglegal.example>", "Lin,\n\nAttached is the final version. Please sign page 6 and return it to me.\n\nAlice Wong\nWong Legal\n\nThis email is confidential. If you received it in error, please notify the sender.", { mailbox: "Clients" }))),
  known(needs("Photos from the shoot", they("Ben Adler <ben@adlerphoto.example>", "Contact sheet is in the usual folder. Pick your ten favourites and I'll retouch them this week.", { mailbox: "Clients" }))),
  needs("Workshop date", ...answered("Sofia Rossi <sofia@makerspace.example>", "Would the 9th work for the workshop?", "Sorry, the 9th is taken. I could do the 16th or the 23rd, whichever you prefer.")),
  needs("Cushion covers order", they("Willow Home <hello@willowhome.example>", "Hi Lin,\n\nThe mustard linen you ordered is out of stock until July. Would you rather wait or switch to ochre?\n\nJess")),
  known(needs("Checking in", they("Marcus Bell <marcus@bellbrew.example>", "Just bumping this. We still haven't seen the can labels and the printer is chasing me."))),
  known(needs("Year-end accounts", they("Judith Price <accounts@priceaccounting.example>", "Hi Lin,\n\nI need your bank statements for March and April before I can file.\n\nThanks,\nJudith"))),
  needs("Internship", they("Yusuf Demir <yusuf.demir99@post.example>", "Dear Lin,\n\nI'm a final-year design student and admire your packaging work. Do you take summer interns? My portfolio is attached.\n\nThank you,\nYusuf")),
  needs("Brochure proof", ...answered("Kate Lowe <kate@lowegardens.example>", "The proof is attached.", "Thank you, but the phone number on the back is our old one and the map is upside down.")),
  known(needs("Reference for Dana", they("Peter Holm <peter@holmstudio.example>", "Dana listed you as a referee. Any chance of a ten minute call tomorrow"))),
  needs("Boiler visit", ...answered("Northside Heating <support@northsideheating.example>", "Our boiler shows error F22. Can someone come this week?", "Hi Lin, we can send Dave on Wednesday morning or Friday after 2. Which suits you?\n\nCarol")),
  known(needs("合同条款确认", they("王伟 <wangwei@dongfang.example>", "陈琳你好，\n\n第三条的付款比例能不能改成三七开？\n\n王伟"))),
  needs("咨询品牌设计", they("刘芳 <liufang@chayuan.example>", "您好，我们是一家做茶叶的公司，想重新设计包装，希望了解一下贵司的报价和周期。盼复。")),
  needs("海报初稿", ...answered("赵磊 <zhaolei@xinghe.example>", "海报初稿见附件。", "收到，谢谢！另外麻烦把源文件也发我一份。")),
  known(needs("周末回家吃饭", they("妈妈 <13800138000@mail163.example>", "周六回不回来吃饭 你爸买了螃蟹"))),
  known(needs("展会物料安排", they("孙丽 <sunli@huizhan.example>", "李工，场地尺寸已确认。\n陈琳，背景板的设计稿周三前能给到吗？", { copyOf: "ligong@huizhan.example" }))),
  known(needs("三季度预算", they("周敏 <zhoumin@huaxin.example>", "张总，预算表已更新。另请陈总确认一下设计部的外包费用。", { copyOf: "zhangzong@huaxin.example" }))),
  known(needs("发票抬头", they("吴静 <wujing@lantian.example>", "陈老师，开票需要贵司的税号和开户行，烦请提供。", { mailbox: "Clients" }))),
  known(needs("打印机维修", they("小马 <service@kuaixiu.example>", "陈女士，您的打印机要换定影器，费用380元，您看修还是不修。"))),
  needs("画册打样", ...answered("郑强 <zhengqiang@yinshua.example>", "画册文件已上传。", "好的。不过第12页的图片分辨率太低，印出来会糊，需要换一张。")),
  known(needs("評審會邀請", they("林雅婷 <yating@design-tw.example>", "陳琳您好：\n\n想邀請您擔任今年新秀獎的評審，不知您是否有空。\n\n雅婷 敬上"))),
  needs("下周拜访", ...answered("何军 <hejun@jinqiao.example>", "下周二上午方便吗？", "周二我在出差，周四下午行不行")),
  known(needs("尾款的事", they("高峰 <gaofeng@muye.example>", "陈琳，财务说还没收到验收单，尾款暂时付不了，你那边尽快补一下。"))),

  // Robots with no bulk headers
  neither("Your parcel is on its way", they("Parcelway <shipment-tracking@parcelway.example>", "Your parcel 8841 2290 has left our depot and will arrive on Tuesday. Track it at https://parcelway.example/t/88412290")),
  neither("Your receipt from Figtree #2210-4471", they("Figtree <invoice+statements@figtree.example>", "Receipt from Figtree\nAmount paid $45.00\nDate paid June 10\n\nQuestions? Visit our support site.")),
  neither("You sent a payment of $120.00", they("PayBuddy <service@paybuddy.example>", "Hello, Lin Chen\n\nYou sent $120.00 USD to Adler Photo.\nTransaction ID: 7XK22910\n\nIt may take a few moments to appear in your account.")),
  neither("Your verification code", they("Cloudnest <security@cloudnest.example>", "Your code is 482913. It expires in 10 minutes. Didn't request it? You can ignore this email.")),
  neither("Booking confirmed: Hotel Aurora", they("Hotel Aurora <reservations@hotelaurora.example>", "Dear Lin Chen,\n\nYour reservation 55120 is confirmed for 3 to 5 July. Check-in is from 3 pm. We look forward to welcoming you.")),
  neither("Build failed: studio-site #412", they("Buildbot <ci@buildbot.example>", "Pipeline #412 failed at step test.\nView the log: https://buildbot.example/412")),
  neither("How did we do?", they("Inkwell Supplies <feedback@inkwell.example>", "Hi Lin, how was your recent order? Rate us from 1 to 5: https://inkwell.example/r/991\n\nUnsubscribe: https://inkwell.example/u/991")),
  neither("Your June statement is ready", they("Harbor Bank <estatements@harborbank.example>", "Your statement for the account ending 4410 is available. Please log in to view it. This mailbox is not monitored.")),
  neither("Getting the most from Taskly", they("Amy from Taskly <amy@mail.taskly.example>", "Hi Lin,\n\nDid you know you can turn any email into a task? Watch the two minute video.\n\nAmy\n\nDon't want these tips? Unsubscribe here: https://taskly.example/u")),
  neither("Domain studio.example renews in 30 days", they("NameHub <renewals@namehub.example>", "Your domain will renew automatically on 15 July for $14. No action is required.")),
  neither("Appointment reminder", they("Oak Dental <frontdesk@oakdental.example>", "This is an automated reminder of your appointment on 18 June at 9:30. To reschedule, call 555 0142.")),
  neither("We received your request [#77120]", ...answered("Hostly Support <help@hostly.example>", "For your records, the outage began at 9:10.", "Your request (77120) has been received and is being reviewed by our support staff. To add additional comments, reply to this email.")),
  neither("您的订单已发货", they("优选商城 <order@youxuan.example>", "尊敬的用户，您的订单 20260611 已发货，快递单号 SF1029384756，请注意查收。")),
  neither("电子发票已开具", they("票易通 <fapiao@piaoyi.example>", "您好，您申请的电子发票已开具，金额 268.00 元，请点击链接下载。")),
  neither("信用卡电子账单", they("海通银行 <ccsvc@message.haitong.example>", "尊敬的陈琳女士：您6月账单应还 3,210.55 元，到期还款日为7月3日。本邮件由系统自动发送，请勿直接回复。")),
  neither("登录验证码", they("云盘 <account@yunpan.example>", "您的验证码是 771204，5分钟内有效。如非本人操作，请忽略。")),
  neither("购票成功通知", they("铁路客服 <12306@rails.example>", "尊敬的陈琳女士：您已成功购买6月20日 G102 次车票一张，订单号 E55120。祝您旅途愉快！")),
  neither("审批已通过", they("OA系统 <oa@huaxin.example>", "您提交的报销单 BX-0612 已审批通过。点击查看详情。")),
  neither("This week in type", they("Type Weekly <editor@typeweekly.example>", "Is the serif back? Five new releases.", { headers: { "List-Unsubscribe": "<https://typeweekly.example/u>" } })),
  neither("年中大促最后一天", they("办公优品 <vip@bangong.example>", "还在等什么？全场五折，立即抢购！如不想再收到此类邮件，请点此退订。")),

  // Closings, and mail that asks nothing of the user
  neither("Final artwork", ...answered("Laura Finch <laura@finchflorist.example>", "The final artwork is attached.", "Thanks!")),
  neither("Meeting moved", ...answered("Dan Okoro <dan@okorofit.example>", "I've moved our call to 3 pm.", "Perfect, see you then.\n\nDan Okoro\nFounder, Okoro Fit\n+1 555 0190\nhttps://okorofit.example/?ref=mail")),
  neither("Font licence", ...answered("Eva Lind <eva@lindbooks.example>", "The licence covers print and web, so you're fine.", "Got it, thanks so much for checking Lin. Have a great weekend!\n\nSent from my iPhone")),
  neither("Deposit", ...answered("Hugo Marin <hugo@marinwines.example>", "Could you pay the deposit this week?", "Done, paid this morning.\n\nBest,\nHugo")),
  neither("Menu redesign", ...answered("Ivy Tan <ivy@tankitchen.example>", "Here are the menus, ready to print.", "These look wonderful, the whole team loves them. Really appreciate the quick turnaround.\n\nIvy")),
  neither("Parking", ...answered("Joe Pratt <joe@prattlettings.example>", "I'll leave the permit at reception.", "ok 👍")),
  known(neither("Office closed Monday", they("Rita Gomez <rita@cowork.example>", "FYI the building is closed on Monday for the holiday. No need to reply."))),
  neither("Slides", ...answered("Noel Grant <noel@grantpartners.example>", "Slides attached. Shout if anything is off.", "Received with thanks. I'll take a look and come back to you next week.\n\nNoel")),
  known(neither("Print schedule", they("Owen Reid <owen@reidprint.example>", "Hi Carla, can you confirm the delivery address? Copying Lin so she has the dates.", { copyOf: "carla@venue.example" }))),
  known(neither("Minutes of the board meeting", they("Pam Ellis <pam@artstrust.example>", "Minutes attached. Thanks to Lin for the new cover. Robert, could you book the room for July?", { copyOf: "robert@artstrust.example" }))),
  known(neither("Old proposal", they("Quinn Ames <quinn@amesco.example>", "Are you still interested in pitching for this?", { mailbox: "archive", read: true }))),
  known(neither("Colour of the van", ...replied("Rob Sykes <rob@sykesmoves.example>", "Which blue did we choose?", "Pantone 2935 C."))),
  neither("Out of office", ...answered("Sara Voss <sara@vossmedia.example>", "Just so you know, the site is live.", "I am out of the office until 22 June with limited access to email. For urgent matters please contact Tim.")),
  neither("Password for the gallery", ...answered("Ted Usher <ted@ushergallery.example>", "Try again, I've reset it.", "That worked, cheers.\n\n> Can you log in now?")),
  neither("名片终稿", ...answered("马丽 <mali@yunshan.example>", "名片终稿见附件。", "收到，谢谢！")),
  neither("会议时间调整", ...answered("许航 <xuhang@beichen.example>", "会议改到周五下午三点。", "好的，周五见。\n\n许航\n北辰科技 市场部\n电话：138 0000 1111")),
  neither("首付款", ...answered("邓超 <dengchao@haiyun.example>", "麻烦本周安排一下首付款。", "已经付了，辛苦。")),
  neither("VI手册交付", ...answered("冯雪 <fengxue@qingmu.example>", "VI手册已全部交付。", "非常感谢陈老师，大家都很满意，期待下次合作！")),
  known(neither("端午放假安排", they("曹颖 <caoying@huaxin.example>", "端午节放假三天，22日正常上班。特此通知，无需回复。"))),
  known(neither("样品寄送", they("彭涛 <pengtao@baozhuang.example>", "小刘，样品什么时候能寄出？抄送陈琳知悉。", { copyOf: "xiaoliu@baozhuang.example" }))),
  neither("字體授權", ...answered("黃志明 <ming@hkprint.example>", "授權書已寄出。", "明白，多謝你。")),
  known(neither("去年的方案", they("田野 <tianye@shanhe.example>", "这个方案还做吗？", { mailbox: "archive", read: true }))),

  // The user waits
  waits("Wire details", me("Uma Patel <uma@patelimports.example>", "Send me the wire details when you get a chance.")),
  waits("Paper stock", me("Vic Lang <vic@langpaper.example>", "Hi Vic,\n\nDo you have the 300 g cotton in stock?\n\nLin")),
  waits("Logo options", me("Wendy Cho <wendy@chotea.example>", "Three options attached. Let me know which one you prefer and I'll develop it.")),
  waits("Overdue invoice 2207", me("Xavier Roy <xavier@roycycles.example>", "Hi Xavier,\n\nInvoice 2207 is now 20 days overdue. Please arrange payment and confirm the date.\n\nThanks,\nLin")),
  waits("Copy for the about page", ...replied("Yara Said <yara@saidclinic.example>", "When will the site be ready?", "By Friday, but I still need the text for the about page from you.")),
  waits("Lease renewal", me("Zoe Hart <zoe@hartestates.example>", "Dear Zoe,\n\nI'd be grateful if you could forward the draft lease before the end of the month.\n\nKind regards,\nLin Chen")),
  waits("Proposal for the rebrand", me("Adam Frost <adam@frostfoods.example>", "Adam, the proposal is attached. Looking forward to hearing your thoughts.")),
  waits("Coffee next week", me("Bea Nolan <bea@nolanpr.example>", "are you around tues or weds")),
  waits("Sign-off on the proofs", me("Cal Irwin <cal@irwinpress.example>", "The printer is holding a slot for Monday. I just need your go-ahead.")),
  waits("Studio insurance", me("Dee Marlow <dee@marlowbrokers.example>", "Hello Dee, I was wondering whether the policy covers equipment taken off site.")),
  waits("Following up on the estimate", me("Eli Stone <eli@stonejoinery.example>", "Hi Eli, following up on my note from last week. Any update on the shelving estimate would be appreciated.")),
  waits("Tax form", me("Fay Dunn <fay@dunnillustration.example>", "Fay - pls fill in the attached W-9 and get it back to me by Friday. Thx")),
  waits("Venue capacity", me("Gil Amos <gil@thebarn.example>", "How many people does the upper room seat?"), they("Gil Amos <gil@thebarn.example>", "I am away until 25 June.", { headers: { "Auto-Submitted": "auto-replied" } })),
  waits("Server access", ...replied("Hal Brook <hal@brookit.example>", "The new server is up.", "Great, thanks. Could you add my SSH key and tell me when it's done.")),
  waits("Shoot dates", me("Ida Krause <ida@krausefilm.example>", "We're flexible in July. Tell me what dates work for your crew.")),
  waits("Damaged delivery", me("Jon Weller <jon@wellerframes.example>", "Two of the six frames arrived cracked, photos attached. Please advise.")),
  waits("营业执照", me("蒋涛 <jiangtao@hongda.example>", "麻烦把营业执照发我一下")),
  waits("报价确认", me("沈悦 <shenyue@meijia.example>", "沈总您好，\n\n报价单见附件，请确认后回复。\n\n陈琳")),
  waits("交货时间", me("韩冰 <hanbing@zhiye.example>", "这批纸什么时候能到")),
  waits("方案反馈", me("杨帆 <yangfan@lvye.example>", "两版方案都在附件里，您看看哪个更合适，定了告诉我一声。")),
  waits("合同盖章", ...replied("朱琪 <zhuqi@tianhe.example>", "合同我们看过了，没问题。", "好的，那辛苦盖章后寄回一份，单号发我。")),
  waits("场地预订", me("秦岚 <qinlan@yishu.example>", "想问一下7月10号的多功能厅还有没有空档。")),
  waits("产品照片", me("尤勇 <youyong@taoci.example>", "详情页还差三张产品图，等你的照片到了我就开始排版。")),
  waits("授權範圍", me("蔡佩珊 <peishan@font-tw.example>", "佩珊您好，煩請告知這套字體可否用於商標，謝謝。")),
  waits("尾款提醒", me("吕刚 <lvgang@jiaju.example>", "吕总，项目已验收两周，尾款还请尽快安排，期待您的回复。")),
  waits("周五评审", me("施文 <shiwen@huaxin.example>", "周五下午的评审你能参加吗？")),
  waits("差旅报销", me("孔燕 <kongyan@huaxin.example>", "孔姐，帮我查一下五月那笔差旅费到哪一步了")),
  waits("收货地址", me("严明 <yanming@shudian.example>", "样书印好了，给我个收货地址和电话吧。")),

  // The user wrote last, and waits on nothing
  neither("Files for the archive", me("Kim Soto <kim@sotoarch.example>", "Please find the final files attached. Let me know if you have any questions.")),
  neither("Thank you for lunch", me("Leo Vance <leo@vancefilms.example>", "Lovely to see you yesterday. Please give my best to Anna.")),
  neither("Delivery time", ...replied("Mia Cross <mia@crosscouriers.example>", "Can we deliver at 8?", "8 is fine.\n\nOn Tue, Mia Cross wrote:\n> Can we deliver at 8?")),
  neither("Article you might like", me("Ned Park <ned@parkdesign.example>", "Thought of you: https://typeblog.example/read?id=42&from=share")),
  neither("Revisions next week", me("Ola Berg <ola@bergskin.example>", "I'll send you the revisions on Tuesday and let you know once the printer confirms.")),
  neither("Site handover", me("Pia Novak <pia@novakdance.example>", "Everything is handed over. Please don't hesitate to get in touch if you need anything else.")),
  neither("Payment sent", me("Ray Dolan <ray@dolanprint.example>", "Paid invoice 881 today. Please note our address changes in August.")),
  neither("Declining the pitch", ...replied("Sue Tate <sue@tatehotels.example>", "Would you like to pitch?", "Thank you for thinking of us, but we're fully booked until autumn. Hope you find a good fit.")),
  neither("Congratulations", me("Tia Moss <tia@mossceramics.example>", "Saw the award news. How great is that! So well deserved.")),
  neither("Holiday dates", me("Ugo Ferri <ugo@ferrishoes.example>", "Hi Ugo, how are you? Just a heads-up that I'm away 1 to 14 July. Nothing needed from you.")),
  neither("Spare keys", me("Val Reyes <val@cowork.example>", "The spare keys are in the top drawer. Feel free to use the big monitor while I'm gone.")),
  neither("Note to self", me("lin@studio.example", "Can I claim the new desk? Check with the accountant.")),
  neither("设计稿交付", me("华蓉 <huarong@meizhuang.example>", "终稿见附件，请查收。如有问题请随时联系我。")),
  neither("进度同步", me("金鑫 <jinxin@canyin.example>", "本周完成了菜单排版，下周一我发你完整版。")),
  neither("开会地点", ...replied("魏然 <weiran@guanggao.example>", "明天在哪开会？", "在三楼会议室，不用带电脑。")),
  neither("感谢款待", me("陶然 <taoran@minsu.example>", "这次给您添麻烦了，感谢款待，请代我向家人问好。")),
  neither("地址变更", me("姜楠 <jiangnan@wuliu.example>", "我们已搬到创意园B座，请知悉。")),
  neither("请假说明", me("谢飞 <xiefei@huaxin.example>", "我周四请假一天，有什么事周五再说，不管多急都先找小周。")),
  neither("付款完成", me("邹平 <zouping@zhizao.example>", "款已付，发票不着急，什么时候开都行。")),
  neither("資料已更新", me("葉家豪 <kaho@studio-hk.example>", "資料已更新，供您參考，不必回覆。")),
];
