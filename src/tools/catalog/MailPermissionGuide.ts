/** `mail_permission_guide` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { permissionSteps } from "../../platform/PermissionSteps.ts";
import { NoArguments } from "../support/Arguments.ts";
import { Strings } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

export const mailPermissionGuide = defineTool({
  name: "mail_permission_guide",
  title: "Permission guide",
  description:
    "Use when access is denied. Gives the steps for the user to grant Automation, Full Disk Access and Accessibility.",
  keywords: ["denied", "blocked", "privacy", "setup", "grant", "权限", "授权", "拒绝", "完全磁盘访问", "自动化"],
  impact: "reads",
  input: NoArguments,
  output: Schema.Struct({
    ok: Schema.Boolean,
    domain: Schema.String,
    can_prompt_in_app: Schema.Boolean,
    requires_manual_system_settings: Schema.Boolean,
    steps: Strings,
  }),
  examples: [{}],
  run: () =>
    Effect.sync(() => ({
      ok: true,
      domain: "mail",
      can_prompt_in_app: true,
      requires_manual_system_settings: true,
      steps: [...Object.values(permissionSteps()), "Then call mail_recheck_permissions."],
    })),
});
