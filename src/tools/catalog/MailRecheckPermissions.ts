/** `mail_recheck_permissions` */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { NoArguments } from "../support/Arguments.ts";
import { Health, healthOf } from "../support/Health.ts";
import { defineTool } from "../support/Tool.ts";

export const mailRecheckPermissions = defineTool({
  name: "mail_recheck_permissions",
  title: "Recheck permissions",
  description: "Use after the user has changed a macOS permission. Probes afresh and returns the same as mail_health.",
  keywords: ["granted", "allowed", "retry", "refresh", "access", "重新检查", "已授权", "权限", "刷新"],
  impact: "reads",
  input: NoArguments,
  output: Health,
  examples: [{}],
  run: () => MailBridge.use((bridge) => Effect.flatMap(bridge.recheck, healthOf)),
});
