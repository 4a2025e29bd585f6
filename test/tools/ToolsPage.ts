/** Renders docs/tools.md from the catalog. */
import type { ToolInfo } from "../../src/tools/support/Tool.ts";

const code = (value: unknown) => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

const typeOf = (schema: any): string =>
  schema.enum?.map(code).join(", ") ?? (schema.type === "array" ? `list of ${typeOf(schema.items)}` : schema.type);

const fieldsOf = (schema: any): string =>
  Object.entries<any>(schema.properties)
    .map(([name, field]) => {
      const value = field.anyOf?.[0] ?? field;
      const inner = value.items ?? value;
      const [open, close] = value.items ? "[]" : "{}";
      const shown = name + (schema.required?.includes(name) ? "" : "?");
      return inner.properties ? `${shown} ${open}${fieldsOf(inner)}${close}` : shown;
    })
    .join(", ");

const section = (tool: ToolInfo) => {
  const { properties, required = [] } = tool.inputSchema();
  const rows = Object.entries<any>(properties).map(([name, schema]) => {
    const fallback = required.includes(name)
      ? "required"
      : "default" in schema
        ? code(JSON.stringify(schema.default))
        : "";
    return `| ${code(name)} | ${typeOf(schema)} | ${fallback} | ${(schema.description ?? "").replaceAll("|", "\\|")} |`;
  });
  return [
    `## ${tool.name}`,
    tool.description,
    ...(rows.length > 0 ? [["| Argument | Type | Default | Meaning |", "|---|---|---|---|", ...rows].join("\n")] : []),
    `Result: ${code(fieldsOf(tool.outputSchema()))}`,
    ...(rows.length > 0 ? [`Example: ${code(tool.examples[0])}`] : []),
  ].join("\n\n");
};

const INTRODUCTION = `# Tools

This page is generated from the catalog. A success has \`structuredContent\` and the same JSON as text; a failure is an [error](errors.md). A result field marked \`?\` can be absent.

- **Message ids** are opaque and stable across restarts. One names a message in a mailbox and carries a check, so a stale or edited id never reaches another message. A move gives a new id. A \`draft_id\` [lasts](writing.md#draft-ids) through updates and Mail's saves, and serves as the draft's message id.
- **An account** is its name, one of its addresses or its id. An address in \`from_account\` is the exact From, alias included.
- **A mailbox** is its full path, a role (\`inbox\`, \`sent\`, \`drafts\`, \`trash\`, \`junk\`, \`archive\`) or a unique last name, tried in that order for each account. Case and Unicode form do not count. No match, or several, is an error that lists the candidates.
- **Arguments** may come as clients send them: \`"5"\`, \`"true"\`, \`null\` for absent, a list as JSON text or a lone value, recipients as one address list. A \`limit\` above its maximum is lowered. An unknown argument is an error.
- **Dates** are ISO 8601 with the local offset.

The resources are \`mail://mailboxes\` and \`mail://message/{message_id}\`. The prompts are \`mail_inbox_triage\` and \`mail_draft_reply\`.`;

export const toolsPage = (tools: ReadonlyArray<ToolInfo>): string =>
  `${[INTRODUCTION, ...tools.map(section)].join("\n\n")}\n`;
