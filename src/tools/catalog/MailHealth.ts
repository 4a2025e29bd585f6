/** `mail_health` */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { NoArguments } from "../support/Arguments.ts";
import { Health, healthOf } from "../support/Health.ts";
import { defineTool } from "../support/Tool.ts";

export const mailHealth = defineTool({
  name: "mail_health",
  title: "Check Mail access",
  description:
    "Use first. Shows the safety profile and what it blocks, permissions, search index progress and any bad setting. Never prompts or launches Mail.",
  keywords: ["status", "working", "version", "diagnose", "settings", "状态", "健康", "检查", "版本", "设置"],
  impact: "reads",
  input: NoArguments,
  output: Health,
  examples: [{}],
  run: () => MailBridge.use((bridge) => Effect.flatMap(bridge.status, healthOf)),
});
